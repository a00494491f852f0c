#include "formats/instruments/bundle.h"

#include "base/error.h"
#include "formats/instruments/store-rows.h"

#include <glib/gi18n-lib.h>

static const char *const loaded_tables[] = {"time-profile", "os-signpost", NULL};
/* What a user may miss, and can get by way of an export. */
static const char *const exportable_tables[] = {
    "thread-state", "cpu-profile", "counters-profile", "potential-hangs",
    "syscall",      "fs-syscall",  "virtual-memory",   NULL,
};

/* The form.template of the bundle whose recordings @file is part of, or NULL. */
static const TlFile *
find_form(const TlFolder *folder, const TlFile *file)
{
  for (const char *part = file->path; part < file->name; part = strchr(part, '/') + 1) {
    if (g_str_has_prefix(part, "corespace/") || g_str_has_prefix(part, "instrument_data/")) {
      g_autofree char *path =
          g_strdup_printf("%.*sform.template", (int)(part - file->path), file->path);
      const TlFile *form = tl_folder_find(folder, path);
      if (form)
        return form;
    }
  }
  return NULL;
}

/* The form.template of each bundle in the folder. */
static GPtrArray *
find_forms(const TlFolder *folder)
{
  GPtrArray *forms = g_ptr_array_new();
  const TlFile *latest = NULL;

  for (gsize i = 0; i < folder->n_files; i++) {
    const TlFile *form = find_form(folder, folder->files[i]);

    if (form && form != latest) {
      g_ptr_array_add(forms, (gpointer)form);
      latest = form;
    }
  }
  return forms;
}

static bool
recognise(const TlFolder *folder)
{
  g_autoptr(GPtrArray) forms = find_forms(folder);
  return forms->len > 0;
}

/* The run that @file is part of, or 0. */
static guint
run_of(const TlXctraceBundle *bundle, const TlFile *file)
{
  static const char prefix[] = "corespace/run";

  if (!g_str_has_prefix(file->path, bundle->root))
    return 0;

  const char *path = file->path + strlen(bundle->root);
  if (!g_str_has_prefix(path, prefix))
    return 0;

  char *end = NULL;
  guint64 number = g_ascii_strtoull(path + strlen(prefix), &end, 10);
  return *end == '/' && number <= G_MAXINT ? number : 0;
}

static int
compare_runs(gconstpointer a, gconstpointer b)
{
  return (int)*(const guint *)a - (int)*(const guint *)b;
}

static GArray *
list_runs(const TlXctraceBundle *bundle)
{
  GArray *runs = g_array_new(false, false, sizeof(guint));
  guint latest = 0;

  for (gsize i = 0; i < bundle->folder->n_files; i++) {
    guint run = run_of(bundle, bundle->folder->files[i]);

    if (run && run != latest) {
      g_array_append_val(runs, run);
      latest = run;
    }
  }
  g_array_sort(runs, compare_runs);
  return runs;
}

/* Sets the bundle's run, and returns the numbers of the others as text; or NULL if the user
 * wants one that does not exist. */
static char *
choose_run(TlXctraceBundle *bundle, guint wanted, GError **error)
{
  g_autoptr(GArray) runs = list_runs(bundle);
  g_autoptr(GString) others = g_string_new(NULL);
  bool found = runs->len == 0;

  bundle->run =
      wanted || runs->len == 0 ? MAX(wanted, 1) : g_array_index(runs, guint, runs->len - 1);
  for (guint i = 0; i < runs->len; i++) {
    guint run = g_array_index(runs, guint, i);

    if (run == bundle->run)
      found = true;
    else
      g_string_append_printf(others, "%s%u", others->len > 0 ? ", " : "", run);
  }
  if (found)
    return g_strdup(others->str);
  g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
              _("The bundle has no run %u; its runs are: %s"), wanted, others->str);
  return NULL;
}

