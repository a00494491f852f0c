/* Transcribes the bundles of one CPU into records. Each CPU can have a thread of its own. */
#pragma once

#include "build/records.h"
#include "formats/perfetto/clocks.h"
#include "formats/perfetto/ftrace-catalog.h"

typedef struct TlPfTranscriber TlPfTranscriber;

TlPfTranscriber *tl_pf_transcriber_new(TlRecordStream *stream, gint32 cpu, const TlPfClock *clock,
                                       const TlPfCatalog *catalog);
void tl_pf_transcriber_free(TlPfTranscriber *self);

/* Returns the time of the bundle's first record, or TL_NO_TIME. */
gint64 tl_pf_transcribe(TlPfTranscriber *self, TlWire bundle, guint32 symbol_generation);
