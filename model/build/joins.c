/* Makes one process or thread of those that several sources saw at the same time. */
#include "build/builder-private.h"
#include "store/zoom.h"

/* How many earlier holders of an id are considered. Only ids that are local to a process or to a
 * file have more. */
#define MAX_CANDIDATES 1024

/* A process or a thread. */
typedef struct {
  gint64 id;
  const TlSource *source;
  /* Of its rows; with none, the start is after the end. */
  gint64 start;
  gint64 end;
  TlStringId name;
  /* Of a thread: the process that its own has joined, and whether it has states. */
  TlUpid process;
  bool has_states;
  /* The index of what it has joined, or its own. */
  guint32 target;
  /* The one that had the same id before it and joined nothing. */
  guint32 previous;
} Member;

typedef struct {
  Member *all;
  guint32 limit;
  TlMap latest_by_id;
} Members;

static void
members_clear(Members *members)
{
  g_free(members->all);
  tl_map_clear(&members->latest_by_id);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Members, members_clear)

static bool
sources_agree(const TlSource *a, const TlSource *b)
{
  bool boots_differ =
      a->clock.boot_id && b->clock.boot_id && !g_str_equal(a->clock.boot_id, b->clock.boot_id);

  return !boots_differ && tl_sources_overlap(a, b);
}

static bool
can_join(const Member *member, const Member *earlier)
{
  /* Programs in containers and programs that make up their ids are all process 1. */
  bool named_apart = member->name && earlier->name && member->name != earlier->name &&
                     member->source->format == earlier->source->format;
  bool housed_apart = member->process && earlier->process && member->process != earlier->process;

  return sources_agree(member->source, earlier->source) && !named_apart && !housed_apart &&
         !(member->has_states && earlier->has_states);
}

/* The time that both have rows for. It is negative by as much as they lie apart. */
static gint64
shared_time(const Member *a, const Member *b)
{
  if (a->start > a->end || b->start > b->end)
    return G_MININT64;
  return MIN(a->end, b->end) - MAX(a->start, b->start);
}

static void
choose_target(Members *members, Member *member)
{
  guint32 index = tl_map_get(&members->latest_by_id, member->id);
  Member *best = NULL;

  for (guint tries = 0; index && tries < MAX_CANDIDATES; tries++) {
    Member *earlier = &members->all[index];

    if (can_join(member, earlier) &&
        (!best || shared_time(member, earlier) > shared_time(member, best)))
      best = earlier;
    index = earlier->previous;
  }
  if (best) {
    member->target = best->target;
    best->has_states |= member->has_states;
    best->process = best->process ? best->process : member->process;
  }
}

static void
match_source(Members *members, guint32 first, guint32 end)
{
  for (guint32 i = first; i < end; i++)
    choose_target(members, &members->all[i]);

  /* Ids up to 0 are the idle task's, or stand for none. */
  for (guint32 i = first; i < end; i++) {
    if (members->all[i].target == i && members->all[i].id > 0) {
      guint32 *latest = tl_map_slot(&members->latest_by_id, members->all[i].id);
      members->all[i].previous = *latest;
      *latest = i;
    }
  }
}

/* Sources with scheduling go first, since they know which thread had a reused id when. */
static void
match(Members *members)
{
  for (int pass = 0; pass < 2; pass++) {
    for (guint32 first = 0, end; first < members->limit; first = end) {
      const TlSource *source = members->all[first].source;

      for (end = first; end < members->limit && members->all[end].source == source;)
        end++;
      if (source && source->has_scheduling == (pass == 0))
        match_source(members, first, end);
    }
  }
}

static void
members_init(Members *members, guint32 limit)
{
  *members = (Members){g_new(Member, limit), limit};
  for (guint32 i = 0; i < limit; i++)
    members->all[i] = (Member){.start = G_MAXINT64, .end = G_MININT64, .target = i};
}

static void
widen(Member *member, const TlLane *lane)
{
  member->start = MIN(member->start, tl_item_start((TlItem){lane, 0}));
  member->end = MAX(member->end, tl_item_end((TlItem){lane, lane->n_rows - 1}));
}

static void
describe(TlBuilder *builder, Members *processes, Members *threads)
{
  const TlTrace *trace = builder->trace;

  members_init(processes, tl_buffer_count(&builder->processes, TlProcess));
  members_init(threads, tl_buffer_count(&builder->threads, TlThread));
  for (TlUpid upid = 1; upid < processes->limit; upid++) {
    const TlProcess *process = tl_builder_get_process(builder, upid);

    processes->all[upid].id = process->pid;
    processes->all[upid].name = process->name;
    processes->all[upid].source = tl_builder_source_of(builder, TL_FIRST_UPID, upid);
  }
  for (TlUtid utid = TL_IDLE_UTID + 1; utid < threads->limit; utid++) {
    const TlThread *thread = tl_builder_get_thread(builder, utid);

    threads->all[utid].id = thread->tid;
    threads->all[utid].name = thread->name;
    threads->all[utid].has_states = thread->states != NULL;
    threads->all[utid].source = tl_builder_source_of(builder, TL_FIRST_UTID, utid);
  }
  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    TlOwner owner = trace->tracks[id].owner;
    TlUpid upid = owner.utid ? tl_builder_get_thread(builder, owner.utid)->upid : owner.upid;

    widen(&processes->all[upid], trace->tracks[id].lanes);
    widen(&threads->all[owner.utid], trace->tracks[id].lanes);
  }
}

