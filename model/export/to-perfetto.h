/* What the parts of an export to Perfetto's format share. */
#pragma once

#include "export/identities.h"
#include "export/perfetto-writer.h"

typedef struct {
  TlExport *export;
  const TlTrace *trace;
  TlPerfettoWriter *writer;
  TlExportIds ids;
  /* Added to every time. */
  gint64 shift;
  /* By upid and by utid. */
  TlPerfettoTrack *process_tracks;
  TlPerfettoTrack *thread_tracks;
  TlBuffer frames;
} TlPerfettoExport;

static inline bool
tl_perfetto_export_step(TlPerfettoExport *self)
{
  return tl_export_step(self->export) && !tl_perfetto_writer_has_failed(self->writer);
}

TlPerfettoTrack tl_perfetto_export_owner(TlPerfettoExport *self, TlOwner owner);
/* It holds until the next call. */
TlPerfettoStack tl_perfetto_export_stack(TlPerfettoExport *self, TlStackId id);

void tl_perfetto_export_slices(TlPerfettoExport *perfetto);
