#include "build/symbols.h"

#include "build/builder-private.h"
#include "symbols/binaries.h"

void
tl_builder_set_symbol_folders(TlBuilder *builder, const char *const *folders,
                              GCancellable *cancellable)
{
  tl_binaries_set_folders(builder->binaries, folders, cancellable);
}

static TlBinary *
find_binary(TlBuilder *builder, const char *path, const TlBuildId *build_id,
            const TlDebugLink *link, bool may_be_missing)
{
  g_autoptr(GError) error = NULL;
  TlBinary *binary = tl_binaries_find_traced(builder->binaries, path, build_id, link, &error);

  if (!binary && !(may_be_missing && error->domain == G_FILE_ERROR))
    tl_builder_problem(builder, tl_binaries_problem_kind(error), 1, "%s", error->message);
  return binary;
}

TlBinary *
tl_builder_find_binary(TlBuilder *builder, const char *path, const TlBuildId *build_id,
                       const TlDebugLink *link)
{
  return find_binary(builder, path, build_id, link, false);
}

TlBinary *
tl_builder_find_device_binary(TlBuilder *builder, const char *path, const TlBuildId *build_id)
{
  return find_binary(builder, path, build_id, &(TlDebugLink){0},
                     !tl_binaries_has_folders(builder->binaries));
}

TlPlaceId
tl_builder_place(TlBuilder *builder, const TlFrame *bare, TlSourceFrames frames)
{
  TlFrameId ids[TL_MAX_SOURCE_FRAMES];

  if (frames.count == 0)
    ids[0] = tl_builder_frame(builder, bare);
  for (guint i = 0; i < frames.count; i++) {
    TlFrame frame = *bare;

    frame.name = tl_builder_text(builder, frames.frames[i].function);
    frame.file = tl_builder_text(builder, frames.frames[i].file);
    frame.line = frames.frames[i].line;
    ids[i] = tl_builder_frame(builder, &frame);
  }
  return tl_interner_add(&builder->places, ids, MAX(frames.count, 1) * sizeof *ids);
}

TlStackId
tl_builder_place_stack(TlBuilder *builder, TlStackId parent, TlPlaceId place)
{
  TlInterned ids = tl_interner_get(&builder->places, place);
  TlFrameId frame;

  for (gsize offset = 0; offset < ids.size; offset += sizeof frame) {
    memcpy(&frame, ids.bytes + offset, sizeof frame);
    parent = tl_builder_stack(builder, parent, frame);
  }
  return parent;
}
