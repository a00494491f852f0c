#include "inputs.h"

/* Several times the loader's buffers. */
#define MANY 20000

static const struct {
  const char *name;
  int filter;
} compressions[] = {
    {"gzip", ARCHIVE_FILTER_GZIP},
    {"zstd", ARCHIVE_FILTER_ZSTD},
    {"xz", ARCHIVE_FILTER_XZ},
    {"bzip2", ARCHIVE_FILTER_BZIP2},
};

static void
assert_whole(GBytes *bytes, guint n_slices)
{
  g_autoptr(TlTrace) trace = load_bytes(bytes);

  g_assert_cmpuint(count_slices(trace), ==, n_slices);
  g_assert_cmpuint(trace->n_problems, ==, 0);
}

static GBytes *
compress_part(GBytes *bytes, gsize start, gsize end, int filter)
{
  g_autoptr(GBytes) part = g_bytes_new_from_bytes(bytes, start, end - start);
  return compress_bytes(part, filter);
}

static void
test_several_members(gconstpointer filter)
{
  g_autoptr(GBytes) json = slices_json(MANY);
  gsize size = g_bytes_get_size(json);
  gsize split = g_test_rand_int_range(1, size);
  g_autoptr(GBytes) first = compress_part(json, 0, split, GPOINTER_TO_INT(filter));
  g_autoptr(GBytes) second = compress_part(json, split, size, GPOINTER_TO_INT(filter));
  g_autoptr(GBytes) both = join_bytes(first, second);

  assert_whole(both, MANY);
}

static void
test_every_cut(gconstpointer filter)
{
  g_autoptr(GBytes) json = slices_json(12);
  g_autoptr(GBytes) packed = compress_bytes(json, GPOINTER_TO_INT(filter));

  for (gsize size = 0; size < g_bytes_get_size(packed); size++) {
    g_autoptr(TlTrace) trace = load_cut(packed, size);

    if (trace) {
      g_assert_cmpuint(count_slices(trace), <=, 12);
      g_assert_cmpuint(count_problems(trace, "damaged_file"), ==, 1);
    }
  }
}

static void
test_cut_keeps_the_start(gconstpointer filter)
{
  g_autoptr(GBytes) json = slices_json(MANY);
  g_autoptr(GBytes) packed = compress_bytes(json, GPOINTER_TO_INT(filter));
  g_autoptr(TlTrace) trace = load_cut(packed, g_bytes_get_size(packed) * 3 / 4);

  g_assert_nonnull(trace);
  g_assert_cmpuint(count_slices(trace), >, MANY / 2);
  test_assert_rows(trace,
                   "select count from problem where kind = 'damaged_file' and message like "
                   "'%data is cut short at byte %'",
                   "1");
}

/* The last byte is in the trailer, after all of the data. */
static void
test_cut_in_the_trailer(gconstpointer filter)
{
  g_autoptr(GBytes) json = slices_json(MANY);
  g_autoptr(GBytes) packed = compress_bytes(json, GPOINTER_TO_INT(filter));
  g_autoptr(TlTrace) trace = load_cut(packed, g_bytes_get_size(packed) - 1);

  g_assert_cmpuint(count_slices(trace), ==, MANY);
  g_assert_cmpuint(count_problems(trace, "damaged_file"), ==, 1);
}

static void
test_empty(gconstpointer filter)
{
  g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
  g_autoptr(GBytes) packed = compress_bytes(nothing, GPOINTER_TO_INT(filter));

  test_assert_refused(write_bytes("packed", packed), "packed: not a trace: it is empty$");
}

static void
test_gzip_with_a_wrong_checksum(void)
{
  g_autoptr(GBytes) json = slices_json(5);
  g_autoptr(GByteArray) packed = g_bytes_unref_to_array(compress_bytes(json, ARCHIVE_FILTER_GZIP));

  packed->data[packed->len - 6] ^= 1;
  g_autoptr(TlTrace) trace = test_load_bytes(packed->data, packed->len);
  g_assert_cmpuint(count_slices(trace), ==, 5);
  test_assert_rows(trace, "select message like '%incorrect data check%' from problem", "1");
}

static void
test_gzip_padded_with_zeros(void)
{
  static const char zeros[512];
  g_autoptr(GBytes) json = slices_json(5);
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);
  g_autoptr(GBytes) padding = g_bytes_new_static(zeros, sizeof zeros);
  g_autoptr(GBytes) padded = join_bytes(packed, padding);

  assert_whole(padded, 5);
}

static void
test_cut_before_anything_whole(void)
{
  test_assert_refused(test_write_file("stub", "\x1f\x8b\x08", 3),
                      "stub: the gzip data is cut short at byte 3");
}

static void
test_nesting(void)
{
  g_autoptr(GBytes) bytes = slices_json(100);

  for (guint layer = 0; layer < 9; layer++) {
    g_autoptr(GBytes) inner = g_steal_pointer(&bytes);

    assert_whole(inner, 100);
    bytes = compress_bytes(inner, compressions[layer % G_N_ELEMENTS(compressions)].filter);
  }
  test_assert_refused(write_bytes("deep", bytes), "packed more than 8 times");
}