/* For each index, its number once those that joined another are gone. */
static guint32 *
renumber(const Members *members)
{
  guint32 *numbers = g_new(guint32, members->limit);
  guint32 next = 0;

  for (guint32 i = 0; i < members->limit; i++) {
    if (members->all[i].target == i)
      numbers[i] = next++;
  }
  for (guint32 i = 0; i < members->limit; i++)
    numbers[i] = numbers[members->all[i].target];
  return numbers;
}

/* Returns whether any cell changed. */
static bool
renumber_column(TlTable *table, guint column, const TlUtid *utids)
{
  guint32 unchanged = 0;

  for (; unchanged < table->n_rows; unchanged++) {
    gint64 utid = tl_table_get(table, column, unchanged);
    if (utids[utid] != utid)
      break;
  }
  if (unchanged == table->n_rows)
    return false;

  g_auto(TlTable) old = *table;
  tl_table_init(table, old.arena, old.n_columns);
  for (guint32 row = 0; row < old.n_rows; row++) {
    gint64 *cells = tl_table_append(table);

    for (guint i = 0; i < old.n_columns; i++)
      cells[i] = tl_table_get(&old, i, row);
    cells[column] = utids[cells[column]];
  }
  tl_table_seal(table);
  return true;
}

static void
renumber_rows(TlTrace *trace, const TlUpid *upids, const TlUtid *utids)
{
  const TlLanes *cpus = &trace->kinds[TL_KIND_SCHED];
  const TlLanes *states = &trace->kinds[TL_KIND_STATE];
  TlTrack *tracks = (TlTrack *)trace->tracks;

  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    tracks[id].owner.upid = upids[tracks[id].owner.upid];
    tracks[id].owner.utid = utids[tracks[id].owner.utid];
  }
  for (guint32 i = 0; i < cpus->n_lanes; i++) {
    /* Its summaries name threads too. */
    if (renumber_column(&cpus->lanes[i].table, TL_COLUMN_LABEL, utids))
      cpus->lanes[i].index = tl_zoom_index_new(&cpus->lanes[i], trace->arena);
  }
  for (guint32 i = 0; i < states->n_lanes; i++)
    renumber_column(&states->lanes[i].table, TL_STATE_WAKER, utids);
  renumber_column(&trace->events, TL_EVENT_UTID, utids);
  renumber_column(&trace->samples, TL_SAMPLE_UTID, utids);
}

static void
merge_processes(TlBuilder *builder, const Members *members, const TlUpid *upids)
{
  TlProcess *processes = tl_buffer_items(&builder->processes, TlProcess);
  const TlNameRank *ranks = tl_buffer_items(&builder->process_name_ranks, TlNameRank);

  for (TlUpid upid = 1; upid < members->limit; upid++) {
    TlUpid target = members->all[upid].target;

    tl_builder_name_process(builder, target, processes[upid].name, ranks[upid]);
    if (!processes[target].labels)
      processes[target].labels = processes[upid].labels;
  }
  for (TlUpid upid = 1; upid < members->limit; upid++) {
    if (members->all[upid].target == upid)
      processes[upids[upid]] = processes[upid];
    else
      builder->processes.size -= sizeof *processes;
  }
}

static void
merge_threads(TlBuilder *builder, const Members *members, const TlUpid *upids, const TlUtid *utids)
{
  TlThread *threads = tl_buffer_items(&builder->threads, TlThread);
  const TlThreadExtra *extras = tl_buffer_items(&builder->thread_extras, TlThreadExtra);

  for (TlUtid utid = 1; utid < members->limit; utid++) {
    TlUtid target = members->all[utid].target;

    tl_builder_name_thread(builder, target, threads[utid].name, extras[utid].name_rank);
    if (threads[utid].states)
      threads[target].states = threads[utid].states;
  }
  for (TlUtid utid = 1; utid < members->limit; utid++) {
    threads[utid].upid = upids[members->all[utid].process];
    if (members->all[utid].target == utid)
      threads[utids[utid]] = threads[utid];
    else
      builder->threads.size -= sizeof *threads;
  }
}

void
tl_finish_joins(TlBuilder *builder)
{
  if (builder->sources->len < 2)
    return;

  g_auto(Members) processes;
  g_auto(Members) threads;

  describe(builder, &processes, &threads);
  match(&processes);
  for (TlUtid utid = 1; utid < threads.limit; utid++)
    threads.all[utid].process = processes.all[tl_builder_get_thread(builder, utid)->upid].target;
  match(&threads);

  g_autofree TlUpid *upids = renumber(&processes);
  g_autofree TlUtid *utids = renumber(&threads);
  merge_processes(builder, &processes, upids);
  merge_threads(builder, &threads, upids, utids);
  renumber_rows(builder->trace, upids, utids);
}
