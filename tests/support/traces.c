#include "traces.h"

#include "load/load.h"
#include "sql/database.h"

#include <glib/gstdio.h>
#include <locale.h>

void
test_init(int *argc, char ***argv)
{
  setlocale(LC_CTYPE, "C.UTF-8");
  g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

const char *
test_path(const char *relative_path)
{
  /* GTest makes the user's folders afresh for each test, and removes them afterwards. */
  g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "files", NULL);
  g_autofree char *path = g_build_filename(folder, relative_path, NULL);

  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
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
