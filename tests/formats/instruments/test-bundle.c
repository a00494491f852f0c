#include "bundle-writer.h"
#include "formats/instruments/plist.h"
#include "formats/instruments/run-values.h"
#include "queries.h"
#include "support/cuts.h"

#define SAMPLES                                                                                    \
  "select ts, cpu, cast(weight as int), tid, t.name, pid, p.name from sample "                     \
  "join thread t using (utid) join process p using (upid) order by ts"
#define EXPECTED_SAMPLES                                                                           \
  "100|0|1000|4097|Main Thread|500|demo\n101|NULL|1000|4097|Main Thread|500|demo\n"                \
  "102|2|1000|4097|Main Thread|500|demo"
#define FRAMES                                                                                     \
  "select name, module, file, line from stack k join frame f on f.id = frame_id order by depth"

static void
write_only(BundleOptions options)
{
  g_hash_table_unref(write_bundle(options));
}

static void
write_text(const char *path, const char *text)
{
  write_bundle_file(path, text, strlen(text));
}

static void
test_early_layout(void)
{
  write_only((BundleOptions){.n_runs = 1});

  g_autoptr(TlTrace) trace = test_load_path(test_path(BUNDLE));
  test_assert_rows(trace, SAMPLES, EXPECTED_SAMPLES);
  test_assert_rows(trace, FRAMES,
                   "main|NULL|NULL|NULL\nparse|demo|demo.c|12\n0x72001|NULL|NULL|NULL\n"
                   "0xfffffe0000000001|NULL|NULL|NULL");
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_recent_layout(void)
{
  write_only((BundleOptions){.recent = true, .compressed = true, .n_runs = 1});

  g_autoptr(TlTrace) trace = test_load_path(test_path("wrapper"));
  test_assert_rows(trace, SAMPLES, EXPECTED_SAMPLES);
  test_assert_rows(trace, FRAMES,
                   "main|demo|NULL|NULL\nparse|demo|NULL|NULL\n0x72001|libc|NULL|NULL\n"
                   "0xfffffe0000000001|kernel|NULL|NULL");
  test_assert_rows(trace, SLICES, "0|0|load|NULL|4097");
  test_assert_rows(trace, "select key, string_value from args", "message|size=42");
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_runs(void)
{
  write_only((BundleOptions){.n_runs = 2});

  g_autoptr(TlTrace) last = load_or_refuse(test_path(BUNDLE), 0);
  g_autoptr(TlTrace) first = load_or_refuse(test_path(BUNDLE), 1);
  test_assert_rows(last, "select min(ts), count(*) from sample", "200|3");
  test_assert_rows(last, "select kind from problem where message like '%--run: 1'", "other_runs");
  test_assert_rows(first, SAMPLES, EXPECTED_SAMPLES);
  g_assert_null(load_or_refuse(test_path(BUNDLE), 3));
}

static void
test_tables_to_export(void)
{
  write_only((BundleOptions){.n_runs = 1});
  write_text("corespace/run1/core/stores/indexed-store-5/schema.xml",
             "<schema name='thread-state'/>");

  g_autoptr(TlTrace) trace = test_load_path(test_path(BUNDLE));
  test_assert_rows(trace, "select kind from problem where message like '%--xpath%thread-state%'",
                   "skipped_table");

  write_text(PROFILE_STORE "schema.xml", "<schema name='other'/>");
  test_assert_refused(test_path(BUNDLE), "Deep Copy.*--xpath.*thread-state");
}

static void
test_inflation_limit(void)
{
  gsize size = 40 << 20;
  g_autofree char *zeros = g_malloc0(size);
  g_autoptr(GBytes) packed = compress_bytes(zeros, size);

  write_only((BundleOptions){.n_runs = 1});
  write_bundle_file("form.template", g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
  test_assert_refused(test_path(BUNDLE), "form.template expands past its limit");
}

static bool
parses(const TlBuffer *list)
{
  plist_t root = tl_xctrace_plist_parse(list);
  bool parsed = root != NULL;

  plist_free(root);
  return parsed;
}

/* A chain of arrays, each of which holds the next one @width times. */
static bool
parses_chain(guint8 length, guint8 width)
{
  g_auto(TlBuffer) list = {0};
  guint8 trailer[32] = {[6] = 1, [7] = 1, [15] = length};

  tl_buffer_append(&list, "bplist00", 8);
  for (guint8 i = 1; i <= length; i++) {
    *tl_buffer_push(&list, guint8) = 0xa0 | (i < length ? width : 0);
    memset(tl_buffer_extend(&list, width), i, width);
  }
  trailer[31] = list.size;
  for (guint8 i = 0; i < length; i++)
    *tl_buffer_push(&list, guint8) = 8 + i * (1 + width);
  tl_buffer_append(&list, trailer, sizeof trailer);
  return parses(&list);
}

/* A dictionary whose key is two units of UTF-16: an "a", and @unit. */
static bool
parses_key(guint8 unit)
{
  const guint8 objects[] = {0xd1, 1, 2, 0x62, 0, 'a', 0, unit, 0x09};
  const guint8 offsets[] = {8, 11, 16};
  const guint8 trailer[32] = {[6] = 1, [7] = 1, [15] = 3, [31] = 8 + sizeof objects};
  g_auto(TlBuffer) list = {0};

  tl_buffer_append(&list, "bplist00", 8);
  tl_buffer_append(&list, objects, sizeof objects);
  tl_buffer_append(&list, offsets, sizeof offsets);
  tl_buffer_append(&list, trailer, sizeof trailer);
  return parses(&list);
}

static void
test_hostile_property_lists(void)
{
  g_assert_true(parses_chain(4, 2));
  g_assert_false(parses_chain(100, 1));
  g_assert_false(parses_chain(30, 4));
  g_assert_true(parses_key('b'));
  g_assert_false(parses_key(0));
  /* The strings of a binary list need not be UTF-8. */
  g_assert_cmpint(tl_xctrace_value_type("XRTimestampTypeID\xf0"), ==, TL_STORED_UNKNOWN);
}

static void
assert_whole_or_reported(TlTrace *trace, gsize size, gconstpointer expected_frames)
{
  if (trace && trace->n_problems == 0) {
    test_assert_rows(trace, SAMPLES, EXPECTED_SAMPLES);
    test_assert_rows(trace, FRAMES, expected_frames);
  }
}

/* Whatever is lost, no sample is made up, and the rest is right unless a problem says so. */
static void
assert_honest(const char *expected_frames)
{
  g_autoptr(TlTrace) trace = load_or_refuse(test_path(BUNDLE), 0);
  if (!trace)
    return;

  g_assert_cmpuint(trace->samples.n_rows, <=, 3);
  for (guint32 row = 0; row < trace->samples.n_rows; row++)
    g_assert_cmpint(tl_table_get(&trace->samples, TL_SAMPLE_TS, row), ==, 100 + row);
  assert_whole_or_reported(trace, 0, expected_frames);
}

static void
test_cut_at_every_offset(gconstpointer data)
{
  g_autoptr(GHashTable) files = write_bundle(*(const BundleOptions *)data);
  g_autoptr(TlTrace) whole = test_load_path(test_path(BUNDLE));
  g_autofree char *frames = test_query(whole, FRAMES);
  GHashTableIter iterator;
  gpointer path;
  gpointer content;

  g_hash_table_iter_init(&iterator, files);
  while (g_hash_table_iter_next(&iterator, &path, &content)) {
    gsize size;
    const guint8 *bytes = g_bytes_get_data(content, &size);
    g_autofree char *file = g_strconcat(BUNDLE, path, NULL);

    /* Only the rows can be of use in part. */
    if (g_str_has_suffix(path, "bulkstore"))
      test_cut_everywhere(&(TestCuts){bytes, size, file, BUNDLE, .looks_whole = "",
                                      .check = assert_whole_or_reported, .data = frames});
    for (gsize cut = 0; cut < size; cut += 29) {
      write_bundle_file(path, bytes, cut);
      assert_honest(frames);
    }
    write_bundle_file(path, bytes, size);
  }
}

static void
test_random_damage(gconstpointer data)
{
  g_autoptr(GHashTable) files = write_bundle(*(const BundleOptions *)data);
  guint n_files;
  g_autofree gpointer *paths = g_hash_table_get_keys_as_array(files, &n_files);

  for (guint i = 0; i < (g_test_slow() ? 20000 : 200); i++) {
    const char *path = paths[g_test_rand_int_range(0, (gint32)n_files)];
    gsize size;
    const guint8 *bytes = g_bytes_get_data(g_hash_table_lookup(files, path), &size);
    g_autofree guint8 *damaged = g_memdup2(bytes, size);

    damaged[g_test_rand_int_range(0, (gint32)size)] = g_test_rand_int();
    write_bundle_file(path, damaged, size);

    g_autoptr(TlTrace) trace = load_or_refuse(test_path(BUNDLE), 0);
    g_assert_cmpuint(trace ? trace->samples.n_rows : 0, <=, 4);
    write_bundle_file(path, bytes, size);
  }
}

static void
test_long_texts(void)
{
  write_only((BundleOptions){.recent = true, .n_runs = 1, .long_texts = true});

  g_autoptr(TlTrace) trace = test_load_path(test_path(BUNDLE));
  test_assert_rows(trace,
                   "select length(name), substr(name, -1), length(string_value), "
                   "substr(string_value, -1) from slice, args",
                   "4097|…|4097|…");
}

static void
test_deep_backtrace(void)
{
  write_only((BundleOptions){.n_runs = 1, .deep_backtrace = true});
  test_assert_refused(test_path(BUNDLE), "more than 1024 frames deep on average");
}

int
main(int argc, char **argv)
{
  static const BundleOptions early = {.n_runs = 1};
  static const BundleOptions recent = {.recent = true, .n_runs = 1};
  static const BundleOptions compressed = {.recent = true, .compressed = true, .n_runs = 1};

  test_init(&argc, &argv);
  g_test_add_func("/instruments/bundle/early-layout", test_early_layout);
  g_test_add_func("/instruments/bundle/recent-layout", test_recent_layout);
  g_test_add_func("/instruments/bundle/runs", test_runs);
  g_test_add_func("/instruments/bundle/tables-to-export", test_tables_to_export);
  g_test_add_func("/instruments/bundle/inflation-limit", test_inflation_limit);
  g_test_add_func("/instruments/bundle/hostile-property-lists", test_hostile_property_lists);
  g_test_add_data_func("/instruments/bundle/cut/early", &early, test_cut_at_every_offset);
  g_test_add_data_func("/instruments/bundle/cut/recent", &recent, test_cut_at_every_offset);
  g_test_add_data_func("/instruments/bundle/cut/compressed", &compressed, test_cut_at_every_offset);
  g_test_add_data_func("/instruments/bundle/damage/early", &early, test_random_damage);
  g_test_add_data_func("/instruments/bundle/damage/recent", &recent, test_random_damage);
  g_test_add_func("/instruments/bundle/long-texts", test_long_texts);
  g_test_add_func("/instruments/bundle/deep-backtrace", test_deep_backtrace);
  return g_test_run();
}
