/* Processes and threads, whose ids the system reuses. */
#include "build/builder-private.h"

TlProcess *
tl_builder_get_process(TlBuilder *builder, TlUpid upid)
{
  return &tl_buffer_items(&builder->processes, TlProcess)[upid];
}

TlThread *
tl_builder_get_thread(TlBuilder *builder, TlUtid utid)
{
  return &tl_buffer_items(&builder->threads, TlThread)[utid];
}

TlUpid
tl_builder_new_process(TlBuilder *builder, gint64 pid)
{
  TlUpid upid = tl_buffer_count(&builder->processes, TlProcess);

  *tl_buffer_push(&builder->processes, TlProcess) = (TlProcess){.pid = pid};
  *tl_buffer_push(&builder->process_name_ranks, TlNameRank) = TL_NAME_GUESSED;
  if (pid != TL_NO_ID)
    *tl_map_slot(&builder->scope.processes, pid) = upid;
  return upid;
}

TlUpid
tl_builder_process(TlBuilder *builder, gint64 pid)
{
  TlUpid upid = tl_map_get(&builder->scope.processes, pid);

  if (!upid) {
    upid = tl_builder_new_process(builder, pid);
    *tl_map_slot(&builder->scope.processes, pid) = upid;
  }
  return upid;
}

/* Moves at the next call. */
static TlUtid *
process_thread_slot(TlBuilder *builder, TlUpid upid, gint64 tid)
{
  /* Only an id too wide to pair with the process needs the slower interning. */
  guint64 key = tid == (guint32)tid
                    ? tl_map_pair(upid, tid)
                    : tl_builder_key(builder, (gint64[]){upid, tid}, 2 * sizeof(gint64));

  return tl_map_slot(&builder->scope.process_threads, key);
}

void
tl_builder_set_thread_process(TlBuilder *builder, TlUtid utid, TlUpid upid)
{
  TlThread *thread = tl_builder_get_thread(builder, utid);

  if (thread->upid == upid)
    return;
  thread->upid = upid;
  if (upid && thread->tid != TL_NO_ID && utid != TL_IDLE_UTID)
    *process_thread_slot(builder, upid, thread->tid) = utid;
}

TlUtid
tl_builder_new_thread(TlBuilder *builder, TlUpid upid, gint64 tid)
{
  TlUtid utid = tl_buffer_count(&builder->threads, TlThread);

  *tl_buffer_push(&builder->threads, TlThread) = (TlThread){.tid = tid};
  *tl_buffer_push(&builder->thread_extras, TlThreadExtra) = (TlThreadExtra){0};
  if (tid != TL_NO_ID)
    *tl_map_slot(&builder->scope.threads, tid) = utid;
  tl_builder_set_thread_process(builder, utid, upid);
  return utid;
}

TlUtid
tl_builder_find_thread(TlBuilder *builder, gint64 tid)
{
  return tl_map_get(&builder->scope.threads, tid);
}

TlUtid
tl_builder_thread(TlBuilder *builder, gint64 tid)
{
  TlUtid utid = tl_builder_find_thread(builder, tid);

  return utid ? utid : tl_builder_new_thread(builder, 0, tid);
}

TlUtid
tl_builder_process_thread(TlBuilder *builder, TlUpid upid, gint64 tid)
{
  if (!upid)
    return tl_builder_thread(builder, tid);

  TlUtid utid = *process_thread_slot(builder, upid, tid);
  if (utid)
    return utid;

  utid = tl_builder_find_thread(builder, tid);
  if (!utid || tl_builder_get_thread(builder, utid)->upid)
    utid = tl_builder_new_thread(builder, 0, tid);

  TlThread *thread = tl_builder_get_thread(builder, utid);
  TlNameRank rank = tl_buffer_items(&builder->thread_extras, TlThreadExtra)[utid].name_rank;
  /* The kernel's name for a main thread is its process's, whichever of the two came first. */
  if (tl_builder_get_process(builder, upid)->pid == tid && rank <= TL_NAME_OBSERVED)
    tl_builder_name_process(builder, upid, thread->name, rank);
  thread->upid = upid;
  *process_thread_slot(builder, upid, tid) = utid;
  return utid;
}

void
tl_builder_end_thread(TlBuilder *builder, TlUtid utid)
{
  const TlThread *thread = tl_builder_get_thread(builder, utid);
  TlUtid *in_system = tl_map_slot(&builder->scope.threads, thread->tid);

  if (*in_system == utid)
    *in_system = 0;
  if (thread->upid) {
    TlUtid *in_process = process_thread_slot(builder, thread->upid, thread->tid);
    if (*in_process == utid)
      *in_process = 0;
  }
}

TlUtid
tl_builder_idle_thread(TlBuilder *builder)
{
  builder->trace->has_idle_thread = true;
  tl_builder_get_thread(builder, TL_IDLE_UTID)->tid = 0;
  return TL_IDLE_UTID;
}

static void
set_name(TlStringId *name, TlNameRank *rank, TlStringId new_name, TlNameRank new_rank)
{
  if (new_name && new_rank >= *rank) {
    *name = new_name;
    *rank = new_rank;
  }
}

void
tl_builder_name_process(TlBuilder *builder, TlUpid upid, TlStringId name, TlNameRank rank)
{
  if (upid)
    set_name(&tl_builder_get_process(builder, upid)->name,
             &tl_buffer_items(&builder->process_name_ranks, TlNameRank)[upid], name, rank);
}

void
tl_builder_name_thread(TlBuilder *builder, TlUtid utid, TlStringId name, TlNameRank rank)
{
  if (utid)
    set_name(&tl_builder_get_thread(builder, utid)->name,
             &tl_buffer_items(&builder->thread_extras, TlThreadExtra)[utid].name_rank, name, rank);
}

void
tl_finish_identities(TlBuilder *builder)
{
  TlTrace *trace = builder->trace;

  trace->processes = tl_builder_keep(builder, builder->processes.data, builder->processes.size);
  trace->process_limit = tl_buffer_count(&builder->processes, TlProcess);
  trace->threads = tl_builder_keep(builder, builder->threads.data, builder->threads.size);
  trace->thread_limit = tl_buffer_count(&builder->threads, TlThread);

  TlTrack *tracks = (TlTrack *)trace->tracks;
  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    if (tracks[id].owner.utid)
      tracks[id].owner.upid = trace->threads[tracks[id].owner.utid].upid;
  }
}
