/* Hands the tracepoints that describe scheduling to the interpreter of kernel records. */
#pragma once

#include "build/records.h"
#include "formats/perf/syntax.h"

/* All zeros is one that has had none. */
typedef struct {
  TlRecords *records;
  TlRecordStream *stream;
  GString *scratch;
} TlPerfScheduling;

void tl_perf_scheduling_clear(TlPerfScheduling *scheduling);

/* Takes any heading, and ignores those that are of no use. */
void tl_perf_scheduling_add(TlPerfScheduling *scheduling, TlBuilder *builder,
                            const TlPerfHeading *heading);
bool tl_perf_scheduling_finish(TlPerfScheduling *scheduling, GCancellable *cancellable,
                               GError **error);
