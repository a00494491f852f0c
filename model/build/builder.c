/* The builder's life, its text and tracks. */
#include "base/utf8.h"
#include "build/builder-private.h"
#include "build/pairing.h"
#include "symbols/binaries.h"

TlStagedTrack *
tl_staged_track_new(TlKind kind, TlOwner owner, TlStringId name)
{
  TlStagedTrack *track = g_new(TlStagedTrack, 1);

  *track = (TlStagedTrack){
      .kind = kind,
      .owner = owner,
      .name = name,
      .drafts = g_ptr_array_new_with_free_func((GDestroyNotify)tl_draft_free),
      .last_ts = TL_NO_TIME,
  };
  return track;
}

void
tl_staged_track_free(TlStagedTrack *track)
{
  tl_table_clear(&track->staged);
  tl_buffer_clear(&track->flows);
  tl_buffer_clear(&track->open_rows);
  g_ptr_array_unref(track->drafts);
  g_free(track);
}

TlDraft *
tl_staged_track_add_draft(TlStagedTrack *track, TlKind kind, TlArena *arena)
{
  TlDraft *draft =
      tl_draft_new(&(TlTrack){.kind = kind, .name = track->name, .owner = track->owner}, arena);

  g_ptr_array_add(track->drafts, draft);
  return draft;
}

TlBuilder *
tl_builder_new(void)
{
  TlBuilder *builder = g_new0(TlBuilder, 1);

  builder->trace = tl_trace_new();
  builder->staging = tl_arena_new();
  builder->args = tl_args_new_writer(builder->trace->args);
  builder->sources = g_array_new(FALSE, FALSE, sizeof(TlSource));
  builder->problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_mutex_init(&builder->problem_lock);
  tl_interner_init(&builder->scope.keys);
  tl_interner_init(&builder->frames);
  tl_interner_init(&builder->places);
  builder->binaries = tl_binaries_new(NULL);
  *tl_buffer_push(&builder->stacks, TlStack) = (TlStack){0};

  /* The async slices of all processes take the place of the track that id 0 would name. */
  builder->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)tl_staged_track_free);
  builder->async = tl_staged_track_new(TL_KIND_SLICE, TL_OWNER_NONE, 0);
  g_ptr_array_add(builder->tracks, builder->async);
  tl_table_init(&builder->async->staged, builder->staging, TL_N_KEYED_COLUMNS);
  tl_table_init(&builder->keyed_slices, builder->staging, TL_N_KEYED_COLUMNS);

  tl_builder_new_process(builder, TL_NO_ID);
  while (tl_builder_new_thread(builder, 0, TL_NO_ID) != TL_IDLE_UTID)
    continue;
  return builder;
}

void
tl_builder_free(TlBuilder *builder)
{
  tl_source_ids_clear(&builder->scope);
  tl_buffer_clear(&builder->source_firsts);
  g_array_unref(builder->sources);
  tl_buffer_clear(&builder->processes);
  tl_buffer_clear(&builder->process_name_ranks);
  tl_buffer_clear(&builder->threads);
  tl_buffer_clear(&builder->thread_extras);
  g_ptr_array_unref(builder->tracks);
  tl_table_clear(&builder->keyed_slices);
  tl_buffer_clear(&builder->flow_points);
  tl_interner_clear(&builder->frames);
  tl_interner_clear(&builder->places);
  tl_binaries_free(builder->binaries);
  tl_buffer_clear(&builder->stacks);
  tl_map_clear(&builder->stack_ids);
  g_mutex_clear(&builder->problem_lock);
  g_hash_table_unref(builder->problems);
  tl_buffer_clear(&builder->losses);
  g_clear_pointer(&builder->staging, tl_arena_free);
  tl_trace_unref(builder->trace);
  g_free(builder);
}

gpointer
tl_builder_keep(TlBuilder *builder, gconstpointer bytes, gsize size)
{
  gpointer copy = tl_arena_alloc(builder->trace->arena, size);

  return size ? memcpy(copy, bytes, size) : copy;
}

TlStringId
tl_builder_string(TlBuilder *builder, const char *text, gsize size)
{
  TlInterner *strings = &builder->trace->strings;
  TlStringId id = tl_interner_find(strings, text, size);

  if (id)
    return id;
  if (size == 0 || g_utf8_validate_len(text, size, NULL))
    return tl_interner_add(strings, text, size);

  g_auto(TlBuffer) repaired = {0};
  tl_buffer_append_valid_utf8(&repaired, text, size);
  return tl_interner_add(strings, repaired.data, repaired.size);
}

TlStringId
tl_builder_text(TlBuilder *builder, const char *text)
{
  return text ? tl_builder_string(builder, text, strlen(text)) : 0;
}

const char *
tl_builder_get_string(TlBuilder *builder, TlStringId id)
{
  return tl_trace_string(builder->trace, id);
}

TlKey
tl_builder_key(TlBuilder *builder, const void *bytes, gsize size)
{
  return builder->scope.first_key + tl_interner_add(&builder->scope.keys, bytes, size);
}

TlArgs *
tl_builder_args(TlBuilder *builder)
{
  return builder->trace->args;
}

TlArgsWriter *
tl_builder_args_writer(TlBuilder *builder)
{
  return builder->args;
}

TlTrackId
tl_builder_new_track(TlBuilder *builder, TlKind kind, TlOwner owner, TlStringId name)
{
  TlStagedTrack *track = tl_staged_track_new(kind, owner, name);

  if (kind == TL_KIND_SLICE)
    tl_table_init(&track->staged, builder->staging, TL_N_STAGED_COLUMNS);
  else
    tl_table_init(&track->staged, builder->trace->arena, tl_kind_n_columns(kind));
  track->source = builder->scope.index;
  g_ptr_array_add(builder->tracks, track);
  return builder->tracks->len - 1;
}

TlTrackId
tl_builder_track(TlBuilder *builder, TlKind kind, TlOwner owner, TlStringId name)
{
  if (kind == TL_KIND_SLICE && owner.utid && !name)
    return tl_builder_thread_track(builder, owner.utid);

  guint32 identity[] = {kind, owner.utid, owner.upid, owner.cpu, name};
  guint32 *track =
      tl_map_slot(&builder->scope.tracks, tl_builder_key(builder, identity, sizeof identity));

  if (!*track)
    *track = tl_builder_new_track(builder, kind, owner, name);
  return *track;
}

void
tl_builder_describe_track(TlBuilder *builder, TlTrackId track, TlOwner owner, TlStringId name)
{
  tl_builder_staged_track(builder, track)->owner = owner;
  tl_builder_staged_track(builder, track)->name = name;
}

void
tl_builder_continue_track(TlBuilder *builder, TlTrackId track)
{
  tl_builder_staged_track(builder, track)->continues = true;
}

TlTrackId
tl_builder_thread_track(TlBuilder *builder, TlUtid utid)
{
  TlThreadExtra *extra = &tl_buffer_items(&builder->thread_extras, TlThreadExtra)[utid];

  if (!extra->slices)
    extra->slices = tl_builder_new_track(builder, TL_KIND_SLICE, TL_OWNER_THREAD(utid), 0);
  return extra->slices;
}

void
tl_builder_reach_time(TlBuilder *builder, gint64 ts)
{
  tl_builder_accept_time(builder, &ts, 0);
}
