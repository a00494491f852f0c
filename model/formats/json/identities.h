/* Turns a batch's own ids into the builder's. Each is looked up when an event first needs it, so
 * the builder sees them in the order of the file, whichever thread parsed them. */
#pragma once

#include "base/map.h"
#include "build/builder.h"
#include "formats/json/batch.h"

/* All zeros, but for its builder, is an empty one. */
typedef struct {
  TlBuilder *builder;
  TlJsonBatch *batch;
  /* Those whose pid or tid is text. */
  TlMap named_processes;
  TlMap named_threads;
} TlJsonIdentities;

typedef struct {
  TlUpid upid;
  TlUtid utid;
  TlTrackId track;
} TlJsonBuiltOwner;

void tl_json_identities_clear(TlJsonIdentities *identities);
/* The functions below take the ids of this batch. */
void tl_json_identities_use(TlJsonIdentities *identities, TlJsonBatch *batch);

TlUpid tl_json_identify_process(TlJsonIdentities *identities, guint32 owner);
TlUtid tl_json_identify_thread(TlJsonIdentities *identities, guint32 owner);

static inline TlTrackId
tl_json_identify_track(TlJsonIdentities *identities, guint32 owner)
{
  TlJsonBuiltOwner *built = tl_buffer_items(&identities->batch->built_owners, TlJsonBuiltOwner);

  if (G_UNLIKELY(!built[owner].track))
    built[owner].track =
        tl_builder_thread_track(identities->builder, tl_json_identify_thread(identities, owner));
  return built[owner].track;
}

static inline TlStringId
tl_json_identify_string(TlJsonIdentities *identities, TlJsonString string)
{
  TlStringId *built = tl_buffer_items(&identities->batch->built_strings, TlStringId);

  if (G_UNLIKELY(!built[string] && string)) {
    TlInterned text = tl_interner_get(&identities->batch->strings, string);
    built[string] = tl_builder_string(identities->builder, text.bytes, text.size);
  }
  return built[string];
}
