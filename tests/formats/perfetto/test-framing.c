/* Recognising, compression, and files that are cut or damaged. */
#include "load/load.h"
#include "protobuf.h"
#include "support/cuts.h"

#include <zlib.h>
#include <zstd.h>

#define NAMES "select group_concat(name) from (select name from slice order by ts)"

/* Each makes one row. */
static const char *const packets[] = {
    "{10:1 8:1 13:1 12{2{1:1 2:'a'}} 11{9:3 10:1 4{10:'x' 9:'[1]'} 4{10:'y' 8{2:'k' 3{5:1}}}}}",
    "{10:1 8:2 6{1{1:6 2:1} 1{1:64 2:1 3:1}} 60{1:1 4{1:10 2:11}} 11{9:1 11:1 47#1 23:'b'}}",
    "{10:1 8:3 58:64 11{23:'c' 22:'d' 6{2:98 6:1}}}",
    "{10:1 8:4 60{1:2 8{5:1}} 11{9:4 11:2 44=0.5}}",
    "{1{2{1:5 2:11 4{1:'a' 2:11 4:1 5:'b' 6:12}}}}",
    "{1{4{5:'a' 1[6] 2[1] 3[11] 4[120] 6[0]}}}",
    "{10:1 8:7 12{7{1:1 2:1} 6{1:1 3:1} 19{1:1 7:1} 17{1:1 2:'a'}} 66{2:10 3:11 4:1}}",
    "{8:8 2{1{1:10 3:'a'}} 9{1{1:10 3:2}}}",
};

#define ROWS                                                                                       \
  "select (select count(*) from slice) + (select count(*) from counter) + "                        \
  "(select count(*) from event) + (select count(*) from sample)"

static GByteArray *
encode_all(guint *ends)
{
  GByteArray *all = g_byte_array_new();

  for (gsize i = 0; i < G_N_ELEMENTS(packets); i++) {
    g_autoptr(GByteArray) packet = test_encode(packets[i]);
    ends[i] = g_byte_array_append(all, packet->data, packet->len)->len;
  }
  return all;
}

static TlTrace *
try_loading(const guint8 *bytes, gsize size)
{
  g_autoptr(GError) error = NULL;
  TlLoadInput input = {test_write_file("input", bytes, (gssize)size)};
  TlTrace *trace = tl_load(&input, 1, NULL, NULL, &error);

  g_assert_true(!trace != !error);
  return trace;
}

static void
check_cut(TlTrace *trace, gsize size, gconstpointer data)
{
  const guint *ends = data;
  guint n_whole = 0;

  while (ends[n_whole] <= size)
    n_whole++;
  g_assert_cmpint(trace != NULL, ==, n_whole > 0);
  if (!trace)
    return;

  g_autofree char *count = g_strdup_printf("%u", n_whole);
  test_assert_rows(trace, ROWS, count);
  test_assert_rows(trace, PROBLEMS, size == ends[n_whole - 1] ? "" : "truncated|1");
}

static void
test_cut_anywhere(void)
{
  guint ends[G_N_ELEMENTS(packets)];
  g_autoptr(GByteArray) all = encode_all(ends);

  test_cut_everywhere(
      &(TestCuts){all->data, all->len, .looks_whole = "", .check = check_cut, .data = ends});
}

static void
test_changed_bytes(void)
{
  guint ends[G_N_ELEMENTS(packets)];
  g_autoptr(GByteArray) all = encode_all(ends);

  for (guint round = 0; round < (g_test_thorough() ? 20000U : 600U); round++) {
    g_autofree guint8 *bytes = g_memdup2(all->data, all->len);

    for (guint i = 0; i <= round % 3; i++)
      bytes[g_test_rand_int_range(0, (gint32)all->len)] = g_test_rand_int();

    g_autoptr(TlTrace) trace = try_loading(bytes, all->len);
    if (trace)
      test_assert_rows(trace, "select count(*) from slice where dur < -1", "0");
  }
}

static void
append_text(GByteArray *bytes, const char *text)
{
  g_autoptr(GByteArray) encoded = test_encode(text);

  g_byte_array_append(bytes, encoded->data, encoded->len);
}

