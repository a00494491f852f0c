#include "bundle-writer.h"

#include "tests/support/traces.h"

#include <plist/plist.h>
#include <zlib.h>

#define SENTINEL 0xffffffff
#define CACHE_BASE 0x70000
#define KERNEL_BASE 0xfffffe0000000000

#define LIST(...) ((plist_t[]){__VA_ARGS__, NULL})
#define NUMBERS(...)                                                                               \
  (const guint64[]){__VA_ARGS__}, sizeof((const guint64[]){__VA_ARGS__}) / sizeof(guint64)

enum {
  PROCESS = 1,
  THREAD,
  INNER,
  OUTER,
  STACK,
  TAGGED_STACK
};

typedef struct {
  BundleOptions options;
  GHashTable *files;
  /* Of the keyed archive that is being written. */
  plist_t objects;
} Writer;

GBytes *
compress_bytes(const void *bytes, gsize size)
{
  uLongf packed_size = compressBound(size);
  guint8 *packed = g_malloc(packed_size);

  g_assert_cmpint(compress2(packed, &packed_size, bytes, size, 1), ==, Z_OK);
  return g_bytes_new_take(packed, packed_size);
}

void
write_bundle_file(const char *path, const void *bytes, gsize size)
{
  g_autofree char *full_path = g_strconcat(BUNDLE, path, NULL);
  test_write_file(full_path, bytes, (gssize)size);
}

static void
save(Writer *writer, const char *folder, const char *name, const void *bytes, gsize size)
{
  char *path = g_strconcat(folder, name, NULL);
  GBytes *content =
      writer->options.compressed ? compress_bytes(bytes, size) : g_bytes_new(bytes, size);

  write_bundle_file(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content));
  g_hash_table_insert(writer->files, path, content);
}

static void
put(GString *out, guint width, const guint64 *numbers, gsize count)
{
  for (gsize i = 0; i < count; i++) {
    guint64 little = GUINT64_TO_LE(numbers[i]);
    g_string_append_len(out, (const char *)&little, width);
  }
}

static void
put_padded(GString *out, const char *text, gsize size)
{
  g_string_append(out, text);
  for (gsize i = strlen(text); i < size; i++)
    g_string_append_c(out, '\0');
}

static plist_t
keep(Writer *writer, plist_t node)
{
  if (!writer->objects) {
    writer->objects = plist_new_array();
    plist_array_append_item(writer->objects, plist_new_string("$null"));
  }
  plist_array_append_item(writer->objects, node);
  return plist_new_uid(plist_array_get_size(writer->objects) - 1);
}

static plist_t
text(Writer *writer, const char *string)
{
  return keep(writer, plist_new_string(string));
}

static plist_t
number(guint64 value)
{
  return plist_new_uint(value);
}

/* The fields that have no name in @names are numbered. */
static plist_t
fields(const char *names, const plist_t *values)
{
  g_auto(GStrv) words = g_strsplit(names, " ", -1);
  plist_t node = plist_new_dict();

  for (guint i = 0; values[i]; i++) {
    g_autofree char *numbered = g_strdup_printf("$%u", i);
    plist_dict_set_item(node, i < g_strv_length(words) ? words[i] : numbered, values[i]);
  }
  return node;
}

static plist_t
object(Writer *writer, const char *names, const plist_t *values)
{
  return keep(writer, fields(names, values));
}

static plist_t
plain_array(const plist_t *items)
{
  plist_t array = plist_new_array();

  for (; *items; items++)
    plist_array_append_item(array, *items);
  return array;
}

static plist_t
dictionary(Writer *writer, const plist_t *keys, const plist_t *values)
{
  return object(writer, "NS.keys NS.objects", LIST(plain_array(keys), plain_array(values)));
}

static plist_t
entry(Writer *writer, plist_t key, plist_t value)
{
  return object(writer, "NS.key.0 NS.object.0", LIST(key, value));
}

