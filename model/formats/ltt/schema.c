#include "formats/ltt/schema.h"

#include "formats/ltt/cursor.h"

void
tl_ltt_schema_init(TlLttSchema *schema)
{
  *schema = (TlLttSchema){.arena = tl_arena_new(), .events = g_ptr_array_new()};
  tl_interner_init(&schema->channels);
}

void
tl_ltt_schema_clear(TlLttSchema *schema)
{
  g_ptr_array_unref(schema->events);
  tl_map_clear(&schema->ids);
  tl_interner_clear(&schema->channels);
  tl_arena_free(schema->arena);
}

static gpointer
duplicate(TlLttSchema *schema, const void *model, gsize size)
{
  return memcpy(tl_arena_alloc(schema->arena, size), model, size);
}

TlSpan
tl_ltt_schema_copy(TlLttSchema *schema, TlSpan text)
{
  return (TlSpan){memcpy(tl_arena_alloc(schema->arena, text.size + 1), text.text, text.size),
                  text.size};
}

TlLttType *
tl_ltt_schema_new_type(TlLttSchema *schema, const TlLttType *model)
{
  return duplicate(schema, model, sizeof *model);
}

void
tl_ltt_type_include(TlLttType *whole, const TlLttType *part)
{
  bool is_number = part->kind <= TL_LTT_FLOAT;

  whole->longest_number = MAX(whole->longest_number, part->longest_number);
  whole->number_sizes |= part->number_sizes;
  if (is_number && part->size == TL_LTT_SIZE_FIXED)
    whole->longest_number = MAX(whole->longest_number, part->length);
  else if (is_number)
    whole->number_sizes |= 1U << part->size;
}

TlLttMember *
tl_ltt_schema_add_member(TlLttSchema *schema, TlLttType *owner, TlSpan name, const TlLttType *type)
{
  TlLttMember model = {.name = tl_ltt_schema_copy(schema, name), .type = type};
  TlLttMember *member = duplicate(schema, &model, sizeof model);

  if (type)
    tl_ltt_type_include(owner, type);
  if (owner->last_member)
    owner->last_member->next = member;
  else
    owner->members = member;
  owner->last_member = member;
  return member;
}

const TlLttAbi *
tl_ltt_schema_new_abi(TlLttSchema *schema, const TlLttAbi *model)
{
  for (TlLttSize size = TL_LTT_SIZE_INT; size < TL_LTT_N_SIZES; size++) {
    if (!tl_ltt_is_number_size(model->sizes[size]))
      return NULL;
  }
  return tl_ltt_is_alignment(model->alignment) ? duplicate(schema, model, sizeof *model) : NULL;
}

TlLttEventType *
tl_ltt_schema_define(TlLttSchema *schema, guint32 channel, guint32 id, TlSpan group, TlSpan name,
                     const TlLttType *fields, const TlLttAbi *abi)
{
  guint32 *number = tl_map_slot(&schema->ids, tl_map_pair(channel, id));

  if (*number)
    return NULL;

  g_autofree char *joined =
      g_strdup_printf("%.*s.%.*s", (int)group.size, group.text, (int)name.size, name.text);
  TlLttEventType model = {tl_ltt_schema_copy(schema, tl_span(joined)), fields, abi};
  TlLttEventType *type = duplicate(schema, &model, sizeof model);

  g_ptr_array_add(schema->events, type);
  *number = schema->events->len;
  return type;
}
