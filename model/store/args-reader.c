#include "store/args-cursor.h"

/* Up to this many keys, comparing each pair is quicker than hashing them. */
#define FEW_KEYS 16

static inline void
open_block(TlArgsCursor *cursor, TlArgsId id)
{
  const TlArgsWriter *writer = args_writer(cursor->args, ID_WRITER(id));

  cursor->block = id / TL_BLOCK_ROWS;
  cursor->chunks = tl_buffer_items(&writer->chunks, const guint8 *const);
  for (guint column = 0; column < N_SET_COLUMNS; column++)
    cursor->columns[column] = tl_table_cells(&writer->sets, column, ID_ROW(id));
}

void
tl_args_cursor_open_block(TlArgsCursor *cursor, TlArgsId id)
{
  open_block(cursor, id);
  tl_table_prefetch(&args_writer(cursor->args, ID_WRITER(id))->sets, ID_ROW(id) + TL_BLOCK_ROWS);
}

static inline TlArgSet
find_set(const TlArgs *args, TlArgsId id)
{
  TlArgsCursor cursor = {args};

  open_block(&cursor, id);
  return tl_args_cursor_find(&cursor, id);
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
  TlArgSet set = find_set(args, id);

  if (!set.shape) {
    gsize first = tl_buffer_count(out, TlArg);
    append_set(args, tl_arg_set_next_varint(&set), out);
    gsize later = tl_buffer_count(out, TlArg);
    append_set(args, tl_arg_set_next_varint(&set), out);
    drop_overridden(out, first, later);
    return;
  }

  for (const guint8 *at = set.shape; *at;) {
    KeyHeader header = *(const KeyHeader *)at;
    TlArg *arg = tl_buffer_push(out, TlArg);

    *arg = (TlArg){.key = (const char *)at + sizeof header, .type = header.type};
    TlArgValue value = tl_arg_set_next(&set, header.type);
    memcpy(&arg->integer, &value, sizeof value);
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
  TlArgSet set = find_set(args, id);
  if (set.shape)
    return (guintptr)set.shape;

  guint64 earlier = shape_key(args, tl_arg_set_next_varint(&set));
  return tl_hash_mix(earlier, shape_key(args, tl_arg_set_next_varint(&set)));
}

guint32
tl_args_count_merged(const TlArgs *args, TlArgsId id, TlMap *memo)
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

bool
tl_args_id_range(const TlArgs *args, guint32 number, TlArgsId *first, TlArgsId *limit)
{
  if (number > args->n_writers)
    return false;
  *first = (TlArgsId)number << 32;
  *limit = *first + args_writer(args, number)->sets.n_rows;
  return true;
}
