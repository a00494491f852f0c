#include "base/processor.h"
#include "base/utf8.h"
#include "store/args-private.h"

/* With the set that fills it, a chunk usually fits the largest buffer that is kept for reuse. */
#define CHUNK_SIZE ((gsize)1000 << 10)

TlArgs *
tl_args_new(TlArena *arena)
{
  TlArgs *args = g_new0(TlArgs, 1);

  args->arena = arena;
  g_mutex_init(&args->lock);
  return args;
}

static void
drop_buffers(TlArgsWriter *writer)
{
  tl_buffer_clear(&writer->chunk);
  tl_buffer_clear(&writer->shape);
  tl_map_clear(&writer->seen);
  writer->set_start = 0;
}

void
tl_args_free(TlArgs *args)
{
  for (guint32 number = 1; number <= args->n_writers; number++) {
    TlArgsWriter *writer = args_writer(args, number);
    drop_buffers(writer);
    tl_table_clear(&writer->sets);
    tl_buffer_clear(&writer->chunks);
  }
  g_mutex_clear(&args->lock);
  g_free(args);
}

TlArgsWriter *
tl_args_new_writer(TlArgs *args)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&args->lock);
  guint32 number = ++args->n_writers;
  guint page = g_bit_storage(number);

  if (!args->pages[page])
    args->pages[page] = tl_arena_alloc(args->arena, number * sizeof(TlArgsWriter));

  TlArgsWriter *writer = args_writer(args, number);
  writer->number = number;
  tl_table_init(&writer->sets, args->arena, N_SET_COLUMNS);
  return writer;
}

G_GNUC_NO_INLINE static void
store_chunk(TlArgsWriter *writer)
{
  if (writer->chunk.size == 0)
    return;

  /* The last varint too is read as a whole word. */
  guint8 *copy = tl_arena_alloc(writer->sets.arena, writer->chunk.size + sizeof(guint64));
  memcpy(copy, writer->chunk.data, writer->chunk.size);
  *tl_buffer_push(&writer->chunks, guint8 *) = copy;
  writer->chunk.size = 0;
  writer->set_start = 0;
  /* The next chunk will need as large a map. */
  if (writer->seen.entries)
    memset(writer->seen.entries, 0, writer->seen.capacity * sizeof(TlMapEntry));
  writer->seen.count = 0;
}

G_ALWAYS_INLINE static inline TlArgsId
add_set(TlArgsWriter *writer, gint64 shape)
{
  TlArgsId id = (TlArgsId)writer->number << 32 | writer->sets.n_rows;
  gint64 *row = tl_table_append(&writer->sets);

  row[SET_CHUNK] = tl_buffer_count(&writer->chunks, guint8 *);
  row[SET_VALUES] = writer->set_start;
  row[SET_SHAPE] = shape;
  writer->set_start = writer->chunk.size;
  if (writer->chunk.size >= CHUNK_SIZE)
    store_chunk(writer);
  return id;
}

void
tl_args_flush(TlArgsWriter *writer)
{
  /* Only a full block can be followed by another. */
  while (writer->sets.n_rows % TL_BLOCK_ROWS)
    add_set(writer, SHAPE_NONE);
  tl_table_seal(&writer->sets);
  tl_map_clear(&writer->seen);
  store_chunk(writer);
  drop_buffers(writer);
}

void
tl_args_flush_all(TlArgs *args)
{
  for (guint32 number = 1; number <= args->n_writers; number++)
    tl_args_flush(args_writer(args, number));
}

/* Returns the end of the varint. There must be room for the longest. */
G_ALWAYS_INLINE static inline guint8 *
put_varint(guint8 *at, guint64 value)
{
  if (G_UNLIKELY(value >> 7 * (MAX_VARINT_SIZE - 1))) {
    *at = 0;
    memcpy(at + 1, &value, sizeof value);
    return at + MAX_VARINT_SIZE;
  }

  /* The product and the shift divide by 7. */
  gsize extra = (guint)(__builtin_clzll(value | 1) ^ 63) * 37 >> 8;
  guint64 word = GUINT64_TO_LE((2 * value + 1) << extra);
  memcpy(at, &word, sizeof word);
  return at + extra + 1;
}

static inline guint64
zigzag(gint64 value)
{
  return (guint64)value << 1 ^ (guint64)(value >> 63);
}

G_ALWAYS_INLINE static inline void
write_varint(TlBuffer *out, guint64 value)
{
  guint8 *end = put_varint(tl_buffer_reserve(out, MAX_VARINT_SIZE), value);

  out->size = end - out->data;
}

static inline void
write_key(TlBuffer *out, TlArgType type, const char *key, gsize size)
{
  KeyHeader *header = tl_buffer_extend(out, sizeof *header + size + 1);
  char *text = (char *)(header + 1);

  *header = (KeyHeader){type, size};
  memcpy(text, key, size);
  text[size] = '\0';
}

/* Returns where the chunk has these bytes and a NUL, or -1. Then it notes that the caller is about
 * to write them at @next. */
G_ALWAYS_INLINE static inline gint64
find_in_chunk(TlArgsWriter *writer, const void *bytes, gsize size, gsize next)
{
  guint32 *slot = tl_map_slot(&writer->seen, tl_hash_bytes(bytes, size));
  gsize at = (gsize)*slot - 1;

  if (*slot && at + size < writer->chunk.size && writer->chunk.data[at + size] == 0 &&
      tl_bytes_equal(writer->chunk.data + at, bytes, size))
    return (gint64)at;
  *slot = next + 1;
  return -1;
}

