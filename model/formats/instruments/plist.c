#include "formats/instruments/plist.h"

#define MAX_DEPTH 32
#define TRAILER_SIZE 32
/* What libplist allocates for a node, and the most that a list may cost for each of its bytes. */
#define NODE_COST 128
#define MAX_COST_PER_BYTE 160

enum {
  KIND_INTEGER = 0x1,
  KIND_DATA = 0x4,
  KIND_UTF16 = 0x6,
  KIND_ARRAY = 0xa,
  KIND_DICTIONARY = 0xd,
};

typedef struct {
  const guint8 *bytes;
  gsize size;
  guint offset_size;
  guint reference_size;
  guint64 offset_table;
  guint64 n_objects;
  guint64 budget;
} BinaryList;

/* Reads a big-endian integer and moves past it. */
static bool
take(const BinaryList *list, guint64 *at, guint size, guint64 *value)
{
  if (size == 0 || size > 8 || *at > list->size || size > list->size - *at)
    return false;
  for (*value = 0; size-- > 0;)
    *value = *value << 8 | list->bytes[(*at)++];
  return true;
}

static bool
spend(BinaryList *list, guint64 cost)
{
  return !__builtin_sub_overflow(list->budget, cost, &list->budget);
}

/* libplist aborts when it is asked for a key that has one. */
static bool
has_utf16_nul(const BinaryList *list, guint64 at, guint64 count)
{
  for (guint64 unit; count > 0 && take(list, &at, 2, &unit); count--) {
    if (unit == 0)
      return true;
  }
  return false;
}

static bool
is_safe_object(BinaryList *list, guint64 object, guint depth, bool is_key)
{
  guint64 entry = list->offset_table + object * list->offset_size;
  guint64 at;
  guint64 marker;

  if (depth > MAX_DEPTH || object >= list->n_objects || !spend(list, NODE_COST) ||
      !take(list, &entry, list->offset_size, &at) || !take(list, &at, 1, &marker))
    return false;

  guint kind = marker >> 4;
  guint64 count = marker & 0xf;
  if (kind < KIND_DATA || (kind > KIND_UTF16 && kind < KIND_ARRAY))
    return true;
  if (count == 0xf && !(take(list, &at, 1, &marker) && marker >> 4 == KIND_INTEGER &&
                        take(list, &at, 1U << (marker & 0xf), &count) && count <= list->size))
    return false;
  if (kind <= KIND_UTF16)
    return spend(list, count) && !(is_key && kind == KIND_UTF16 && has_utf16_nul(list, at, count));

  for (guint64 left = kind == KIND_DICTIONARY ? 2 * count : count; left > 0; left--) {
    guint64 child;
    if (!take(list, &at, list->reference_size, &child) ||
        !is_safe_object(list, child, depth + 1, left > count))
      return false;
  }
  return true;
}

static bool
is_safe_binary(const TlBuffer *content)
{
  BinaryList list = {content->data, content->size, .budget = content->size * MAX_COST_PER_BYTE};
  guint64 at = content->size - TRAILER_SIZE + 6;
  guint64 root;

  if (content->size < TRAILER_SIZE)
    return false;
  list.offset_size = list.bytes[at++];
  list.reference_size = list.bytes[at++];
  return take(&list, &at, 8, &list.n_objects) && take(&list, &at, 8, &root) &&
         take(&list, &at, 8, &list.offset_table) && is_safe_object(&list, root, 0, false);
}

static bool
is_safe_xml(const TlBuffer *content)
{
  const char *end = (const char *)content->data + content->size;
  guint n_containers = 0;

  for (const char *at = (const char *)content->data; (at = memchr(at, '<', end - at)); at++)
    n_containers += strncmp(at, "<array", 6) == 0 || strncmp(at, "<dict", 5) == 0;
  return n_containers <= MAX_DEPTH;
}

plist_t
tl_xctrace_plist_parse(const TlBuffer *content)
{
  const char *bytes = (const char *)content->data;
  plist_t root = NULL;

  if (strncmp(bytes, "bplist", 6) != 0) {
    if (is_safe_xml(content))
      plist_from_xml(bytes, content->size, &root);
  } else if (is_safe_binary(content)) {
    plist_from_bin(bytes, content->size, &root);
  }
  return root;
}

GPtrArray *
tl_xctrace_plist_items(plist_t array)
{
  GPtrArray *items = g_ptr_array_new();
  plist_array_iter iterator = NULL;
  plist_t item = NULL;

  if (plist_get_node_type(array) != PLIST_ARRAY)
    return items;
  plist_array_new_iter(array, &iterator);
  while (plist_array_next_item(array, iterator, &item), item)
    g_ptr_array_add(items, item);
  free(iterator);
  return items;
}
