/* The ids that processes and threads have in an export. Formats tell tasks apart only by their ids,
 * so one that is missing, reused or out of the format's range is replaced. */
#pragma once

#include "export/export-private.h"

/* How a format refers to a thread, from the weakest demand. */
typedef enum {
  TL_THREAD_BY_BOTH_IDS,
  /* The same, but tid 0 would mean the idle task. */
  TL_THREAD_BY_NONZERO_IDS,
  /* As the kernel does, with a positive one of 32 bits. */
  TL_THREAD_BY_TID_ALONE,
} TlThreadUse;

/* Raises to @use the items of @uses for the utids in a column. */
void tl_note_thread_uses(TlThreadUse *uses, const TlTable *table, guint column, TlThreadUse use);

typedef struct {
  /* By upid and by utid. */
  gint64 *pids;
  gint64 *tids;
  /* Every pid and tid of the trace. */
  TlMap taken;
  gint64 last_given;
} TlExportIds;

/* Ids from @least to @most are kept where they can be. @uses is by utid. */
void tl_export_ids_init(TlExportIds *ids, TlExport *export, gint64 least, gint64 most,
                        const TlThreadUse *uses);
void tl_export_ids_clear(TlExportIds *ids);

/* An id that nothing has. */
gint64 tl_export_ids_new(TlExportIds *ids);

/* Of a thread that is known by its tid alone, or else fits in 32 bits. Negative for no thread. */
static inline gint32
tl_export_ids_tid(const TlExportIds *ids, TlUtid utid)
{
  return utid ? (gint32)ids->tids[utid] : -1;
}