void
tl_args_add_null(TlArgsWriter *writer, const char *key, gsize key_size)
{
  write_key(&writer->shape, TL_ARG_NULL, key, key_size);
}

void
tl_args_add_integer(TlArgsWriter *writer, const char *key, gsize key_size, TlArgType type,
                    gint64 value)
{
  write_key(&writer->shape, type, key, key_size);
  write_varint(&writer->chunk, zigzag(value));
}

void
tl_args_add_real(TlArgsWriter *writer, const char *key, gsize key_size, double value)
{
  write_key(&writer->shape, TL_ARG_REAL, key, key_size);
  tl_buffer_append(&writer->chunk, &value, sizeof value);
}

G_GNUC_NO_INLINE static void
write_text(TlBuffer *out, const char *text, gsize size)
{
  tl_buffer_append_valid_utf8(out, text, size);
  *tl_buffer_push(out, char) = '\0';
}

G_ALWAYS_INLINE static inline void
write_string(TlArgsWriter *writer, const char *value, gsize size)
{
  value = size ? value : "";

  gint64 earlier = find_in_chunk(writer, value, size, writer->chunk.size + 1);
  write_varint(&writer->chunk, MAX(earlier, 0));
  if (earlier <= 0)
    write_text(&writer->chunk, value, size);
}

void
tl_args_add_string(TlArgsWriter *writer, const char *key, gsize key_size, const char *value,
                   gsize size)
{
  write_key(&writer->shape, TL_ARG_STRING, key, key_size);
  write_string(writer, value, size);
}

G_GNUC_NO_INLINE static void
write_shape(TlArgsWriter *writer)
{
  const guint8 *end = writer->shape.data + writer->shape.size;
  gsize start = writer->chunk.size;
  guint32 count = 0;
  g_auto(TlBuffer) valid = {0};

  tl_buffer_extend(&writer->chunk, sizeof count);
  for (const guint8 *at = writer->shape.data; at < end; count++) {
    KeyHeader header = *(const KeyHeader *)at;
    const char *key = (const char *)at + sizeof header;

    valid.size = 0;
    tl_buffer_append_valid_utf8(&valid, key, header.size);
    write_key(&writer->chunk, header.type, (const char *)valid.data, valid.size);
    at += sizeof header + header.size + 1;
  }
  *tl_buffer_push(&writer->chunk, guint8) = 0;
  memcpy(writer->chunk.data + start, &count, sizeof count);
}

static gint64
end_shape(TlArgsWriter *writer)
{
  gsize next = writer->chunk.size + sizeof(guint32);
  gint64 shape = find_in_chunk(writer, writer->shape.data, writer->shape.size, next);

  if (shape < 0) {
    shape = (gint64)next;
    write_shape(writer);
  }
  writer->shape.size = 0;
  return shape;
}

TlArgsId
tl_args_end(TlArgsWriter *writer)
{
  return writer->shape.size ? add_set(writer, end_shape(writer)) : 0;
}

static inline bool
is_integer(TlArgType type)
{
  return type >= TL_ARG_INT && type <= TL_ARG_BOOL;
}

G_ALWAYS_INLINE static inline void
write_values(TlArgsWriter *writer, const TlArgInput *input, const TlArgInput *end)
{
  TlBuffer *chunk = &writer->chunk;

  while (input < end) {
    if (is_integer(input->type)) {
      guint8 *at = tl_buffer_reserve(chunk, (const guint8 *)end - (const guint8 *)input);

      G_STATIC_ASSERT(sizeof *input >= MAX_VARINT_SIZE);
      do
        at = put_varint(at, zigzag(input->integer));
      while (++input < end && is_integer(input->type));
      chunk->size = at - chunk->data;
      continue;
    }
    if (input->type == TL_ARG_STRING)
      write_string(writer, input->text, input->text_size);
    else if (input->type == TL_ARG_REAL)
      tl_buffer_append(chunk, &input->real, sizeof input->real);
    input++;
  }
}

TL_FOR_EACH_PROCESSOR
__attribute__((flatten)) TlArgsId
tl_args_write(TlArgsWriter *writer, const TlArgInput *inputs, gsize count, TlShapeMemo *memo)
{
  gsize chunk_number = tl_buffer_count(&writer->chunks, guint8 *) + 1;

  if (count == 0)
    return 0;
  write_values(writer, inputs, inputs + count);
  if (memo && memo->chunk_number == chunk_number)
    return add_set(writer, memo->shape);

  for (const TlArgInput *input = inputs; input < inputs + count; input++)
    write_key(&writer->shape, input->type, input->key, input->key_size);
  gint64 shape = end_shape(writer);
  if (memo)
    *memo = (TlShapeMemo){chunk_number, shape};
  return add_set(writer, shape);
}

TlArgsId
tl_args_merge(TlArgsWriter *writer, TlArgsId earlier, TlArgsId later)
{
  if (!earlier || !later)
    return earlier | later;

  write_varint(&writer->chunk, earlier);
  write_varint(&writer->chunk, later);
  return add_set(writer, SHAPE_MERGED);
}
