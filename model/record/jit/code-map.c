#include "record/jit/code-map.h"

#include "record/jit/code-range.h"
#include "symbols/range-map.h"

/* Inlined calls that wait for a parent which may never come. */
#define MAX_ORPHANS 65536

typedef struct {
  TlCodeMap *map;
  /* The first load, which names all its regions. */
  TlCodeRange *first;
  GQueue regions;
} Method;

typedef struct {
  Method *method;
  GList link;
  guint64 address;
  guint64 size;
  TlCodeRange *code;
  /* From the id of the method, and of each call inlined in it, to an array of the TlCodeRange that
   * is directly inlined in that. NULL if there is none. */
  GHashTable *calls;
  /* The TlCodeRange that has replaced parts of it, or NULL. */
  TlRangeMap *updates;
} Region;

struct TlCodeMap {
  TlRangeMap *regions;
  /* From an id to the latest Method that has it. */
  GHashTable *methods;
  /* Like a region's calls. */
  GHashTable *orphans;
  guint n_orphans;
  TlSourceFrame frames[TL_MAX_SOURCE_FRAMES];
};

static Method *
find_method(TlCodeMap *map, guint32 id)
{
  return g_hash_table_lookup(map->methods, GUINT_TO_POINTER(id));
}

/* A method ends with its last region. */
static void
region_clear(gpointer data)
{
  Region *region = data;
  Method *method = region->method;

  g_clear_pointer(&region->calls, g_hash_table_unref);
  g_clear_pointer(&region->updates, tl_range_map_free);
  tl_code_range_release(region->code);
  g_queue_unlink(&method->regions, &region->link);
  if (method->regions.length)
    return;
  if (find_method(method->map, method->first->id) == method)
    g_hash_table_remove(method->map->methods, GUINT_TO_POINTER(method->first->id));
  tl_code_range_release(method->first);
  g_free(method);
}

