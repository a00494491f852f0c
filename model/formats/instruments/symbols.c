#include "formats/instruments/symbols.h"

#include "base/interner.h"
#include "formats/instruments/demangle.h"
#include "formats/instruments/symbol-archive.h"
#include "formats/instruments/symbol-list.h"

#define KEY_PREFIX "com.apple.xray."

typedef struct {
  /* A PFTPersistentSymbols, whose content depends on the version. */
  plist_t store;
  /* These are NULL until the store is read. */
  TlXctraceSymbolList *list;
  TlXctraceImages *images;
  const TlXctraceImages *shared_cache;
  /* From an address to its frame. */
  TlMap frames;
} Process;

struct TlXctraceSymbols {
  TlKeyedArchive *form;
  GPtrArray *processes;
  /* From a pid to its place in the processes, from 1. */
  TlMap places;
  TlXctraceImages *kernel;
  /* From a UUID, as text, to the images of that cache. */
  GHashTable *shared_caches;
  /* Numbers the archives from 1, by the bytes of their UUIDs. */
  TlInterner uuids;
  GPtrArray *archives;
};

static void
process_free(gpointer data)
{
  Process *process = data;

  g_clear_pointer(&process->list, tl_xctrace_symbol_list_free);
  g_clear_pointer(&process->images, tl_xctrace_images_free);
  tl_map_clear(&process->frames);
  g_free(process);
}

static Process *
get_process(TlXctraceSymbols *symbols, gint64 pid)
{
  guint32 *place = tl_map_slot(&symbols->places, pid);

  if (!*place) {
    g_ptr_array_add(symbols->processes, g_new0(Process, 1));
    *place = symbols->processes->len;
  }
  return g_ptr_array_index(symbols->processes, *place - 1);
}

/* The keys are pids, or "DEVICE-UUID.pid". */
static void
add_stores(TlXctraceSymbols *symbols, plist_t stores)
{
  g_autoptr(GPtrArray) pairs = tl_keyed_pairs(symbols->form, stores);

  for (guint i = 0; i < pairs->len; i += 2) {
    const char *key = tl_keyed_text(symbols->form, tl_keyed_at(pairs, i));
    const char *dot = key ? strrchr(key, '.') : NULL;
    Process *process =
        get_process(symbols, dot ? g_ascii_strtoll(dot + 1, NULL, 10)
                                 : (gint64)tl_keyed_integer(tl_keyed_at(pairs, i), TL_NO_ID));

    process->store = tl_keyed_at(pairs, i + 1);
  }
}

/* The key is a UUID, as text or as an object; the value has a signature for each image. */
static void
add_shared_cache(TlXctraceSymbols *symbols, plist_t key, plist_t value)
{
  TlKeyedArchive *form = symbols->form;
  const char *text = tl_keyed_text(form, key);
  gsize size;
  const guint8 *uuid = tl_keyed_data(form, tl_keyed_get(form, key, "NS.uuidbytes"), &size);
  if (!text && size != TL_XCTRACE_UUID_SIZE)
    return;

  g_autoptr(GPtrArray) pairs = tl_keyed_pairs(form, value);
  g_autoptr(GPtrArray) signatures = g_ptr_array_new();
  for (guint i = 1; i < pairs->len; i += 2)
    g_ptr_array_add(signatures, tl_keyed_at(pairs, i));
  g_hash_table_insert(symbols->shared_caches,
                      text ? g_ascii_strup(text, -1) : tl_xctrace_uuid_to_string(uuid),
                      tl_xctrace_images_new(form, signatures->pdata, signatures->len));
}

