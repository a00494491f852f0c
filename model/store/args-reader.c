#include "store/args-private.h"

/* Up to this many keys, comparing each pair is quicker than hashing them. */
#define FEW_KEYS 16

typedef struct {
  const guint8 *chunk;
  const guint8 *values;
  gint64 shape;
} Set;

static inline Set
find_set(const TlArgs *args, TlArgsId id)
{
  const TlArgsWriter *writer = args_writer(args, ID_WRITER(id));
  gint64 chunk_index = tl_table_get(&writer->sets, SET_CHUNK, ID_ROW(id));
  const guint8 *chunk = tl_buffer_items(&writer->chunks, const guint8 *)[chunk_index];

  return (Set){chunk, chunk + tl_table_get(&writer->sets, SET_VALUES, ID_ROW(id)),
               tl_table_get(&writer->sets, SET_SHAPE, ID_ROW(id))};
}

static inline guint64
read_varint(const guint8 **at)
{
  guint64 value = 0;

  for (guint shift = 0;; shift += 7) {
    guint8 byte = *(*at)++;
    value |= (guint64)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
}

static inline void
read_value(Set *set, TlArg *arg)
{
  if (arg->type == TL_ARG_STRING) {
    guint64 offset = read_varint(&set->values);
    arg->string = (const char *)(offset ? set->chunk + offset : set->values);
    if (!offset)
      set->values += strlen(arg->string) + 1;
  } else if (arg->type == TL_ARG_REAL) {
    memcpy(&arg->real, set->values, sizeof arg->real);
    set->values += sizeof arg->real;
  } else if (arg->type != TL_ARG_NULL) {
    guint64 zigzag = read_varint(&set->values);
    arg->integer = (gint64)(zigzag >> 1 ^ -(zigzag & 1));
  }
}

static bool
has_key(const TlArg *items, gsize count, GHashTable *keys, const char *key)
{
  if (keys)
    return g_hash_table_contains(keys, key);
  for (gsize i = 0; i < count; i++) {
    if (g_str_equal(items[i].key, key))
      return true;
  }
  return false;
}

/* Drops the items from @first to @later whose keys come again after them. */
static void
drop_overridden(TlBuffer *out, gsize first, gsize later)
{
  TlArg *items = tl_buffer_items(out, TlArg);
  gsize n_later = tl_buffer_count(out, TlArg) - later;
  g_autoptr(GHashTable) keys = NULL;
  gsize kept = first;

  if (n_later > FEW_KEYS) {
    keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize i = 0; i < n_later; i++)
      g_hash_table_add(keys, (gpointer)items[later + i].key);
  }
  for (gsize i = first; i < later; i++) {
    if (!has_key(items + later, n_later, keys, items[i].key))
      items[kept++] = items[i];
  }
  memmove(items + kept, items + later, n_later * sizeof *items);
  out->size = (kept + n_later) * sizeof *items;
}

static void
append_set(const TlArgs *args, TlArgsId id, TlBuffer *out)
{
  Set set = find_set(args, id);

  if (set.shape == SHAPE_MERGED) {
    gsize first = tl_buffer_count(out, TlArg);
    append_set(args, read_varint(&set.values), out);
    gsize later = tl_buffer_count(out, TlArg);
    append_set(args, read_varint(&set.values), out);
    drop_overridden(out, first, later);
    return;
  }

  for (const guint8 *at = set.chunk + set.shape; *at;) {
    KeyHeader header = *(const KeyHeader *)at;
    TlArg *arg = tl_buffer_push(out, TlArg);

    *arg = (TlArg){.key = (const char *)at + sizeof header, .type = header.type};
    read_value(&set, arg);
    at += sizeof header + header.size + 1;
  }
}

gsize
tl_args_read(const TlArgs *args, TlArgsId id, TlBuffer *out)
{
  out->size = 0;
  if (id)
    append_set(args, id, out);
  return tl_buffer_count(out, TlArg);
}

/* Equal for sets whose shapes are, or whose halves' shapes are. */
static guint64
shape_key(const TlArgs *args, TlArgsId id)
{
  Set set = find_set(args, id);
  if (set.shape != SHAPE_MERGED)
    return (guintptr)(set.chunk + set.shape);

  guint64 earlier = shape_key(args, read_varint(&set.values));
  return tl_hash_mix(earlier, shape_key(args, read_varint(&set.values)));
}

guint32
tl_args_count(const TlArgs *args, TlArgsId id, TlMap *memo)
{
  guint32 *count = tl_map_slot(memo, shape_key(args, id));

  if (!*count) {
    g_auto(TlBuffer) items = {0};
    *count = tl_args_read(args, id, &items);
  }
  return *count;
}

bool
tl_args_exists(const TlArgs *args, TlArgsId id)
{
  if (ID_WRITER(id) == 0 || ID_WRITER(id) > args->n_writers)
    return false;

  const TlTable *sets = &args_writer(args, ID_WRITER(id))->sets;
  return ID_ROW(id) < sets->n_rows && tl_table_get(sets, SET_SHAPE, ID_ROW(id)) != SHAPE_NONE;
}

gconstpointer
tl_args_shape(const TlArgs *args, TlArgsId id)
{
  if (!id)
    return NULL;

  Set set = find_set(args, id);

  /* Whoever asks is about to read the set, and then those that were written after it. */
  __builtin_prefetch(set.values + 64);
  if (ID_ROW(id) % TL_BLOCK_ROWS == 0)
    tl_table_prefetch(&args_writer(args, ID_WRITER(id))->sets, ID_ROW(id) + TL_BLOCK_ROWS);
  return set.shape == SHAPE_MERGED ? NULL : set.chunk + set.shape;
}
