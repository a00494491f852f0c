/* The ids that processes and threads have in an export. Formats tell tasks apart only by their ids,
 * so one that is missing, reused or out of the format's range is replaced. */
#pragma once

#include "export/export-private.h"

/* How a format refers to a thread, from the weakest demand. */
typedef enum {
  TL_THREAD_BY_BOTH_IDS,
  /* The same, but tid 0 would mean the idle task. */
  TL_THREAD_BY_NONZERO_IDS,
  TL_THREAD_BY_TID_ALONE,
} TlThreadUse;

typedef struct {
  /* By upid and by utid. */
  gint64 *pids;
  gint64 *tids;
  /* Every pid and tid of the trace. */
  TlMap taken;
  gint64 last_given;
} TlExportIds;

/* Ids from @least to @most are kept where they can be. @uses is by utid, and can be NULL. */
void tl_export_ids_init(TlExportIds *ids, TlExport *export, gint64 least, gint64 most,
                        const TlThreadUse *uses);
void tl_export_ids_clear(TlExportIds *ids);

/* An id that nothing has. */
gint64 tl_export_ids_new(TlExportIds *ids);
