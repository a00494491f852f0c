/* Data that unpacks very fast is kept from the importers until it is known to be within the limit.
 */
#include "base/error.h"
#include "inputs.h"
#include "load/content.h"

#define MIB ((gsize)1 << 20)
#define LINE "a;b;c;d;e;f;g 1\n"
#define LINE_SIZE (sizeof LINE - 1)

static GBytes *
compress_lines(guint n_mebibytes)
{
  g_autoptr(GString) text = g_string_new(NULL);
  GString *file = g_string_new(NULL);

  while (text->len < MIB)
    g_string_append(text, LINE);

  g_autoptr(GBytes) plain = g_bytes_new_static(text->str, text->len);
  g_autoptr(GBytes) frame = compress_bytes(plain, ARCHIVE_FILTER_ZSTD);
  for (guint i = 0; i < n_mebibytes; i++)
    g_string_append_len(file, g_bytes_get_data(frame, NULL), (gssize)g_bytes_get_size(frame));
  return g_string_free_to_bytes(file);
}

/* Returns how many bytes an importer would be given. */
static gsize
unpack(GBytes *file, bool *damaged, GError **error)
{
  g_autoptr(TlMonitor) monitor = tl_monitor_new(&(TlLoadOptions){0}, NULL);
  g_autoptr(GInputStream) source = g_memory_input_stream_new_from_bytes(file);
  g_autoptr(TlContent) content = tl_content_open(source, 0, monitor, NULL);
  char lines[1000 * LINE_SIZE];
  gsize total = 0;

  for (gssize size;
       (size = g_input_stream_read(content->stream, lines, sizeof lines, NULL, error)) > 0;
       total += size)
    g_assert_cmpmem(lines + size - LINE_SIZE, LINE_SIZE, LINE, LINE_SIZE);
  *damaged = tl_content_get_damage(content) != NULL;
  return total;
}

static void
test_bomb(void)
{
  g_autoptr(GBytes) file = compress_lines(300);
  g_autoptr(GError) error = NULL;
  bool damaged;

  g_assert_cmpuint(unpack(file, &damaged, &error), <, 10 * MIB);
  g_assert_error(error, TL_ERROR, TL_ERROR_LIMIT);
}

static void
test_repetitive_profile(void)
{
  g_autoptr(GBytes) file = compress_lines(30);
  g_autoptr(GError) error = NULL;
  bool damaged;

  g_assert_cmpuint(unpack(file, &damaged, &error), ==, 30 * MIB);
  g_assert_no_error(error);
  g_assert_false(damaged);
}

static void
test_cut(void)
{
  g_autoptr(GBytes) whole = compress_lines(30);
  g_autoptr(GBytes) file = g_bytes_new_from_bytes(whole, 0, g_bytes_get_size(whole) / 30 * 20 + 5);
  g_autoptr(GError) error = NULL;
  bool damaged;

  g_assert_cmpuint(unpack(file, &damaged, &error), ==, 20 * MIB);
  g_assert_no_error(error);
  g_assert_true(damaged);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/load/hold-back/bomb", test_bomb);
  g_test_add_func("/load/hold-back/repetitive-profile", test_repetitive_profile);
  g_test_add_func("/load/hold-back/cut", test_cut);
  return g_test_run();
}
