#include "analysis/inspect/source-code.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#define TAB_WIDTH 4
#define MAX_LINE_SIZE 1000

/* Reads no more than the file's stated size, which is 0 for the files of /proc that would block. */
static GBytes *
read_regular_file(const char *path, GError **error)
{
  struct stat status;

  if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("The source file is not on this computer"));
    return NULL;
  }
  if (status.st_size > (off_t)TL_MAX_SOURCE_SIZE) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_LIMIT, _("The source file is too large to show"));
    return NULL;
  }

  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
  g_autofree char *text = g_malloc(status.st_size + 1);
  gsize size;
  if (!stream ||
      !g_input_stream_read_all(G_INPUT_STREAM(stream), text, status.st_size, &size, NULL, error))
    return NULL;
  if (memchr(text, '\0', size)) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_UNSUPPORTED, _("The source file is not text"));
    return NULL;
  }
  return g_bytes_new_take(g_steal_pointer(&text), size);
}

static void
add_line(TlResult *lines, guint64 number, const char *start, const char *end)
{
  g_autoptr(GString) line = g_string_new(NULL);

  for (; start < end && line->len < MAX_LINE_SIZE; start++) {
    if (*start == '\t')
      g_string_append_printf(line, "%*s", (int)(TAB_WIDTH - line->len % TAB_WIDTH), "");
    else if (*start != '\r')
      g_string_append_c(line, *start);
  }

  g_autofree char *text = g_utf8_make_valid(line->str, -1);
  tl_result_add(lines, (TlValue[]){tl_value_integer((gint64)number), tl_value_text(text)});
}

TlRowSource *
tl_read_source_code(const char *file, guint32 line, guint32 *row, GError **error)
{
  g_autofree char *path =
      g_str_has_prefix(file, "file:") ? g_filename_from_uri(file, NULL, NULL) : g_strdup(file);
  g_autoptr(GBytes) bytes = read_regular_file(path, error);
  if (!bytes)
    return NULL;

  g_autofree char *name = g_filename_display_basename(path);
  g_autoptr(TlResult) lines = tl_result_new((const char *[]){_("Line"), name, NULL});
  const char *start = g_bytes_get_data(bytes, NULL);
  gsize size = g_bytes_get_size(bytes);
  guint64 first = line > TL_SOURCE_CONTEXT ? line - TL_SOURCE_CONTEXT : 1;

  for (gsize at = 0, number = 1; at < size && number <= (gsize)line + TL_SOURCE_CONTEXT; number++) {
    const char *newline = memchr(start + at, '\n', size - at);
    const char *end = newline ? newline : start + size;

    if (number >= first)
      add_line(lines, number, start + at, end);
    at = end - start + 1;
  }
  *row = MAX(line, 1) - first;
  if (*row >= lines->n_rows) {
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("The source file has no line %u"),
                MAX(line, 1));
    return NULL;
  }
  return tl_rows_of_result(g_steal_pointer(&lines), (TlShownAs[]){TL_AS_NUMBER, TL_AS_TEXT}, 0);
}
