#include "inputs.h"

#include <locale.h>

static const struct {
  const char *name;
  int format;
} formats[] = {
    {"pax", ARCHIVE_FORMAT_TAR_PAX_RESTRICTED},
    {"gnu-tar", ARCHIVE_FORMAT_TAR_GNUTAR},
    {"zip", ARCHIVE_FORMAT_ZIP},
};

static void
test_trace_folder(gconstpointer format)
{
  static const char *const wrappings[] = {"", "./", "trace/", "/home/me/.cache/trace/"};
  g_autoptr(GBytes) metadata = ctf_metadata();
  g_autoptr(GBytes) stream = ctf_stream();

  for (gsize i = 0; i < G_N_ELEMENTS(wrappings); i++) {
    g_autofree char *metadata_path = g_strconcat(wrappings[i], "metadata", NULL);
    g_autofree char *stream_path = g_strconcat(wrappings[i], "channel_0", NULL);
    g_autofree char *hidden_path = g_strconcat(wrappings[i], "._channel_0", NULL);
    Member members[] = {{stream_path, stream},
                        {hidden_path, stream},
                        {"__MACOSX/trace/metadata", stream},
                        {metadata_path, metadata},
                        {NULL}};
    g_autoptr(GBytes) archive = pack_archive(GPOINTER_TO_INT(format), members);
    g_autoptr(GBytes) packed = compress_bytes(archive, ARCHIVE_FILTER_XZ);
    g_autoptr(TlTrace) trace = load_bytes(i % 2 ? packed : archive);

    test_assert_rows(trace, "select ts, name from event", "10|ping\n20|ping");
    g_assert_cmpuint(trace->n_problems, ==, 0);
  }
}

static void
test_trace_files(gconstpointer format)
{
  g_autoptr(GBytes) json = slices_json(3);
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);
  g_autoptr(GBytes) inner = pack_archive(ARCHIVE_FORMAT_ZIP, (Member[]){{"c", json}, {NULL}});
  g_autoptr(GBytes) notes = g_bytes_new_static("Hello.\n", 7);
  Member members[] = {{"d/b.gz", packed}, {"d/a", json}, {"d/in", inner}, {"d/n", notes}, {NULL}};
  g_autoptr(GBytes) archive = pack_archive(GPOINTER_TO_INT(format), members);
  g_autoptr(TlTrace) trace = test_load_path(write_bytes("all", archive));

  g_assert_cmpuint(trace->n_sources, ==, 3);
  g_assert_cmpstr(trace->sources[0].name, ==, test_path("all/d/a"));
  g_assert_cmpstr(trace->sources[2].name, ==, test_path("all/d/in/c"));
  test_assert_rows(trace, "select count(*), count(distinct track_id) from slice", "9|3");
  test_assert_rows(trace, "select kind, message from problem",
                   "clocks_unknown|The traces of one folder or archive are not known to share a "
                   "clock. Each is shown at its own times.\n"
                   "skipped_files|Skipped d/n: not a trace in any format that Tracelane reads");
}

static void
test_every_cut(gconstpointer format)
{
  g_autoptr(GBytes) json = slices_json(4);
  g_autoptr(GBytes) archive =
      pack_archive(GPOINTER_TO_INT(format), (Member[]){{"a", json}, {NULL}});
  guint most = 0;

  for (gsize size = 0; size <= MIN(g_bytes_get_size(archive), 1100); size++) {
    g_autoptr(TlTrace) trace = load_cut(archive, size);
    guint count = trace ? count_slices(trace) : 0;

    g_assert_cmpuint(count, >=, most);
    most = count;
    if (trace && count < 4)
      g_assert_cmpuint(count_problems(trace, "damaged_file"), ==, 1);
  }
  g_assert_cmpuint(most, ==, 4);
}

static void
test_no_traces(gconstpointer format)
{
  g_autoptr(GBytes) notes = g_bytes_new_static("Hello.\n", 7);
  Member members[] = {{"a", notes}, {"b", notes}, {NULL}};
  g_autoptr(GBytes) archive = pack_archive(GPOINTER_TO_INT(format), members);

  test_assert_refused(write_bytes("notes", archive), "notes: not a trace, and none of the files");
}

