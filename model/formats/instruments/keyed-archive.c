#include "formats/instruments/keyed-archive.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

#define MAX_STEPS_PER_BYTE 64
#define BYTES_A_STEP 16

static bool
spend(TlKeyedArchive *archive, guint64 steps)
{
  archive->steps_left -= (gint64)steps;
  if (archive->steps_left < 0 && !archive->bundle->error)
    g_set_error(&archive->bundle->error, TL_ERROR, TL_ERROR_LIMIT,
                _("The file %s uses its objects over and over, past the limit"),
                archive->file->path);
  return archive->steps_left >= 0;
}

static plist_t
resolve(const TlKeyedArchive *archive, plist_t node)
{
  uint64_t index = 0;

  if (plist_get_node_type(node) != PLIST_UID)
    return node;
  plist_get_uid_val(node, &index);
  return index > 0 ? tl_keyed_at(archive->objects, index) : NULL;
}

static plist_t
field(TlKeyedArchive *archive, plist_t object, const char *name)
{
  if (plist_get_node_type(object) != PLIST_DICT || !spend(archive, plist_dict_get_size(object)))
    return NULL;
  return resolve(archive, plist_dict_get_item(object, name));
}

bool
tl_keyed_archive_init(TlKeyedArchive *archive, TlXctraceBundle *bundle, const TlFile *file)
{
  g_auto(TlBuffer) content = tl_xctrace_bundle_load(bundle, file);

  *archive = (TlKeyedArchive){bundle, file, tl_xctrace_plist_parse(&content),
                              .steps_left = (gint64)content.size * MAX_STEPS_PER_BYTE};

  bool is_dictionary = plist_get_node_type(archive->root) == PLIST_DICT;
  archive->objects =
      tl_xctrace_plist_items(is_dictionary ? plist_dict_get_item(archive->root, "$objects") : NULL);
  archive->top = field(archive, archive->root, "$top");
  return archive->top != NULL;
}

void
tl_keyed_archive_clear(TlKeyedArchive *archive)
{
  g_clear_pointer(&archive->objects, g_ptr_array_unref);
  g_clear_pointer(&archive->root, plist_free);
}

/* The fields whose names are @prefix and a number, each at that number. */
static GPtrArray *
numbered_fields(TlKeyedArchive *archive, plist_t object, const char *prefix)
{
  GPtrArray *fields = g_ptr_array_new();
  plist_dict_iter iterator = NULL;
  plist_t value = NULL;
  char *name = NULL;

  if (plist_get_node_type(object) != PLIST_DICT || !spend(archive, plist_dict_get_size(object)))
    return fields;

  plist_dict_new_iter(object, &iterator);
  while (plist_dict_next_item(object, iterator, &name, &value), value) {
    guint64 number;

    /* Each name is a copy. */
    if (name && spend(archive, strlen(name) / BYTES_A_STEP) && g_str_has_prefix(name, prefix) &&
        g_ascii_string_to_unsigned(name + strlen(prefix), 10, 0, plist_dict_get_size(object),
                                   &number, NULL)) {
      g_ptr_array_set_size(fields, MAX(fields->len, number + 1));
      g_ptr_array_index(fields, number) = resolve(archive, value);
    }
    free(name);
  }
  free(iterator);
  return fields;
}

/* A collection is written either as an array or as numbered fields. */
static GPtrArray *
collection(TlKeyedArchive *archive, plist_t object, const char *array_name, const char *prefix)
{
  plist_t array = field(archive, object, array_name);
  if (plist_get_node_type(array) != PLIST_ARRAY || !spend(archive, plist_array_get_size(array)))
    return numbered_fields(archive, object, prefix);

  GPtrArray *items = tl_xctrace_plist_items(array);
  for (guint i = 0; i < items->len; i++)
    g_ptr_array_index(items, i) = resolve(archive, g_ptr_array_index(items, i));
  return items;
}

GPtrArray *
tl_keyed_items(TlKeyedArchive *archive, plist_t array)
{
  return collection(archive, array, "NS.objects", "NS.object.");
}

GPtrArray *
tl_keyed_fields(TlKeyedArchive *archive, plist_t object)
{
  return numbered_fields(archive, object, "$");
}

GPtrArray *
tl_keyed_pairs(TlKeyedArchive *archive, plist_t dictionary)
{
  g_autoptr(GPtrArray) keys = collection(archive, dictionary, "NS.keys", "NS.key.");

  if (keys->len == 0) {
    GPtrArray *count_and_pairs = tl_keyed_fields(archive, dictionary);
    return g_ptr_array_remove_range(count_and_pairs, 0, MIN(count_and_pairs->len, 1));
  }

  g_autoptr(GPtrArray) values = tl_keyed_items(archive, dictionary);
  GPtrArray *pairs = g_ptr_array_new();
  for (guint i = 0; i < keys->len; i++) {
    g_ptr_array_add(pairs, tl_keyed_at(keys, i));
    g_ptr_array_add(pairs, tl_keyed_at(values, i));
  }
  return pairs;
}

static bool
key_matches(TlKeyedArchive *archive, plist_t node, const char *key)
{
  if (plist_get_node_type(node) != PLIST_UINT)
    return g_strcmp0(tl_keyed_text(archive, node), key) == 0;
  return g_ascii_isdigit(*key) && tl_keyed_integer(node, 0) == g_ascii_strtoull(key, NULL, 10);
}

plist_t
tl_keyed_get(TlKeyedArchive *archive, plist_t node, const char *key)
{
  plist_t found = field(archive, node, key);
  if (found)
    return found;

  g_autoptr(GPtrArray) pairs = tl_keyed_pairs(archive, node);
  for (guint i = 0; i < pairs->len; i += 2) {
    if (key_matches(archive, tl_keyed_at(pairs, i), key))
      return tl_keyed_at(pairs, i + 1);
  }
  return NULL;
}

plist_t
tl_keyed_get_run(TlKeyedArchive *archive, plist_t node)
{
  g_autofree char *key = g_strdup_printf("%u", archive->bundle->run);
  return tl_keyed_get(archive, node, key);
}

guint64
tl_keyed_integer(plist_t node, guint64 fallback)
{
  uint64_t value = fallback;

  if (plist_get_node_type(node) == PLIST_UINT)
    plist_get_uint_val(node, &value);
  return value;
}

/* Mutable strings and data are objects, with their content in a field. */
static plist_t
unwrap(TlKeyedArchive *archive, plist_t node, plist_type type, const char *field_name)
{
  if (plist_get_node_type(node) != type)
    node = field(archive, node, field_name);
  return plist_get_node_type(node) == type ? node : NULL;
}

const char *
tl_keyed_text(TlKeyedArchive *archive, plist_t node)
{
  plist_t string = unwrap(archive, node, PLIST_STRING, "NS.string");
  uint64_t size = 0;
  const char *text = string ? plist_get_string_ptr(string, &size) : NULL;

  return spend(archive, size / BYTES_A_STEP) ? text : NULL;
}

const guint8 *
tl_keyed_data(TlKeyedArchive *archive, plist_t node, gsize *size)
{
  plist_t data = unwrap(archive, node, PLIST_DATA, "NS.data");
  uint64_t length = 0;
  const char *bytes = data ? plist_get_data_ptr(data, &length) : NULL;

  *size = spend(archive, length) ? length : 0;
  return (const guint8 *)bytes;
}
