#include "traces.h"

#include "load/load.h"
#include "seeds.h"
#include "sql/database.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <stdio.h>

/* Not G_TEST_OPTION_ISOLATE_DIRS, which leaks in GLib 2.74 and so fails the sanitizers. */
static char *test_folder;

void
test_init(int *argc, char ***argv)
{
  setlocale(LC_CTYPE, "C.UTF-8");
  /* GTest draws its own seed from this one. */
  g_random_set_seed(1);
  g_test_init(argc, argv, NULL);
}

static int
remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
  return remove(path);
}

static void
remove_test_folder(gpointer data)
{
  nftw(test_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_clear_pointer(&test_folder, g_free);
}

const char *
test_path(const char *relative_path)
{
  if (!test_folder) {
    test_folder = g_dir_make_tmp("tracelane-test-XXXXXX", NULL);
    g_assert_nonnull(test_folder);
    g_test_queue_destroy(remove_test_folder, NULL);
  }

  g_autofree char *path = g_build_filename(test_folder, relative_path, NULL);
  return g_intern_string(path);
}

const char *
test_write_file(const char *relative_path, const void *bytes, gssize size)
{
  const char *path = test_path(relative_path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) error = NULL;

  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
  /* Some file systems write a replaced file to disk at once, which a new one is spared. */
  g_unlink(path);
  g_file_set_contents_full(path, size ? bytes : "", size, G_FILE_SET_CONTENTS_NONE, 0600, &error);
  g_assert_no_error(error);
  return path;
}

TlTrace *
test_load_path(const char *path)
{
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_load(&(TlLoadInput){path}, 1, NULL, NULL, &error);

  g_assert_no_error(error);
  test_keep_seed(path);
  return trace;
}

TlTrace *
test_load_bytes(const void *bytes, gssize size)
{
  return test_load_path(test_write_file("input", bytes, size));
}

void
test_assert_refused(const char *path, const char *pattern)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlTrace) trace = tl_load(&(TlLoadInput){path}, 1, NULL, NULL, &error);

  if (trace)
    g_error("%s was loaded, and not refused with /%s/", path, pattern);
  if (!g_regex_match_simple(pattern, error->message, 0, 0))
    g_error("\"%s\" does not match /%s/", error->message, pattern);
  test_keep_seed(path);
}

char *
test_result_text(const TlResult *result)
{
  GString *text = g_string_new(NULL);

  for (gsize row = 0; row < result->n_rows; row++) {
    for (guint column = 0; column < result->n_columns; column++) {
      if (row || column)
        g_string_append_c(text, column ? '|' : '\n');
      tl_value_append(text, tl_result_row(result, row)[column]);
    }
  }
  return g_string_free(text, FALSE);
}

char *
test_query(TlTrace *trace, const char *sql)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlDatabase) database = tl_database_new(trace, &error);
  g_assert_no_error(error);

  g_autoptr(TlResult) result = tl_database_run(database, sql, G_MAXSIZE, NULL, &error);
  if (!result)
    g_error("%s: %s", sql, error->message);
  return test_result_text(result);
}