static void
test_tar_cut_between_entries(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  Member members[] = {{"a", json}, {"b", json}, {NULL}};
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_TAR_USTAR, members);
  g_autoptr(TlTrace) trace = load_cut(archive, 1024);

  g_assert_cmpuint(count_slices(trace), ==, 2);
  test_assert_rows(trace, "select message like '%tar data is cut short at byte 1024%' from problem",
                   "1");
}

static void
test_links_and_repeats(void)
{
  g_autoptr(GBytes) old = slices_json(100);
  g_autoptr(GBytes) json = slices_json(2);
  Member members[] = {{"a", old},
                      {"./a", json},
                      {"b", .hard_link = "a"},
                      {"c", .symbolic_link = write_bytes("outside", old)},
                      {NULL}};
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, members);
  g_autoptr(TlTrace) trace = load_bytes(archive);

  test_assert_rows(trace, "select count(*) from slice group by track_id", "2\n2");
  test_assert_rows(trace, "select message from problem where kind = 'skipped_files'",
                   "Skipped c: it is a link; unpack the archive to follow it");
}

static void
test_clutter_from_windows(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  g_autoptr(GBytes) clutter = g_bytes_new_static("[.ShellClassInfo]", 17);
  Member members[] = {{"d/a", json}, {"d/desktop.ini", clutter}, {"Thumbs.db", clutter}, {NULL}};
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_ZIP, members);
  g_autoptr(TlTrace) trace = load_bytes(archive);

  g_assert_cmpuint(count_slices(trace), ==, 2);
  g_assert_cmpuint(trace->n_problems, ==, 0);
}

static void
test_paths_are_not_written(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  const char *target = test_path("target");
  g_autofree char *climbing = g_strconcat("../../../../../../..", target, "2", NULL);
  Member members[] = {{target, json}, {climbing, json}, {NULL}};
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, members);
  g_autoptr(TlTrace) trace = load_bytes(archive);

  g_assert_cmpuint(trace->n_sources, ==, 2);
  g_assert_false(g_file_test(target, G_FILE_TEST_EXISTS));
  g_assert_false(g_file_test(test_path("target2"), G_FILE_TEST_EXISTS));
}

static void
test_names_in_any_locale(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  g_autofree char *previous = g_strdup(setlocale(LC_CTYPE, NULL));

  g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_ZIP, (Member[]){{"día", json}, {NULL}});
  setlocale(LC_CTYPE, "C");
  g_autoptr(TlTrace) trace = test_load_path(write_bytes("zip", archive));
  setlocale(LC_CTYPE, previous);

  g_assert_cmpstr(trace->sources[0].name, ==, test_path("zip/día"));
}

static void
test_nesting_limit(void)
{
  g_autoptr(GBytes) bytes = slices_json(2);

  for (guint layer = 0; layer < 9; layer++) {
    g_autoptr(GBytes) inner = g_steal_pointer(&bytes);
    bytes = pack_archive(ARCHIVE_FORMAT_ZIP, (Member[]){{"a", inner}, {NULL}});
  }
  test_assert_refused(write_bytes("deep", bytes), "packed more than 8 times");
}

static void
add_for_each_format(const char *name, GTestDataFunc test)
{
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autofree char *path = g_strdup_printf("/load/%s/%s", formats[i].name, name);
    g_test_add_data_func(path, GINT_TO_POINTER(formats[i].format), test);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  add_for_each_format("trace-folder", test_trace_folder);
  add_for_each_format("trace-files", test_trace_files);
  add_for_each_format("every-cut", test_every_cut);
  add_for_each_format("no-traces", test_no_traces);
  g_test_add_func("/load/archive/tar-cut-between-entries", test_tar_cut_between_entries);
  g_test_add_func("/load/archive/links-and-repeats", test_links_and_repeats);
  g_test_add_func("/load/archive/paths-are-not-written", test_paths_are_not_written);
  g_test_add_func("/load/archive/names-in-any-locale", test_names_in_any_locale);
  g_test_add_func("/load/archive/nesting-limit", test_nesting_limit);
  g_test_add_func("/load/archives/clutter-from-windows", test_clutter_from_windows);
  return g_test_run();
}