static void
test_damage(void)
{
  g_autoptr(GByteArray) bytes = test_encode("{10:1 13:1 8:1 11{9:3 23:'a'}} {8:2 11:'\x48'}");

  g_byte_array_append(bytes, (const guint8[40]){0}, 40);
  append_text(bytes, "{8:3 11{9:3 23:'b'}}");

  g_autoptr(TlTrace) stopped = test_load_bytes(bytes->data, bytes->len);
  test_assert_rows(stopped, NAMES, "a");
  test_assert_rows(
      stopped, "select message glob '*byte 16.' or message glob '*byte 23;*' from problem", "1\n1");

  append_text(bytes, "{36:'\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79'}"
                     "{8:4 11{9:3 23:'c'}} {10:1 8:5 13:2 11{9:3 23:'needs what was lost'}}");

  g_autoptr(TlTrace) resumed = test_load_bytes(bytes->data, bytes->len);
  test_assert_rows(resumed, NAMES, "a,c");
  test_assert_rows(resumed, PROBLEMS, "damaged|2\nmissing_state|1");
}

static void
append_compressed(GByteArray *trace, bool zstd, const char *text, gsize n_lost)
{
  g_autoptr(GByteArray) plain = test_encode(text);
  g_autoptr(GByteArray) packet = g_byte_array_new();
  guint8 compressed[256];
  uLongf size = sizeof compressed;

  if (zstd)
    size = ZSTD_compress(compressed, size, plain->data, plain->len, 1);
  else
    g_assert_cmpint(compress(compressed, &size, plain->data, plain->len), ==, Z_OK);
  test_append_field(packet, zstd ? 133 : 50, compressed, size - n_lost);
  test_append_field(trace, 1, packet->data, packet->len);
}

static void
test_compressed(void)
{
  g_autoptr(GByteArray) bytes = g_byte_array_new();

  append_compressed(bytes, false, "{10:1 13:1 12{2{1:1 2:'a'}}} {10:1 8:1 11{9:3 10:1}}", 0);
  append_compressed(bytes, true, "{10:1 8:2 13:2 11{9:3 10:1}} {8:3 11{9:3 23:'b'}}", 0);

  g_autoptr(TlTrace) whole = test_load_bytes(bytes->data, bytes->len);
  test_assert_rows(whole, NAMES, "a,a,b");
  test_assert_rows(whole, PROBLEMS, "");

  append_compressed(bytes, false, "{8:4 11{9:3 23:'c'}}", 2);
  append_compressed(bytes, true, "{8:5 11{9:3 23:'d'}}", 2);
  append_compressed(bytes, false, "{50:'nested'}", 0);

  g_autoptr(TlTrace) damaged = test_load_bytes(bytes->data, bytes->len);
  test_assert_rows(damaged, NAMES, "a,a,b,c");
  test_assert_rows(damaged, PROBLEMS, "damaged|3");
}

static void
test_first_packet_of_any_size(void)
{
  /* The first two make the file start like JSON, and the last is longer than one read. */
  static const gsize sizes[] = {'{', '[', 600000};
  const gsize other_bytes = 9;

  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autofree char *name = g_strnfill(sizes[i] - other_bytes, 'x');
    g_autofree char *text = g_strdup_printf("{8:1 11{9:3 23:'%s'}}", name);
    g_autoptr(TlTrace) trace = test_load_packets(text);

    test_assert_rows(trace, NAMES, name);
  }
}

static void
test_other_files(void)
{
  g_autoptr(GByteArray) pprof = test_encode("{1:1 2:2} {1:3 2:4} 6:'cpu'");
  g_autoptr(TlTrace) json = test_load_bytes("\n[{\"ph\":\"i\",\"ts\":1,\"name\":\"json\"}]", -1);

  test_assert_refused(test_write_file("pprof", pprof->data, pprof->len),
                      "^((?!Perfetto trace is).)*$");
  test_assert_rows(json, NAMES, "json");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/perfetto/framing/cut-anywhere", test_cut_anywhere);
  g_test_add_func("/perfetto/framing/changed-bytes", test_changed_bytes);
  g_test_add_func("/perfetto/framing/damage", test_damage);
  g_test_add_func("/perfetto/framing/compressed", test_compressed);
  g_test_add_func("/perfetto/framing/first-packet-of-any-size", test_first_packet_of_any_size);
  g_test_add_func("/perfetto/framing/other-files", test_other_files);
  return g_test_run();
}
