/* Transcribes the bundles of one CPU into records. Each CPU can have a thread of its own. */
#pragma once

#include "build/records.h"
#include "formats/perfetto/clocks.h"

/* The fields of an FtraceEventBundle. */
enum {
  TL_PF_BUNDLE_CPU = 1,
  TL_PF_BUNDLE_EVENTS = 2,
  TL_PF_BUNDLE_LOST = 3,
  TL_PF_BUNDLE_COMPACT = 4,
  TL_PF_BUNDLE_CLOCK = 5,
  TL_PF_BUNDLE_FTRACE_TIME = 6,
  TL_PF_BUNDLE_BOOT_TIME = 7,
  TL_PF_BUNDLE_DESCRIPTORS = 11,
  TL_PF_BUNDLE_LIMIT,
};

typedef struct TlPfTranscriber TlPfTranscriber;

/* @layouts are the trace's own, by field number, in the form of ftrace-events.h. */
TlPfTranscriber *tl_pf_transcriber_new(TlRecordStream *stream, gint32 cpu, const TlPfClock *clock,
                                       GHashTable *layouts);
void tl_pf_transcriber_free(TlPfTranscriber *self);

/* Returns the time of the bundle's first record, or TL_NO_TIME. */
gint64 tl_pf_transcribe(TlPfTranscriber *self, TlWire bundle);