static void
save_archive(Writer *writer, const char *folder, const char *name, plist_t top)
{
  plist_t root = fields("$top $objects", LIST(top, g_steal_pointer(&writer->objects)));
  char *bytes = NULL;
  uint32_t size = 0;

  plist_to_bin(root, &bytes, &size);
  save(writer, folder, name, bytes, size);
  free(bytes);
  plist_free(root);
}

/* One image, whose UUID is its letter repeated, in a process whose cache has the UUID "ccc...". */
static plist_t
signature(Writer *writer, char letter, const char *path, guint64 start)
{
  g_autoptr(GString) out = g_string_new(NULL);
  g_autofree char *uuid = g_strnfill(16, letter);

  put(out, 4, NUMBERS(0xff01ff02, 1, 500, 0, 0, 1));
  put_padded(out, uuid, 48);
  put(out, 4, NUMBERS(1, 32));
  put_padded(out, path, 32);
  put_padded(out, "__TEXT", 16);
  put(out, 8, NUMBERS(start, 0x1000));
  put(out, 4, NUMBERS(0xc0ffee, 4));
  g_string_append(out, "cccccccccccccccc");
  put(out, 8, NUMBERS(CACHE_BASE));
  return object(writer, "NS.data", LIST(plist_new_data(out->str, out->len)));
}

static void
save_symbol_archive(Writer *writer)
{
  static const char strings[] = "MACH_HEADER\0parse\0_main";
  g_autoptr(GString) out = g_string_new(NULL);

  put(out, 4, NUMBERS(7, 0x60 + 32 + 2 * 24 + sizeof strings, 1, 0, 2));
  put_padded(out, "", 0x54 - 20);
  put(out, 4, NUMBERS(sizeof strings, 0, 0));
  put(out, 8, NUMBERS(0x4000, 0x1000));
  put_padded(out, "__TEXT", 16);
  put(out, 4, NUMBERS(0x4100, 0x100, 0, 0, 18, 0, 0x4000, 0x100, 0, 12, 0, 0));
  g_string_append_len(out, strings, sizeof strings);
  save(writer, "symbols/stores/", "61616161-6161-6161-6161-616161616161.symbolsarchive", out->str,
       out->len);
}

static plist_t
listed_symbols(Writer *writer)
{
  plist_t parse = object(writer, "",
                         LIST(text(writer, "parse"), text(writer, "demo.c"),
                              object(writer, "", LIST(text(writer, "demo"))), number(0), number(1),
                              number(0x1100), number(12), number(0x1000), number(0x100)));
  plist_t main = object(writer, "",
                        LIST(text(writer, "main"), plist_new_uid(0), plist_new_uid(0), number(0),
                             number(0), number(0x1100), number(0x100)));

  return object(writer, "",
                LIST(number(9), number(0), number(0), number(0), number(2), parse, main));
}

static plist_t
run_data(Writer *writer)
{
  plist_t name = text(writer, "Main Thread  0x1001");
  plist_t thread =
      writer->options.recent
          ? object(writer, "preferredName", LIST(name))
          : object(writer, "$4", LIST(entry(writer, text(writer, "overrideName"), name)));
  plist_t process = dictionary(writer, LIST(text(writer, "_pid"), text(writer, "_execname")),
                               LIST(number(500), text(writer, "/opt/demo")));

  return dictionary(
      writer,
      LIST(text(writer, "threadsByTID"), text(writer, "processDatas"),
           text(writer, "symbolsByPid")),
      LIST(object(writer, "", LIST(number(1), number(4097), thread)),
           object(writer, "NS.object.0", LIST(process)),
           writer->options.recent
               ? NULL
               : object(writer, "", LIST(number(1), number(500), listed_symbols(writer)))));
}

