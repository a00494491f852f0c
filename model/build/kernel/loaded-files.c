#include "build/kernel/loaded-files.h"

#include "symbols/range-map.h"

typedef enum {
  CHANGE_LOAD,
  CHANGE_BUILD_ID,
  CHANGE_DEBUG_LINK,
  CHANGE_CLOSE,
  /* From here on, they end a group of loads. */
  CHANGE_UNLOAD,
  CHANGE_DUMP_START,
  CHANGE_DUMP_END,
} ChangeKind;

static const struct {
  const char *suffix;
  ChangeKind kind;
} change_names[] = {
    {":bin_info", CHANGE_LOAD}, {":soinfo", CHANGE_LOAD},
    {":load", CHANGE_LOAD},     {":dlopen", CHANGE_LOAD},
    {":dlmopen", CHANGE_LOAD},  {":build_id", CHANGE_BUILD_ID},
    {":dlclose", CHANGE_CLOSE}, {":debug_link", CHANGE_DEBUG_LINK},
    {":unload", CHANGE_UNLOAD}, {":start", CHANGE_DUMP_START},
    {":end", CHANGE_DUMP_END},
};

typedef struct {
  gint64 ts;
  ChangeKind kind;
  /* With what the record says. It is from g_rc_box_new(). */
  TlLoadedFile *file;
} Change;

struct TlLoadedFiles {
  GArray *changes;
  guint n_dumps;
  bool is_prepared;

  /* The first change that lies ahead. */
  guint next;
  TlRangeMap *current;
  /* Code runs before the record of its file: a constructor does, and any thread while the state is
   * being dumped. So these are the loads from @next up to @coming_end. */
  TlRangeMap *coming;
  guint coming_end;
};

static void
clear_change(gpointer change)
{
  g_rc_box_release(((Change *)change)->file);
}

TlLoadedFiles *
tl_loaded_files_new(void)
{
  TlLoadedFiles *files = g_new(TlLoadedFiles, 1);

  *files = (TlLoadedFiles){.changes = g_array_new(FALSE, FALSE, sizeof(Change)),
                           .current = tl_range_map_new(NULL),
                           .coming = tl_range_map_new(NULL)};
  g_array_set_clear_func(files->changes, clear_change);
  return files;
}

void
tl_loaded_files_free(TlLoadedFiles *files)
{
  tl_range_map_free(files->coming);
  tl_range_map_free(files->current);
  g_array_unref(files->changes);
  g_free(files);
}

static void
read_text(TlLoadedFile *file, const TlArg *arg)
{
  if (g_str_equal(arg->key, "path") || g_str_equal(arg->key, "sopath"))
    file->path = arg->string;
  else if (g_str_equal(arg->key, "filename"))
    file->link.name = arg->string;
}

static void
read_integer(TlLoadedFile *file, const TlArg *arg)
{
  if (g_str_equal(arg->key, "baddr"))
    file->start = file->bias = arg->integer;
  else if (g_str_equal(arg->key, "memsz"))
    file->size = arg->integer;
  else if (g_str_equal(arg->key, "crc"))
    file->link.checksum = arg->integer;
  else if (g_str_equal(arg->key, "is_pic") && !arg->integer)
    file->bias = 0;
  else if (g_str_has_prefix(arg->key, "build_id[") && file->build_id.size < TL_MAX_BUILD_ID_SIZE)
    file->build_id.bytes[file->build_id.size++] = arg->integer;
}

static TlLoadedFile *
read_file(const TlArg *args, gsize n_args)
{
  TlLoadedFile *file = g_rc_box_new0(TlLoadedFile);

  file->path = "";
  for (gsize i = 0; i < n_args; i++) {
    if (args[i].type == TL_ARG_STRING)
      read_text(file, &args[i]);
    else if (args[i].type == TL_ARG_INT || args[i].type == TL_ARG_HEX)
      read_integer(file, &args[i]);
  }
  return file;
}

