#include "formats/ctf/metadata.h"

static void
free_type(gpointer data)
{
  TlCtfType *type = data;

  g_array_unref(type->members);
  g_array_unref(type->ranges);
  g_free(type);
}

TlCtfMetadata *
tl_ctf_metadata_new(guint major)
{
  TlCtfMetadata *metadata = g_new0(TlCtfMetadata, 1);

  metadata->major = major;
  metadata->environment = g_hash_table_new(g_str_hash, g_str_equal);
  metadata->clocks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  metadata->stream_classes = g_array_new(FALSE, TRUE, sizeof(TlCtfStreamClass));
  metadata->event_classes = g_array_new(FALSE, TRUE, sizeof(TlCtfEventClass));
  metadata->types = g_ptr_array_new_with_free_func(free_type);
  metadata->strings = g_string_chunk_new(4096);
  return metadata;
}

void
tl_ctf_metadata_free(TlCtfMetadata *metadata)
{
  g_hash_table_unref(metadata->environment);
  g_hash_table_unref(metadata->clocks);
  g_array_unref(metadata->stream_classes);
  g_array_unref(metadata->event_classes);
  g_ptr_array_unref(metadata->types);
  g_string_chunk_free(metadata->strings);
  g_free(metadata);
}

const char *
tl_ctf_metadata_keep(TlCtfMetadata *metadata, const char *text)
{
  return text ? g_string_chunk_insert(metadata->strings, text) : NULL;
}

TlCtfType *
tl_ctf_type_new(TlCtfMetadata *metadata, TlCtfKind kind)
{
  TlCtfType *type = g_new(TlCtfType, 1);

  *type = (TlCtfType){
      .kind = kind,
      .alignment = 1,
      .bits = 8,
      .shown_as = TL_ARG_INT,
      .members = g_array_new(FALSE, FALSE, sizeof(TlCtfMember)),
      .ranges = g_array_new(FALSE, FALSE, sizeof(TlCtfRange)),
  };
  g_ptr_array_add(metadata->types, type);
  return type;
}

TlCtfType *
tl_ctf_type_copy(TlCtfMetadata *metadata, const TlCtfType *type)
{
  TlCtfType *copy = g_memdup2(type, sizeof *type);

  g_array_ref(copy->members);
  g_array_ref(copy->ranges);
  g_ptr_array_add(metadata->types, copy);
  return copy;
}

void
tl_ctf_metadata_set_environment(TlCtfMetadata *metadata, const char *name, const char *value)
{
  g_hash_table_insert(metadata->environment, (gpointer)tl_ctf_metadata_keep(metadata, name),
                      (gpointer)tl_ctf_metadata_keep(metadata, value));
}

void
tl_ctf_metadata_add_clock(TlCtfMetadata *metadata, const char *name, const TlCtfClock *clock)
{
  g_hash_table_insert(metadata->clocks, (gpointer)tl_ctf_metadata_keep(metadata, name),
                      g_memdup2(clock, sizeof *clock));
}

void
tl_ctf_type_add_member(TlCtfType *type, TlCtfMember member)
{
  g_array_append_val(type->members, member);
  if (type->kind == TL_CTF_STRUCT)
    type->alignment = MAX(type->alignment, member.type->alignment);
}

void
tl_ctf_type_add_range(TlCtfType *type, TlCtfRange range)
{
  g_array_append_val(type->ranges, range);
}

bool
tl_ctf_is_alignment(guint64 bits)
{
  return bits > 0 && bits <= G_MAXUINT32 && (bits & (bits - 1)) == 0;
}