static void
save_form(Writer *writer)
{
  plist_t runs =
      dictionary(writer, LIST(number(1), number(2)), LIST(run_data(writer), run_data(writer)));
  plist_t top = fields("com.apple.xray.run.data", LIST(object(writer, "$1", LIST(runs))));

  if (writer->options.recent) {
    plist_t store = object(writer, "com.apple.xray.symbolstore.signature",
                           LIST(signature(writer, 'a', "/opt/demo", 0x1000)));
    plist_t cache = entry(writer, number(0), signature(writer, 'b', "/usr/lib/libc", 0x2000));

    plist_dict_set_item(top, "com.apple.xray.symbolstoremanager.symbolstores",
                        entry(writer, number(1), entry(writer, text(writer, "DEVICE.500"), store)));
    plist_dict_set_item(top, "com.apple.xray.symbolstore.sharedcache.signatures",
                        entry(writer, text(writer, "63636363-6363-6363-6363-636363636363"), cache));
    plist_dict_set_item(top, "com.apple.xray.symbolstore.kern.signatures",
                        entry(writer, number(1), signature(writer, 'k', "kernel", KERNEL_BASE)));
  }
  save_archive(writer, "", "form.template", top);
}

/* Each array goes in a block of its own. */
static void
save_arrays(Writer *writer, const char *folder, const guint64 *counts_and_items, gsize count)
{
  const guint block_size = 128;
  g_autoptr(GString) index = g_string_new(NULL);
  g_autoptr(GString) data = g_string_new(NULL);

  put(index, 4, NUMBERS(0x1234567, 0, 0, 0, 0, 0, 0, block_size, 0, 0));
  for (gsize at = 0; at < count; at += 1 + counts_and_items[at]) {
    put_padded(data, "", block_size - data->len % block_size);
    put(index, 4, NUMBERS(0, data->len / block_size));
    put(data, 4, counts_and_items + at, 1);
    put(data, 8, counts_and_items + at + 1, counts_and_items[at]);
  }
  save(writer, folder, "/integeruniquer.index", index->str, index->len);
  save(writer, folder, "/integeruniquer.data", data->str, data->len);
}

/* The stack repeats one long fragment many times. */
static void
save_deep_arrays(Writer *writer, const char *folder)
{
  const guint64 length = 200;
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));

  g_array_append_vals(numbers, NUMBERS(0, 1, 500, 2, 4097, PROCESS, 0, length));
  for (guint i = 0; i < length; i++)
    g_array_append_vals(numbers, NUMBERS(0x1100));
  g_array_append_val(numbers, length);
  for (guint i = 0; i < length; i++)
    g_array_append_vals(numbers, NUMBERS((guint64)PROCESS << 32 | OUTER));
  save_arrays(writer, folder, &g_array_index(numbers, guint64, 0), numbers->len);
}

static void
save_uniquing(Writer *writer, guint run)
{
  g_autofree char *padding = g_strnfill(writer->options.long_texts ? 5000 : 0, '.');
  g_autofree char *strings =
      g_strdup_printf("<?xml version='1.0'?><plist><array><string>Event</string>"
                      "<string>load%s</string><string>size=%s</string></array></plist>",
                      padding, padding);
  g_autofree char *folder = g_strdup_printf("corespace/run%u/core/uniquing/", run);
  g_autofree char *arrays = g_strconcat(folder, "arrayUniquer", NULL);
  g_autofree char *messages = g_strconcat(folder, "typedArrayUniquer", NULL);
  guint64 process = (guint64)PROCESS << 32;
  plist_t types = plain_array(
      LIST(text(writer, "XRNarrativeTextTypeID"), text(writer, "XRPrototypeValueTypeID")));

  save(writer, folder, "strings", strings, strlen(strings));
  save_archive(writer, folder, "EngineeringTypes.etypes",
               fields("root", LIST(object(writer, "NS.objects", LIST(types)))));
  save_arrays(writer, arrays,
              NUMBERS(0, 1, 500, 2, 4097, PROCESS, 2, KERNEL_BASE + 1, CACHE_BASE + 0x2001, 2,
                      0x1100, 0x1180, 2, process | INNER, process | OUTER, 2, STACK, 0));
  if (writer->options.deep_backtrace)
    save_deep_arrays(writer, arrays);
  save_arrays(writer, messages, NUMBERS(4, 0, 2, 1, 42));
}