/* Returns the stores of the run that are loaded. @missed is set to a table that is not. */
static GPtrArray *
find_stores(TlXctraceBundle *bundle, char **missed)
{
  GPtrArray *stores = g_ptr_array_new_with_free_func((GDestroyNotify)tl_xctrace_store_free);

  for (gsize i = 0; i < bundle->folder->n_files; i++) {
    const TlFile *file = bundle->folder->files[i];
    if (!g_str_equal(file->name, "schema.xml") || run_of(bundle, file) != bundle->run)
      continue;

    g_autoptr(TlXctraceStore) store = tl_xctrace_store_new(bundle, file);
    bool loaded = store && g_strv_contains(loaded_tables, store->name);
    if (!loaded && !(store && g_strv_contains(exportable_tables, store->name)))
      continue;

    tl_xctrace_store_read_descriptor(store, bundle);
    if (loaded) {
      g_ptr_array_add(stores, g_steal_pointer(&store));
    } else if (store->n_rows > 0 || g_str_equal(store->name, "thread-state")) {
      g_free(*missed);
      *missed = g_strdup_printf(TL_XCTRACE_EXPORT_COMMAND, bundle->run, store->name);
      tl_builder_problem(bundle->builder, "skipped_table", 1,
                         _("The table %s is not read from a bundle; export it with: %s"),
                         store->name, *missed);
    }
  }
  return stores;
}

static void
load_stores(TlXctraceBundle *bundle, const TlFile *form, const GPtrArray *stores)
{
  g_autoptr(TlXctraceRunValues) values = tl_xctrace_run_values_new(bundle, form);
  g_autoptr(TlXctraceTables) tables = tl_xctrace_tables_new(bundle->builder);
  guint64 n_rows = 0;

  for (guint i = 0; i < stores->len; i++)
    n_rows += tl_xctrace_store_load(g_ptr_array_index(stores, i), bundle, values, tables);
  tl_xctrace_tables_finish(tables);
  tl_xctrace_run_values_finish(values);
  if (n_rows == 0)
    tl_builder_problem(bundle->builder, "empty_tables", 1,
                       _("Run %u has no samples and no signposts."), bundle->run);
}

static void
load_run(TlXctraceBundle *bundle, const TlFile *form)
{
  g_autofree char *command = g_strdup_printf(TL_XCTRACE_EXPORT_COMMAND, bundle->run, "TABLE");
  g_autoptr(GPtrArray) stores = find_stores(bundle, &command);

  if (stores->len > 0)
    load_stores(bundle, form, stores);
  else if (!bundle->error)
    g_set_error(&bundle->error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("Run %u of this Instruments bundle has no time profile or signposts that can be "
                  "read; save a call tree with Edit > Deep Copy, or export a table with: %s"),
                bundle->run, command);
}

static bool
import(TlImport *import, const TlFolder *folder, GError **error)
{
  g_autoptr(GPtrArray) forms = find_forms(folder);
  const TlFile *form = g_ptr_array_index(forms, 0);
  g_autofree char *root = g_strndup(form->path, form->name - form->path);
  TlXctraceBundle bundle = {import->builder, folder, root};
  g_autofree char *other_runs = choose_run(&bundle, import->run, error);

  if (!other_runs)
    return false;
  tl_builder_set_format(import->builder, "Instruments bundle");
  load_run(&bundle, form);
  if (bundle.error) {
    g_propagate_error(error, bundle.error);
    return false;
  }

  if (*other_runs)
    tl_builder_problem(import->builder, "other_runs", 1,
                       _("Only run %u is loaded; choose another with --run: %s"), bundle.run,
                       other_runs);
  if (forms->len > 1)
    tl_builder_problem(import->builder, "other_bundles", forms->len - 1,
                       _("The folder holds several bundles, and only that of %s is loaded."),
                       form->path);
  return true;
}

const TlFormat tl_format_instruments_bundle = {
    .recognise_folder = recognise,
    .import_folder = import,
};
