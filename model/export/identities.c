#include "export/identities.h"

/* Far above the ids that Linux gives, so that a user can tell them apart. */
#define FIRST_NEW_ID 1000000001

gint64
tl_export_ids_new(TlExportIds *ids)
{
  do
    ids->last_given++;
  while (tl_map_get(&ids->taken, ids->last_given));
  return ids->last_given;
}

static gint64
keep_or_replace(TlExportIds *ids, gint64 id, bool can_keep, guint64 *n_replaced)
{
  *n_replaced += !can_keep;
  return can_keep ? id : tl_export_ids_new(ids);
}

static void
map_processes(TlExportIds *ids, TlExport *export, gint64 least, gint64 most)
{
  g_auto(TlMap) kept = {0};

  for (TlUpid upid = 1; upid < export->trace->process_limit; upid++) {
    gint64 pid = export->trace->processes[upid].pid;
    bool can_keep = pid >= least && pid <= most && (*tl_map_slot(&kept, pid))++ == 0;

    ids->pids[upid] = keep_or_replace(ids, pid, can_keep, &export->changes[TL_CHANGE_MAPPED_PIDS]);
  }
}

typedef struct {
  /* The tids of the threads that must be alone with theirs. */
  TlMap sole;
  TlInterner pairs;
} Claims;

static bool
claim(Claims *claims, const TlThread *thread, TlThreadUse use)
{
  guint32 next = tl_interner_limit(&claims->pairs);

  if ((thread->tid == 0 && use != TL_THREAD_BY_BOTH_IDS) || tl_map_get(&claims->sole, thread->tid))
    return false;
  if (use == TL_THREAD_BY_TID_ALONE)
    return thread->tid > 0 && thread->tid <= G_MAXINT32 &&
           ++*tl_map_slot(&claims->sole, thread->tid);
  return tl_interner_add(&claims->pairs, (gint64[]){thread->upid, thread->tid},
                         2 * sizeof(gint64)) == next;
}

static void
map_threads(TlExportIds *ids, TlExport *export, gint64 least, gint64 most, const TlThreadUse *uses)
{
  const TlTrace *trace = export->trace;
  Claims claims = {0};

  tl_interner_init(&claims.pairs);
  for (int sole = 1; sole >= 0; sole--) {
    for (TlUtid utid = TL_IDLE_UTID + 1; utid < trace->thread_limit; utid++) {
      const TlThread *thread = &trace->threads[utid];
      TlThreadUse use = uses[utid];

      if (sole == (use == TL_THREAD_BY_TID_ALONE))
        ids->tids[utid] = keep_or_replace(ids, thread->tid,
                                          thread->tid >= least && thread->tid <= most &&
                                              claim(&claims, thread, use),
                                          &export->changes[TL_CHANGE_MAPPED_TIDS]);
    }
  }
  tl_map_clear(&claims.sole);
  tl_interner_clear(&claims.pairs);
}

void
tl_export_ids_init(TlExportIds *ids, TlExport *export, gint64 least, gint64 most,
                   const TlThreadUse *uses)
{
  const TlTrace *trace = export->trace;

  *ids = (TlExportIds){g_new0(gint64, trace->process_limit), g_new0(gint64, trace->thread_limit),
                       .last_given = FIRST_NEW_ID - 1};
  for (TlUpid upid = 1; upid < trace->process_limit; upid++)
    *tl_map_slot(&ids->taken, trace->processes[upid].pid) = true;
  for (TlUtid utid = 1; utid < trace->thread_limit; utid++)
    *tl_map_slot(&ids->taken, trace->threads[utid].tid) = true;
  map_processes(ids, export, least, most);
  map_threads(ids, export, least, most, uses);
}

void
tl_export_ids_clear(TlExportIds *ids)
{
  g_free(ids->pids);
  g_free(ids->tids);
  tl_map_clear(&ids->taken);
}

void
tl_note_thread_uses(TlThreadUse *uses, const TlTable *table, guint column, TlThreadUse use)
{
  for (guint32 row = 0; row < table->n_rows; row++) {
    TlUtid utid = tl_table_get(table, column, row);
    uses[utid] = MAX(uses[utid], use);
  }
}
