#include "exporting.h"

#include <stdio.h>

const TlExportFormat *
find_format(const char *name)
{
  const TlExportFormat *format = tl_export_formats;

  while (!g_str_equal(format->name, name))
    format++;
  return format;
}

const char *
export_scope(const TlScope *scope, const char *format, TlExportChanges *changes)
{
  const char *path = test_path("exported");
  g_autoptr(GError) error = NULL;
  TlExportChanges unwanted;

  /* Replacing a file waits for the disk. */
  remove(path);

  g_autoptr(TlOutput) output = tl_output_new(path, NULL, &error);
  g_assert_no_error(error);
  tl_export(&(TlExportOptions){find_format(format), scope}, output, changes ? changes : &unwanted,
            NULL, &error);
  g_assert_no_error(error);
  return path;
}

const char *
export_whole(TlTrace *trace, const char *format, TlExportChanges *changes)
{
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);

  return export_scope(scope, format, changes);
}

char *
read_file(const char *path)
{
  char *text = NULL;

  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

void
assert_changes(const TlExportChanges *changes, const char *expected)
{
  g_autoptr(GArray) problems = tl_export_describe_changes(changes);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < problems->len; i++)
    g_string_append_printf(text, "%s%s %" G_GUINT64_FORMAT, i ? ", " : "",
                           g_array_index(problems, TlProblem, i).kind,
                           g_array_index(problems, TlProblem, i).count);
  g_assert_cmpstr(text->str, ==, expected);
}
