/* Hands the tracepoints that describe scheduling to the interpreter of kernel records. */
#pragma once

#include "build/records.h"
#include "formats/perf/syntax.h"

/* All zeros is one that has had none. */
typedef struct {
  TlRecords *records;
  TlRecordStream *stream;
  GString *scratch;
  /* From a CPU to one more than the tid that was last switched in on it. */
  TlMap running;
  guint64 n_switches;
  /* Of switches that take out another task than came in. */
  guint64 n_gaps;
} TlPerfScheduling;

void tl_perf_scheduling_clear(TlPerfScheduling *scheduling);

/* Takes any heading, and ignores those that are of no use. */
void tl_perf_scheduling_add(TlPerfScheduling *scheduling, TlBuilder *builder,
                            const TlPerfHeading *heading);
/* A recording of one program has only the switches that take its threads out. It gives no
 * scheduling, since every other task would seem to run until the next of those. */
bool tl_perf_scheduling_finish(TlPerfScheduling *scheduling, GCancellable *cancellable,
                               GError **error);
