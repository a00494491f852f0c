/* The graph of objects that NSKeyedArchiver writes into a property list.
 *
 * Every function takes NULL, or a node of the wrong kind, and then finds nothing; so a path can be
 * followed to its end and checked once. References are followed, and "$null" is NULL. */
#pragma once

#include "formats/instruments/bundle-files.h"
#include "formats/instruments/plist.h"

typedef struct {
  TlXctraceBundle *bundle;
  const TlFile *file;
  plist_t root;
  plist_t top;
  GPtrArray *objects;
  /* Objects can be shared, so that a small archive could take any time to walk. */
  gint64 steps_left;
} TlKeyedArchive;

/* Returns false, and leaves an archive with nothing in it, if @file is NULL or damaged. */
bool tl_keyed_archive_init(TlKeyedArchive *archive, TlXctraceBundle *bundle, const TlFile *file);
void tl_keyed_archive_clear(TlKeyedArchive *archive);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlKeyedArchive, tl_keyed_archive_clear)

/* A field of an object, or the value of a dictionary whose key is that text or number. */
plist_t tl_keyed_get(TlKeyedArchive *archive, plist_t node, const char *key);
/* The value that a dictionary has for the bundle's run. */
plist_t tl_keyed_get_run(TlKeyedArchive *archive, plist_t node);

GPtrArray *tl_keyed_items(TlKeyedArchive *archive, plist_t array);
/* The fields $0, $1 and so on of an object. */
GPtrArray *tl_keyed_fields(TlKeyedArchive *archive, plist_t object);
/* Keys and values in turn, of an NSDictionary or an XRIntKeyedDictionary. */
GPtrArray *tl_keyed_pairs(TlKeyedArchive *archive, plist_t dictionary);

/* The item of a list from the functions above, or NULL past its end. */
static inline plist_t
tl_keyed_at(const GPtrArray *list, guint64 index)
{
  return index < list->len ? g_ptr_array_index(list, index) : NULL;
}

guint64 tl_keyed_integer(plist_t node, guint64 fallback);
const char *tl_keyed_text(TlKeyedArchive *archive, plist_t node);
const guint8 *tl_keyed_data(TlKeyedArchive *archive, plist_t node, gsize *size);

static inline const char *
tl_keyed_get_text(TlKeyedArchive *archive, plist_t node, const char *key)
{
  return tl_keyed_text(archive, tl_keyed_get(archive, node, key));
}
