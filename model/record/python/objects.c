#include "record/python/objects.h"

#define MAX_ITEMS (1 << 18)
#define MAX_LOG2_INDEX_BYTES 24
#define KEYS_GENERAL 0

bool
tl_python_type_is(TlPythonHeap heap, guint64 type, const char *name)
{
  char found[16];
  gsize size = strlen(name) + 1;

  g_assert(size <= sizeof found);
  guint64 address = tl_remote_word(heap.remote, type + heap.layout->type.name);
  return tl_remote_read(heap.remote, address, found, size) && memcmp(found, name, size) == 0;
}

bool
tl_python_object_is(TlPythonHeap heap, guint64 object, const char *type_name)
{
  guint64 type = tl_remote_word(heap.remote, object + heap.layout->object.type);
  return tl_python_type_is(heap, type, type_name);
}

typedef struct {
  gsize length;
  gsize width;
  guint8 bytes[4 * TL_PYTHON_MAX_CHARACTERS];
} Characters;

static bool
read_characters(TlPythonHeap heap, guint64 string, Characters *characters)
{
  const TlPythonLayout *layout = heap.layout;
  guint32 state = tl_remote_int(heap.remote, string + layout->string.state);
  guint64 length = tl_remote_word(heap.remote, string + layout->object.size);

  state >>= layout->string.kind_bit;
  characters->width = state & 7;
  characters->length = MIN(length, TL_PYTHON_MAX_CHARACTERS);
  if (characters->width != 1 && characters->width != 2 && characters->width != 4)
    return false;

  bool compact = state & 8;
  bool ascii = state & 16;
  guint64 data = string + (compact && ascii ? layout->string.ascii_data : layout->string.data);
  if (!compact)
    data = tl_remote_word(heap.remote, data);
  return tl_remote_read(heap.remote, data, characters->bytes,
                        characters->length * characters->width);
}

char *
tl_python_read_string(TlPythonHeap heap, guint64 string)
{
  Characters characters;

  if (!read_characters(heap, string, &characters))
    return NULL;

  GString *text = g_string_sized_new(characters.length);
  for (gsize i = 0; i < characters.length; i++) {
    gunichar character = tl_hash_load(characters.bytes + i * characters.width, characters.width);
    /* Python allows NUL, and stands in for undecodable bytes of a file name with surrogates. */
    g_string_append_unichar(text, character && g_unichar_validate(character) ? character : 0xfffd);
  }
  return g_string_free(text, false);
}

bool
tl_python_hash_string(TlPythonHeap heap, guint64 string, guint64 *hash)
{
  Characters characters;

  if (!read_characters(heap, string, &characters))
    return false;
  *hash = tl_hash_mix(*hash, tl_hash_bytes(characters.bytes, characters.length * characters.width));
  return true;
}

/* The entries come after a hash table, whose cells are as wide as its size needs. */
static guint64
find_entries(TlPythonHeap heap, guint64 keys)
{
  const TlPythonLayout *layout = heap.layout;
  guint64 index_bytes;

  if (layout->keys.size != TL_ABSENT) {
    guint64 size = tl_remote_word(heap.remote, keys + layout->keys.size);
    index_bytes = size * (size <= G_MAXUINT8 ? 1 : size <= G_MAXUINT16 ? 2 : 4);
  } else {
    guint8 log2 = tl_remote_byte(heap.remote, keys + layout->keys.log2_index_bytes);
    index_bytes = 1 << MIN(log2, MAX_LOG2_INDEX_BYTES);
  }
  return keys + layout->keys.indices + index_bytes;
}

/* Instances of a class share @keys, and then have @values of their own. */
static GArray *
read_items(TlPythonHeap heap, guint64 keys, guint64 values)
{
  const TlPythonLayout *layout = heap.layout;
  GArray *items = g_array_new(false, false, sizeof(TlPythonItem));
  guint64 count = tl_remote_word(heap.remote, keys + layout->keys.count);
  guint64 entries = find_entries(heap, keys);
  bool has_hashes = layout->keys.kind == TL_ABSENT ||
                    tl_remote_byte(heap.remote, keys + layout->keys.kind) == KEYS_GENERAL;
  gsize entry_size = has_hashes ? 24 : 16;

  for (guint64 i = 0; count <= MAX_ITEMS && i < count; i++) {
    guint64 entry[3] = {0};
    if (!tl_remote_read(heap.remote, entries + i * entry_size, entry + !has_hashes, entry_size))
      break;
    TlPythonItem item = {entry[0], entry[1], entry[2]};
    if (values)
      item.value = tl_remote_word(heap.remote, values + layout->values.items + 8 * i);
    if (item.key && item.value)
      g_array_append_val(items, item);
  }
  return items;
}

GArray *
tl_python_read_dict(TlPythonHeap heap, guint64 dict)
{
  if (!tl_python_object_is(heap, dict, "dict"))
    return g_array_new(false, false, sizeof(TlPythonItem));
  return read_items(heap, tl_remote_word(heap.remote, dict + heap.layout->dict.keys),
                    tl_remote_word(heap.remote, dict + heap.layout->dict.values));
}

/* Frees @items. A scan, since a string's hash depends on a secret of the process. */
static guint64
take_value(TlPythonHeap heap, GArray *items, const char *key)
{
  guint64 length = g_utf8_strlen(key, -1);
  guint64 value = 0;

  for (guint i = 0; i < items->len && !value; i++) {
    TlPythonItem item = g_array_index(items, TlPythonItem, i);
    if (tl_remote_word(heap.remote, item.key + heap.layout->object.size) != length)
      continue;
    g_autofree char *text = tl_python_read_string(heap, item.key);
    if (g_strcmp0(text, key) == 0)
      value = item.value;
  }
  g_array_unref(items);
  return value;
}

guint64
tl_python_look_up(TlPythonHeap heap, guint64 dict, const char *key)
{
  return take_value(heap, tl_python_read_dict(heap, dict), key);
}

/* From 3.11 an instance has only values, until something asks for its dictionary. */
static GArray *
read_managed_attributes(TlPythonHeap heap, guint64 object, guint64 type)
{
  const TlPythonLayout *layout = heap.layout;
  guint64 dict = tl_remote_word(heap.remote, object + layout->object.managed_dict);
  guint64 values;

  /* Where one word serves for both, an odd one is the address of the values, less one. */
  if (dict % 2)
    values = dict + 1;
  else if (dict)
    return tl_python_read_dict(heap, dict);
  else if (layout->object.managed_values != TL_ABSENT)
    values = tl_remote_word(heap.remote, object + layout->object.managed_values);
  else
    values = object + tl_remote_word(heap.remote, type + layout->type.basic_size);
  return read_items(heap, tl_remote_word(heap.remote, type + layout->type.shared_keys), values);
}

guint64
tl_python_get_attribute(TlPythonHeap heap, guint64 object, const char *name)
{
  guint64 type = tl_remote_word(heap.remote, object + heap.layout->object.type);
  gint64 dict_offset = tl_remote_word(heap.remote, type + heap.layout->type.dict_offset);

  if (dict_offset > 0)
    return tl_python_look_up(heap, tl_remote_word(heap.remote, object + dict_offset), name);
  if (dict_offset < 0 && heap.layout->object.managed_dict != TL_ABSENT)
    return take_value(heap, read_managed_attributes(heap, object, type), name);
  return 0;
}
