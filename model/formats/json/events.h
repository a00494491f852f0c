/* Hands parsed events to the builder, in the order of the file. */
#pragma once

#include "formats/json/backtraces.h"
#include "formats/json/batch.h"

typedef struct TlJsonEvents TlJsonEvents;

TlJsonEvents *tl_json_events_new(TlBuilder *builder, TlJsonBacktraces *backtraces);
void tl_json_events_free(TlJsonEvents *events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlJsonEvents, tl_json_events_free)

/* The batch's text must still be there. It starts at @offset in the file. */
void tl_json_events_add(TlJsonEvents *events, TlJsonBatch *batch, guint64 offset);
const TlJsonTally *tl_json_events_tally(const TlJsonEvents *events);

/* Adds what had to wait for the end of the file, and reports what was left out. */
void tl_json_events_finish(TlJsonEvents *events);