void
tl_loaded_files_add_record(TlLoadedFiles *files, gint64 ts, const char *name, const TlArg *args,
                           gsize n_args)
{
  for (gsize i = 0; i < G_N_ELEMENTS(change_names); i++) {
    if (g_str_has_suffix(name, change_names[i].suffix)) {
      Change change = {ts, change_names[i].kind, read_file(args, n_args)};

      g_array_append_val(files->changes, change);
      files->n_dumps += change.kind == CHANGE_DUMP_START;
    }
  }
}

guint
tl_loaded_files_count_dumps(const TlLoadedFiles *files)
{
  return files->n_dumps;
}

static int
compare_times(gconstpointer first, gconstpointer second)
{
  const Change *a = first;
  const Change *b = second;

  return (a->ts > b->ts) - (a->ts < b->ts);
}

static void
load(TlRangeMap *map, TlLoadedFile *file)
{
  tl_range_map_set(map, file->start, file->start + file->size, g_rc_box_acquire(file));
}

/* Sorts the changes, and gives each file the identity that follows in records of their own. */
static void
prepare(TlLoadedFiles *files)
{
  g_autoptr(TlRangeMap) latest = tl_range_map_new(NULL);

  g_array_sort(files->changes, compare_times);
  for (guint i = 0; i < files->changes->len; i++) {
    const Change *change = &g_array_index(files->changes, Change, i);
    TlLoadedFile *file = tl_range_map_find(latest, change->file->start);

    if (change->kind == CHANGE_LOAD)
      load(latest, change->file);
    else if (file && file->start == change->file->start && change->kind == CHANGE_BUILD_ID)
      file->build_id = change->file->build_id;
    else if (file && file->start == change->file->start && change->kind == CHANGE_DEBUG_LINK)
      file->link = change->file->link;
  }
  files->is_prepared = true;
}

static void
apply(TlLoadedFiles *files, const Change *change)
{
  TlLoadedFile *file = tl_range_map_find(files->current, change->file->start);

  if (change->kind == CHANGE_LOAD)
    load(files->current, change->file);
  else if (change->kind == CHANGE_CLOSE && file)
    file->is_closed = true;
  else if (change->kind == CHANGE_UNLOAD)
    tl_range_map_remove(files->current, change->file->start);
  else if (change->kind == CHANGE_DUMP_START)
    tl_range_map_erase(files->current, 0, G_MAXUINT64);
}

/* The first load of an address wins. A dump that has yet to start belongs to the group only if
 * nothing is known so far: otherwise it may be of the program that an exec brings. */
static void
look_ahead(TlLoadedFiles *files)
{
  guint first = files->next;

  if (first == 0 && files->changes->len &&
      g_array_index(files->changes, Change, 0).kind == CHANGE_DUMP_START)
    first++;
  for (files->coming_end = first; files->coming_end < files->changes->len; files->coming_end++)
    if (g_array_index(files->changes, Change, files->coming_end).kind >= CHANGE_CLOSE)
      break;

  tl_range_map_erase(files->coming, 0, G_MAXUINT64);
  for (guint i = files->coming_end; i-- > first;)
    if (g_array_index(files->changes, Change, i).kind == CHANGE_LOAD)
      load(files->coming, g_array_index(files->changes, Change, i).file);
}

gint64
tl_loaded_files_advance(TlLoadedFiles *files, gint64 ts)
{
  if (!files->is_prepared)
    prepare(files);
  for (; files->next < files->changes->len; files->next++) {
    const Change *change = &g_array_index(files->changes, Change, files->next);

    if (change->ts > ts)
      return change->ts;
    apply(files, change);
  }
  return G_MAXINT64;
}

const TlLoadedFile *
tl_loaded_files_find(TlLoadedFiles *files, guint64 address)
{
  const TlLoadedFile *file = tl_range_map_find(files->current, address);

  if (file && !file->is_closed)
    return file;
  if (files->next >= files->coming_end)
    look_ahead(files);

  const TlLoadedFile *coming = tl_range_map_find(files->coming, address);
  if (!file || !coming)
    return file ? file : coming;
  return file->start == coming->start && tl_build_id_equal(&file->build_id, &coming->build_id)
             ? file
             : NULL;
}
