#include "formats/json/identities.h"

void
tl_json_identities_clear(TlJsonIdentities *identities)
{
  tl_map_clear(&identities->named_processes);
  tl_map_clear(&identities->named_threads);
}

static void
extend_with_zeros(TlBuffer *buffer, gsize size)
{
  gsize extra = size - buffer->size;

  memset(tl_buffer_extend(buffer, extra), 0, extra);
}

void
tl_json_identities_use(TlJsonIdentities *identities, TlJsonBatch *batch)
{
  identities->batch = batch;
  extend_with_zeros(&batch->built_strings, tl_interner_limit(&batch->strings) * sizeof(TlStringId));
  extend_with_zeros(&batch->built_owners,
                    tl_interner_limit(&batch->owners) * sizeof(TlJsonBuiltOwner));
}

static TlJsonOwner
get_owner(const TlJsonIdentities *identities, guint32 id)
{
  TlJsonOwner owner;

  memcpy(&owner, tl_interner_get(&identities->batch->owners, id).bytes, sizeof owner);
  return owner;
}

static TlJsonBuiltOwner *
get_built(const TlJsonIdentities *identities, guint32 owner)
{
  return &tl_buffer_items(&identities->batch->built_owners, TlJsonBuiltOwner)[owner];
}

static TlUpid
find_process(TlJsonIdentities *identities, TlJsonId pid)
{
  TlBuilder *builder = identities->builder;
  if (!pid.text && pid.number != TL_NO_ID)
    return tl_builder_process(builder, pid.number);

  TlStringId name = tl_json_identify_string(identities, pid.text);
  TlUpid *upid = tl_map_slot(&identities->named_processes, name);
  if (!*upid) {
    *upid = tl_builder_new_process(builder, TL_NO_ID);
    tl_builder_name_process(builder, *upid, name, TL_NAME_GUESSED);
  }
  return *upid;
}

static TlUtid
find_thread(TlJsonIdentities *identities, TlUpid upid, TlJsonId tid)
{
  TlBuilder *builder = identities->builder;
  if (!tid.text && tid.number != TL_NO_ID)
    return tl_builder_process_thread(builder, upid, tid.number);

  TlStringId name = tl_json_identify_string(identities, tid.text);
  TlUtid *utid = tl_map_slot(&identities->named_threads, tl_map_pair(upid, name));
  if (!*utid) {
    *utid = tl_builder_new_thread(builder, upid, TL_NO_ID);
    tl_builder_name_thread(builder, *utid, name, TL_NAME_GUESSED);
  }
  return *utid;
}

TlUpid
tl_json_identify_process(TlJsonIdentities *identities, guint32 owner)
{
  TlJsonBuiltOwner *built = get_built(identities, owner);

  if (!built->upid)
    built->upid = find_process(identities, get_owner(identities, owner).pid);
  return built->upid;
}

TlUtid
tl_json_identify_thread(TlJsonIdentities *identities, guint32 owner)
{
  TlJsonBuiltOwner *built = get_built(identities, owner);

  if (!built->utid)
    built->utid = find_thread(identities, tl_json_identify_process(identities, owner),
                              get_owner(identities, owner).tid);
  return built->utid;
}