static void
test_limit_on_expansion(void)
{
  g_autoptr(GBytes) start = g_bytes_new_static("[{\"ph\":\"i\",\"ts\":1},", 19);
  g_autoptr(GBytes) spaces = g_bytes_new_take(g_strnfill(1 << 24, ' '), 1 << 24);
  g_autoptr(GBytes) frame = compress_bytes(spaces, ARCHIVE_FILTER_ZSTD);
  g_autoptr(GBytes) bytes = compress_bytes(start, ARCHIVE_FILTER_ZSTD);

  for (guint i = 0; i < 64; i++) {
    g_autoptr(GBytes) shorter = g_steal_pointer(&bytes);
    bytes = join_bytes(shorter, frame);
  }
  test_assert_refused(write_bytes("spaces", bytes), "more than 500 times its size");
}

static GBytes *
with_mark(GBytes *text, const char *encoding)
{
  g_autoptr(GBytes) mark = g_bytes_new_static("\xef\xbb\xbf", 3);
  g_autoptr(GBytes) marked = join_bytes(mark, text);
  gsize size;
  char *encoded = g_convert(g_bytes_get_data(marked, NULL), g_bytes_get_size(marked), encoding,
                            "UTF-8", NULL, &size, NULL);

  return g_bytes_new_take(encoded, size);
}

static void
test_byte_order_mark(gconstpointer encoding)
{
  g_autoptr(GBytes) json = slices_json(MANY);
  g_autoptr(GBytes) text = with_mark(json, encoding);
  g_autoptr(GBytes) packed = compress_bytes(text, ARCHIVE_FILTER_GZIP);

  assert_whole(text, MANY);
  assert_whole(packed, MANY);
}

static void
test_utf16_surrogates(void)
{
  /* Long enough for pairs to lie across the edges of buffers. */
  g_autoptr(GString) json = g_string_new("[{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"name\":\"#");

  for (guint i = 0; i < 50000; i++)
    g_string_append(json, "😀.");
  g_string_append(json, "\"}]");

  g_autoptr(GBytes) plain = g_bytes_new(json->str, json->len);
  g_autoptr(GByteArray) text = g_bytes_unref_to_array(with_mark(plain, "UTF-16LE"));
  guint8 *hash_sign = memchr(text->data, '#', text->len);
  hash_sign[1] = 0xd8;

  g_autoptr(TlTrace) trace = test_load_bytes(text->data, text->len);
  test_assert_rows(trace, "select length(name), replace(name, '😀.', '') from slice",
                   "100001|\xef\xbf\xbd");
}

static void
test_utf16_cut_in_a_character(void)
{
  g_autoptr(GBytes) json = slices_json(5);
  g_autoptr(GBytes) text = with_mark(json, "UTF-16BE");
  g_autoptr(TlTrace) trace = load_cut(text, g_bytes_get_size(text) - 11);

  g_assert_cmpuint(count_slices(trace), ==, 4);
  g_assert_cmpuint(count_problems(trace, "damaged_file"), ==, 1);
}

static void
add_for_each_compression(const char *name, GTestDataFunc test)
{
  for (gsize i = 0; i < G_N_ELEMENTS(compressions); i++) {
    g_autofree char *path = g_strdup_printf("/load/%s/%s", compressions[i].name, name);
    g_test_add_data_func(path, GINT_TO_POINTER(compressions[i].filter), test);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  add_for_each_compression("several-members", test_several_members);
  add_for_each_compression("every-cut", test_every_cut);
  add_for_each_compression("cut-keeps-the-start", test_cut_keeps_the_start);
  add_for_each_compression("empty", test_empty);
  g_test_add_data_func("/load/gzip/cut-in-the-trailer", GINT_TO_POINTER(ARCHIVE_FILTER_GZIP),
                       test_cut_in_the_trailer);
  g_test_add_data_func("/load/xz/cut-in-the-trailer", GINT_TO_POINTER(ARCHIVE_FILTER_XZ),
                       test_cut_in_the_trailer);
  g_test_add_data_func("/load/bzip2/cut-in-the-trailer", GINT_TO_POINTER(ARCHIVE_FILTER_BZIP2),
                       test_cut_in_the_trailer);
  g_test_add_func("/load/gzip/wrong-checksum", test_gzip_with_a_wrong_checksum);
  g_test_add_func("/load/gzip/padded-with-zeros", test_gzip_padded_with_zeros);
  g_test_add_func("/load/gzip/cut-before-anything-whole", test_cut_before_anything_whole);
  g_test_add_func("/load/limits/nesting", test_nesting);
  g_test_add_func("/load/limits/expansion", test_limit_on_expansion);
  g_test_add_data_func("/load/text/utf8", "UTF-8", test_byte_order_mark);
  g_test_add_data_func("/load/text/utf16-le", "UTF-16LE", test_byte_order_mark);
  g_test_add_data_func("/load/text/utf16-be", "UTF-16BE", test_byte_order_mark);
  g_test_add_func("/load/text/utf16-surrogates", test_utf16_surrogates);
  g_test_add_func("/load/text/utf16-cut-in-a-character", test_utf16_cut_in_a_character);
  return g_test_run();
}