static GHashTable *
calls_new(void)
{
  return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *
find_calls(GHashTable *calls, guint32 id)
{
  return calls ? g_hash_table_lookup(calls, GUINT_TO_POINTER(id)) : NULL;
}

static GPtrArray *
get_calls(GHashTable *calls, guint32 id)
{
  if (!find_calls(calls, id))
    g_hash_table_insert(calls, GUINT_TO_POINTER(id),
                        g_ptr_array_new_with_free_func(tl_code_range_release));
  return find_calls(calls, id);
}

TlCodeMap *
tl_code_map_new(void)
{
  TlCodeMap *map = g_new0(TlCodeMap, 1);

  map->regions = tl_range_map_new(region_clear);
  map->methods = g_hash_table_new(NULL, NULL);
  map->orphans = calls_new();
  return map;
}

void
tl_code_map_free(TlCodeMap *map)
{
  tl_range_map_free(map->regions);
  g_hash_table_unref(map->methods);
  g_hash_table_unref(map->orphans);
  g_free(map);
}

static void
add_call(Region *region, guint32 parent_id, TlCodeRange *call)
{
  if (!region->calls)
    region->calls = calls_new();
  g_ptr_array_add(get_calls(region->calls, parent_id), g_rc_box_acquire(call));
  get_calls(region->calls, call->id);
}

/* Gives the region the calls that came before @parent, and in turn those that came before them. */
static void
adopt_orphans(TlCodeMap *map, Region *region, TlCodeRange *parent)
{
  g_auto(GQueue) parents = G_QUEUE_INIT;

  for (; parent; parent = g_queue_pop_head(&parents)) {
    GPtrArray *orphans = find_calls(map->orphans, parent->id);

    for (guint i = orphans ? orphans->len : 0; i-- > 0;) {
      TlCodeRange *orphan = orphans->pdata[i];

      if (orphan->address - region->address < region->size) {
        add_call(region, parent->id, orphan);
        g_queue_push_tail(&parents, orphan);
        g_ptr_array_remove_index_fast(orphans, i);
      }
    }
  }
}

/* Runtimes that share a process number their methods alike, so another name is another method. */
static Method *
get_method(TlCodeMap *map, TlCodeRange *code)
{
  Method *method = find_method(map, code->id);

  if (method && (!code->name || code->name == method->first->name))
    return method;
  if (!code->name)
    return NULL;

  method = g_new(Method, 1);
  *method = (Method){map, g_rc_box_acquire(code)};
  if (code->id)
    g_hash_table_insert(map->methods, GUINT_TO_POINTER(code->id), method);
  return method;
}

static Region *
add_region(TlCodeMap *map, Method *method, TlCodeRange *code, const TlCodeEvent *event)
{
  Region *region = g_rc_box_new(Region);
  guint64 end = event->address + event->size;

  *region = (Region){method, {region}, event->address, event->size, g_rc_box_acquire(code)};
  g_queue_push_tail_link(&method->regions, &region->link);
  for (Region *old; event->change != TL_CODE_LABEL &&
                    (old = tl_range_map_find_overlap(map->regions, event->address, end));)
    tl_range_map_erase(map->regions, old->address, old->address + old->size);
  tl_range_map_set(map->regions, event->address, end, region);
  return region;
}

static bool
load(TlCodeMap *map, const TlCodeEvent *event)
{
  g_autoptr(TlCodeRange) code = tl_code_range_new(event);
  Method *method = get_method(map, code);

  if (method)
    adopt_orphans(map, add_region(map, method, code, event), code);
  return method != NULL;
}

static bool
add_inline(TlCodeMap *map, const TlCodeEvent *event)
{
  if (!event->name || !event->parent_id || event->parent_id == event->id)
    return false;

  g_autoptr(TlCodeRange) call = tl_code_range_new(event);
  Region *region = tl_range_map_find(map->regions, event->address);
  if (region &&
      (region->code->id == event->parent_id || find_calls(region->calls, event->parent_id))) {
    add_call(region, event->parent_id, call);
    adopt_orphans(map, region, call);
    return true;
  }

  if (++map->n_orphans % MAX_ORPHANS == 0)
    g_hash_table_remove_all(map->orphans);
  g_ptr_array_add(get_calls(map->orphans, event->parent_id), g_steal_pointer(&call));
  return true;
}

static void
drop_overlapping(gpointer id, gpointer data, gpointer event_data)
{
  GPtrArray *calls = data;
  const TlCodeEvent *event = event_data;

  for (guint i = calls->len; i-- > 0;) {
    const TlCodeRange *call = calls->pdata[i];

    if (call->address < event->address + event->size && event->address < call->address + call->size)
      g_ptr_array_remove_index(calls, i);
  }
}

static bool
update(TlCodeMap *map, const TlCodeEvent *event)
{
  Region *region = tl_range_map_find(map->regions, event->address);

  if (!region || region->code->id != event->id)
    return false;
  if (region->calls)
    g_hash_table_foreach(region->calls, drop_overlapping, (gpointer)event);
  if (!region->updates)
    region->updates = tl_range_map_new(tl_code_range_clear);
  tl_range_map_set(region->updates, event->address, event->address + event->size,
                   tl_code_range_new(event));
  return true;
}

/* The method may have been overwritten already. */
static void
unload(TlCodeMap *map, guint32 id)
{
  for (Method *method; (method = find_method(map, id));)
    tl_range_map_remove(map->regions, ((Region *)g_queue_peek_head(&method->regions))->address);
}

static bool
move(TlCodeMap *map, const TlCodeEvent *event)
{
  Region *old = tl_range_map_find(map->regions, event->old_address);

  if (!old)
    return false;

  const Region *region = add_region(map, old->method, old->code, event);
  if (tl_range_map_find(map->regions, event->old_address) != region)
    tl_range_map_remove(map->regions, event->old_address);
  return true;
}

bool
tl_code_map_apply(TlCodeMap *map, const TlCodeEvent *event)
{
  bool has_range = event->address && event->address + event->size > event->address;

  switch (event->change) {
  case TL_CODE_LOAD:
  case TL_CODE_LABEL:
    return has_range && load(map, event);
  case TL_CODE_INLINE:
    return has_range && add_inline(map, event);
  case TL_CODE_UPDATE:
    return has_range && update(map, event);
  case TL_CODE_MOVE:
    return has_range && move(map, event);
  case TL_CODE_UNLOAD:
    unload(map, event->id);
    return true;
  default:
    return true;
  }
}

static const TlCodeRange *
find_call(const Region *region, guint32 parent_id, guint64 address)
{
  const GPtrArray *calls = find_calls(region->calls, parent_id);

  for (guint i = calls ? calls->len : 0; i-- > 0;) {
    const TlCodeRange *call = calls->pdata[i];

    if (address - call->address < call->size)
      return call;
  }
  return NULL;
}

TlSourceFrames
tl_code_map_resolve(TlCodeMap *map, guint64 address, const char **module)
{
  const Region *region = tl_range_map_find(map->regions, address);
  guint count = 0;

  if (!region)
    return (TlSourceFrames){0};

  const TlCodeRange *first = region->method->first;
  const TlCodeRange *newer = region->updates ? tl_range_map_find(region->updates, address) : NULL;
  map->frames[count++] = newer
                             ? tl_code_range_frame(first, newer, address - newer->address)
                             : tl_code_range_frame(first, region->code, address - region->address);
  for (const TlCodeRange *call = first;
       count < TL_MAX_SOURCE_FRAMES && (call = find_call(region, call->id, address));)
    map->frames[count++] = tl_code_range_frame(call, call, address - call->address);
  *module = first->module;
  return (TlSourceFrames){map->frames, count};
}
