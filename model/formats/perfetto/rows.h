/* Gives the builder rows at the time of the current packet. A row waits if its clock is not tied
 * to the trace's yet, and a counter's value if its track is not described yet. */
#pragma once

#include "formats/perfetto/importer.h"

typedef enum {
  TL_PF_ROW_SLICE,
  TL_PF_ROW_FLOW,
  TL_PF_ROW_COUNTER,
  TL_PF_ROW_SAMPLE,
} TlPfRowKind;

/* The times in it are left for tl_pf_add_row() to set. */
typedef struct {
  TlPfRowKind kind;
  /* A legacy async slice has no track, but a process and a key. */
  TlTrackId track;
  TlUpid upid;
  TlKey key;
  gint64 ticks;
  union {
    TlSliceEvent slice;
    TlFlowEvent flow;
    TlSample sample;
    struct {
      /* Optional. Its descriptor picks the value or the total, and scales it. */
      TlPfTrack *described_by;
      double value;
      double total;
    } counter;
  };
} TlPfRow;

void tl_pf_add_row(TlPfImporter *importer, TlPfRow *row);
/* A value of the counter with that owner and name. */
void tl_pf_add_named_counter(TlPfImporter *importer, TlOwner owner, const char *name, double value);
void tl_pf_finish_rows(TlPfImporter *importer);