TlXctraceSymbols *
tl_xctrace_symbols_new(TlKeyedArchive *form, plist_t run_data)
{
  TlXctraceSymbols *symbols = g_new0(TlXctraceSymbols, 1);
  plist_t stores = tl_keyed_get(form, form->top, KEY_PREFIX "symbolstoremanager.symbolstores");
  plist_t kernels = tl_keyed_get(form, form->top, KEY_PREFIX "symbolstore.kern.signatures");
  plist_t kernel = tl_keyed_get_run(form, kernels);
  g_autoptr(GPtrArray) caches = tl_keyed_pairs(
      form, tl_keyed_get(form, form->top, KEY_PREFIX "symbolstore.sharedcache.signatures"));

  symbols->form = form;
  symbols->processes = g_ptr_array_new_with_free_func(process_free);
  symbols->kernel = tl_xctrace_images_new(form, &kernel, 1);
  symbols->shared_caches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                 (GDestroyNotify)tl_xctrace_images_free);
  tl_interner_init(&symbols->uuids);
  symbols->archives =
      g_ptr_array_new_with_free_func((GDestroyNotify)tl_xctrace_symbol_archive_free);

  add_stores(symbols, tl_keyed_get_run(form, stores));
  add_stores(symbols, tl_keyed_get(form, run_data, "symbolsByPid"));
  for (guint i = 0; i < caches->len; i += 2)
    add_shared_cache(symbols, tl_keyed_at(caches, i), tl_keyed_at(caches, i + 1));
  return symbols;
}

void
tl_xctrace_symbols_free(TlXctraceSymbols *symbols)
{
  g_ptr_array_unref(symbols->processes);
  tl_map_clear(&symbols->places);
  tl_xctrace_images_free(symbols->kernel);
  g_hash_table_unref(symbols->shared_caches);
  tl_interner_clear(&symbols->uuids);
  g_ptr_array_unref(symbols->archives);
  g_free(symbols);
}

static void
load_process(TlXctraceSymbols *symbols, Process *process)
{
  TlKeyedArchive *form = symbols->form;
  plist_t signature = tl_keyed_get(form, process->store, KEY_PREFIX "symbolstore.signature");

  process->list = tl_xctrace_symbol_list_new(form, process->store);
  process->images = tl_xctrace_images_new(form, &signature, 1);
  if (process->images->cache_uuid) {
    g_autofree char *uuid = tl_xctrace_uuid_to_string(process->images->cache_uuid);
    process->shared_cache = g_hash_table_lookup(symbols->shared_caches, uuid);
  }
}

static const TlXctraceSymbolArchive *
get_archive(TlXctraceSymbols *symbols, const guint8 *uuid)
{
  guint32 number = tl_interner_add(&symbols->uuids, uuid, TL_XCTRACE_UUID_SIZE);

  if (number > symbols->archives->len)
    g_ptr_array_add(symbols->archives, tl_xctrace_symbol_archive_new(symbols->form->bundle, uuid));
  return g_ptr_array_index(symbols->archives, number - 1);
}

static bool
describe_in_images(TlXctraceSymbols *symbols, const TlXctraceImages *images, guint64 base,
                   TlFrame *frame)
{
  TlBuilder *builder = symbols->form->bundle->builder;
  /* Callers are return addresses, and the innermost is likewise one past the program counter. */
  guint64 address = frame->address - 1 - base;
  const TlXctraceImage *image = images ? tl_xctrace_images_find(images, address) : NULL;
  if (!image)
    return false;

  const char *slash = memrchr(image->path, '/', image->path_size);
  const char *module = slash ? slash + 1 : image->path;
  frame->module = tl_builder_string(builder, module, image->path + image->path_size - module);
  frame->name = tl_xctrace_function_name(
      builder, tl_xctrace_symbol_archive_find(get_archive(symbols, image->uuid), image, address));
  return true;
}

static TlFrame
describe(TlXctraceSymbols *symbols, Process *process, guint64 address)
{
  TlFrame frame = {.address = address};

  if (!process->list)
    load_process(symbols, process);
  if (!tl_xctrace_symbol_list_describe(process->list, &frame) &&
      !describe_in_images(symbols, process->images, 0, &frame) &&
      !describe_in_images(symbols, process->shared_cache, process->images->cache_base, &frame))
    describe_in_images(symbols, symbols->kernel, 0, &frame);
  return frame;
}

TlFrameId
tl_xctrace_symbols_frame(TlXctraceSymbols *symbols, gint64 pid, guint64 address)
{
  Process *process = get_process(symbols, pid);
  guint32 *known = tl_map_slot(&process->frames, address);

  if (!*known) {
    TlFrame frame = describe(symbols, process, address);
    *known = tl_builder_frame(symbols->form->bundle->builder, &frame);
  }
  return *known;
}
