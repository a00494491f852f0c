#include "formats/instruments/store-layout.h"

#include "formats/instruments/keyed-archive.h"
#include "formats/instruments/schema.h"

#include <glib/gi18n-lib.h>

static const char *const topology_fields[] = {"*Timestamp*", "*Duration*", "*Category1*",
                                              "*Category2*"};

/* A row starts with its topology: the fields above, in that order, with these numbers of bits. */
static const struct {
  const char *name;
  guint bits[G_N_ELEMENTS(topology_fields)];
} topologies[] = {
    {"XRT50_C22_TypeID", {50, 0, 22, 0}},
    {"XRT64_CC32_R_TypeID", {64, 0, 32, 32}},
    {"XRTD64_CC32_R_TypeID", {64, 64, 32, 32}},
};

static const char *
attribute(const char **names, const char **values, const char *wanted)
{
  for (gsize i = 0; names[i]; i++) {
    if (g_str_equal(names[i], wanted))
      return values[i];
  }
  return NULL;
}

static void
on_element(GMarkupParseContext *context, const char *tag, const char **names, const char **values,
           gpointer data, GError **error)
{
  TlXctraceStore *store = data;
  const char *mnemonic = attribute(names, values, "mnemonic");

  if (g_str_equal(tag, "schema") && !store->name && !store->topology) {
    store->name = g_strdup(attribute(names, values, "name"));
    store->topology = g_strdup(attribute(names, values, "topology"));
  } else if (g_str_equal(tag, "column") && store->columns->len < TL_XCTRACE_MAX_COLUMNS) {
    TlXctraceColumn column = {
        .mnemonic = tl_xctrace_copy_name(mnemonic ? mnemonic : ""),
        .type = tl_xctrace_value_type(attribute(names, values, "engineeringType")),
        .topology_field = g_strdup(attribute(names, values, "topologyField")),
    };
    g_array_append_val(store->columns, column);
  }
}

static void
column_clear(gpointer data)
{
  TlXctraceColumn *column = data;

  g_free(column->mnemonic);
  g_free(column->topology_field);
}

TlXctraceStore *
tl_xctrace_store_new(TlXctraceBundle *bundle, const TlFile *schema_file)
{
  static const GMarkupParser parser = {.start_element = on_element};
  /* GMarkup keeps a tag's attributes on the stack, and real schemas take a few kilobytes. */
  static const gsize max_size = 256 * 1024;
  g_autoptr(TlXctraceStore) store = g_new0(TlXctraceStore, 1);
  g_auto(TlBuffer) content = tl_xctrace_bundle_load(bundle, schema_file);
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, store, NULL);

  store->schema_file = schema_file;
  store->columns = g_array_new(false, false, sizeof(TlXctraceColumn));
  g_array_set_clear_func(store->columns, column_clear);

  if (content.size <= max_size &&
      g_markup_parse_context_parse(context, (const char *)content.data, (gssize)content.size,
                                   NULL) &&
      g_markup_parse_context_end_parse(context, NULL) && store->name)
    return g_steal_pointer(&store);
  tl_xctrace_bundle_report(bundle, schema_file, _("its table is not loaded"));
  return NULL;
}

void
tl_xctrace_store_free(TlXctraceStore *store)
{
  g_free(store->name);
  g_free(store->topology);
  g_array_unref(store->columns);
  g_free(store);
}

const TlFile *
tl_xctrace_store_file(const TlXctraceStore *store, const TlXctraceBundle *bundle, const char *name)
{
  const char *path = store->schema_file->path + strlen(bundle->root);
  int folder_size = (int)(strlen(path) - strlen(store->schema_file->name));

  return tl_xctrace_bundle_find(bundle, "%.*s%s", folder_size, path, name);
}

/* Returns the number of bits that they take, or 0 for a topology that is not known. */
static guint
place_topology_columns(TlXctraceStore *store)
{
  const guint *bits = NULL;
  guint at = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(topologies); i++) {
    if (g_strcmp0(topologies[i].name, store->topology) == 0)
      bits = topologies[i].bits;
  }
  for (gsize field = 0; bits && field < G_N_ELEMENTS(topology_fields); at += bits[field++]) {
    for (guint i = 0; i < store->columns->len; i++) {
      TlXctraceColumn *column = &g_array_index(store->columns, TlXctraceColumn, i);

      if (column->topology_field &&
          g_pattern_match_simple(topology_fields[field], column->topology_field)) {
        column->first_bit = at;
        column->n_bits = bits[field];
      }
    }
  }
  return at;
}

/* With no @field to say so, the size follows from the type. Returns 0 if it is not known. */
static guint
column_bits(TlKeyedArchive *descriptor, plist_t field, TlXctraceValueType type)
{
  guint64 usual = type == TL_STORED_LONG || type == TL_STORED_IDENTIFIER ? 2 : 1;
  guint64 words = tl_keyed_integer(
      tl_keyed_get(descriptor, tl_keyed_get(descriptor, field, "$0"), "_type"), usual);

  return words <= 2 ? words * 32 : 0;
}

void
tl_xctrace_store_read_descriptor(TlXctraceStore *store, TlXctraceBundle *bundle)
{
  const TlFile *file = tl_xctrace_store_file(store, bundle, "bulkstore_descriptor");
  g_auto(TlKeyedArchive) descriptor;

  if (!tl_keyed_archive_init(&descriptor, bundle, file) && file)
    tl_xctrace_bundle_report(bundle, file, _("the layout of its table is guessed"));

  plist_t root = tl_keyed_get(&descriptor, tl_keyed_get(&descriptor, descriptor.top, "root"), "$0");
  plist_t properties = tl_keyed_get(&descriptor, root, "_props");
  g_autoptr(GPtrArray) fields =
      tl_keyed_items(&descriptor, tl_keyed_get(&descriptor, root, "_fields"));
  guint at = place_topology_columns(store);
  guint next_field = 1;

  store->n_rows = tl_keyed_integer(tl_keyed_get(&descriptor, properties, "next_event_id"),
                                   TL_XCTRACE_ROWS_UNKNOWN);
  for (guint i = 0; at > 0 && i < store->columns->len; i++) {
    TlXctraceColumn *column = &g_array_index(store->columns, TlXctraceColumn, i);

    if (column->topology_field)
      continue;
    column->first_bit = at;
    column->n_bits = column_bits(&descriptor, tl_keyed_at(fields, next_field++), column->type);
    at = column->n_bits > 0 ? at + column->n_bits : 0;
  }
  store->row_size = at / 8;
}
