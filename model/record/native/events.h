/* Asks the kernel, through perf_event_open(2), for as much as it permits. */
#pragma once

#include "record/native/rings.h"
#include "record/native/tracepoints.h"

typedef struct TlEvents TlEvents;

/* With @from_exec, a thread is watched only from its next exec. */
TlEvents *tl_events_new(guint rate, bool from_exec, GError **error);
void tl_events_free(TlEvents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlEvents, tl_events_free)

/* Also watches every thread and process that it starts from now on. For a thread that is gone, the
 * error is G_IO_ERROR_NOT_FOUND. */
bool tl_events_watch(TlEvents *self, int tid, GError **error);
/* Ends all watching, and returns how many records the kernel lost, or 0 if it cannot say. */
guint64 tl_events_stop(TlEvents *self);

TlRings *tl_events_get_rings(TlEvents *self);
/* If the sample is a tracepoint's, these say how to read it. NULL if it is the clock's. */
const TlTracepoints *tl_events_get_tracepoints(TlEvents *self, const TlPerfRecord *sample);