/* @columns are those after the time and the thread: mnemonic, type and number of words. */
static void
save_store(Writer *writer, const char *folder, const char *name, const char *columns,
           const GString *rows, guint n_rows)
{
  g_auto(GStrv) words = g_strsplit(columns, " ", -1);
  g_autoptr(GString) schema = g_string_new(NULL);
  g_autoptr(GString) store = g_string_new(NULL);
  plist_t sizes = plain_array(LIST(number(0)));

  g_string_printf(schema,
                  "<schema name='%s' topology='%s'><column mnemonic='time' topologyField='"
                  "XRTraceRelativeTimestampFieldID' engineeringType='XRSampleTimestampTypeID'/>"
                  "<column mnemonic='thread' topologyField='XRCategory1FieldID' "
                  "engineeringType='XRThreadTypeID'/>",
                  name, writer->options.recent ? "XRT64_CC32_R_TypeID" : "XRT50_C22_TypeID");
  for (GStrv word = words; *word; word += 3) {
    g_string_append_printf(schema, "<column mnemonic='%s' engineeringType='XR%sTypeID'/>", word[0],
                           word[1]);
    plist_array_append_item(
        sizes,
        object(writer, "", LIST(entry(writer, text(writer, "_type"), number(*word[2] - '0')))));
  }
  g_string_append(schema, "</schema>");
  save(writer, folder, "schema.xml", schema->str, schema->len);

  put(store, 4, NUMBERS(0x12340a0a, 3, 40, 24, rows->len / n_rows, rows->len + 48));
  g_string_append_len(store, rows->str, (gssize)rows->len);
  put_padded(store, "", 48);
  save(writer, folder, "bulkstore", store->str, store->len);

  plist_t root = dictionary(writer, LIST(text(writer, "_props"), text(writer, "_fields")),
                            LIST(entry(writer, text(writer, "next_event_id"), number(n_rows)),
                                 object(writer, "NS.objects", LIST(sizes))));
  save_archive(writer, folder, writer->options.recent ? "bulkstore_descriptor" : "unused",
               fields("root", LIST(object(writer, "", LIST(root)))));
}

static void
put_topology(const Writer *writer, GString *rows, guint64 ts)
{
  if (writer->options.recent) {
    put(rows, 8, NUMBERS(ts, THREAD));
  } else {
    put(rows, 8, NUMBERS(ts | (guint64)THREAD << 50));
    put(rows, 1, NUMBERS(0));
  }
}

static void
save_run(Writer *writer, guint run)
{
  bool recent = writer->options.recent;
  g_autofree char *profile = g_strdup_printf("corespace/run%u/core/stores/indexed-store-0/", run);
  g_autofree char *signposts = g_strdup_printf("corespace/run%u/core/stores/indexed-store-1/", run);
  g_autoptr(GString) rows = g_string_new(NULL);

  save_uniquing(writer, run);
  for (guint i = 0; i < 3; i++) {
    put_topology(writer, rows, run * 100 + i);
    put(rows, 4, NUMBERS(i == 1 ? SENTINEL : i, 1000, 0));
    put(rows, 4, NUMBERS(i > 0 ? SENTINEL : recent ? TAGGED_STACK : STACK));
  }
  save_store(writer, profile, "time-profile",
             recent ? "core CPUCore 1 weight TimeSampleWeight 2 stack TaggedBacktrace 1"
                    : "core CPUCore 1 weight TimeSampleWeight 2 stack Backtrace 1",
             rows, 3);
  if (!recent)
    return;

  put_topology(writer, g_string_truncate(rows, 0), 0);
  put(rows, 4, NUMBERS(0, 7, 7, 1, 0));
  save_store(writer, signposts, "os-signpost",
             "event-type OSLogEvent 1 new Unheard 2 name SignpostName 1 message OSLogMetadata 1",
             rows, 1);
}

GHashTable *
write_bundle(BundleOptions options)
{
  Writer writer = {options, g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                  (GDestroyNotify)g_bytes_unref)};

  save_form(&writer);
  if (options.recent)
    save_symbol_archive(&writer);
  for (guint run = 1; run <= options.n_runs; run++)
    save_run(&writer, run);
  return writer.files;
}
