#include "inputs.h"

#include <glib/gstdio.h>
#include <unistd.h>

static void
write_ctf(const char *folder)
{
  g_autoptr(GBytes) metadata = ctf_metadata();
  g_autoptr(GBytes) stream = ctf_stream();
  g_autofree char *metadata_path = g_build_filename(folder, "metadata", NULL);
  g_autofree char *stream_path = g_build_filename(folder, "channel_0", NULL);

  write_bytes(metadata_path, metadata);
  write_bytes(stream_path, stream);
}

static void
make_link(const char *target, const char *relative_path)
{
  g_assert_no_errno(symlink(target, test_path(relative_path)));
}

static void
test_refusals(void)
{
  test_assert_refused(test_write_file("empty", "", 0), "/empty: not a trace: it is empty$");
  test_assert_refused(test_write_file("wide", "[\0{\0", 4), "UTF-16 with no byte order mark");
  test_assert_refused(test_write_file("notes.json", "Dear diary.\n", -1),
                      "/notes.json: not a trace in any format");
  test_assert_refused(test_write_file("text", "BZh is how bzip2 starts.\n", -1),
                      "/text: not a trace");
  test_assert_refused(test_path("missing"), "/missing: No such file or directory$");
  g_assert_no_errno(g_mkdir(test_path("folder"), 0700));
  test_assert_refused(test_path("folder"), "/folder: not a trace: it holds no files$");
}

static void
test_odd_names(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  g_autoptr(TlTrace) trace = test_load_path(write_bytes("-a b\n%s\033\xff.tar.gz", json));

  g_assert_cmpuint(count_slices(trace), ==, 2);
  g_assert_cmpstr(trace->sources[0].name, ==, test_path("-a b\\x0a%s\\x1b\\xff.tar.gz"));
  test_assert_refused(test_path("two\nlines"), "/two\\\\x0alines: No such file");
}

static char *
refusal_of(const char *path)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(tl_load(&(TlLoadInput){path}, 1, NULL, NULL, &error));
  return g_strdup(error->message);
}

static void
test_commands_that_convert(void)
{
  const char *path = test_write_file("it's $here", "PERFILE2\150\0\0\0", 12);
  g_autofree char *message = refusal_of(path);
  g_autofree char *output = g_strconcat(path, ".txt", NULL);
  const char *expected[] = {"perf", "script", "--ns", "-i", path, ">", output, NULL};
  g_auto(GStrv) words = NULL;

  g_assert_true(g_shell_parse_argv(strstr(message, "perf script"), NULL, &words, NULL));
  g_assert_cmpstrv(words, expected);

  test_assert_refused(test_write_file("a\n'b", "\027\010Dtracing6", -1),
                      "trace-cmd report -t -i \\$'.*/a\\\\n\\\\'b' > ");

  g_autoptr(GBytes) recording = g_bytes_new_static("PERFILE2", 8);
  g_autoptr(GBytes) packed = compress_bytes(recording, ARCHIVE_FILTER_GZIP);
  test_assert_refused(write_bytes("packed", packed), "unpacked.*perf script --ns -i 'perf.data'");
}

static void
test_folder_of_files(void)
{
  g_autoptr(GBytes) json = slices_json(2);

  write_bytes("all/b", json);
  write_bytes("all/deep/a", json);
  write_bytes("all/.hidden/c", json);
  test_write_file("all/settings.json", "{\"colour\": \"red\"}", -1);
  for (guint i = 0; i < 300; i++) {
    g_autofree char *path = g_strdup_printf("all/notes/%u", i);
    test_write_file(path, "Hello.\n", -1);
  }
  make_link("nowhere", "all/broken");
  g_assert_no_errno(mkfifo(test_path("all/pipe"), 0600));

  g_autoptr(TlTrace) trace = test_load_path(test_path("all"));
  test_assert_rows(trace, "select count(*) from slice group by track_id", "2\n2");
  g_assert_cmpuint(count_problems(trace, "skipped_files"), ==, 302);
  g_assert_cmpuint(trace->n_problems, <, 15);
}

static void
test_other_traces_beside_a_trace_folder(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);

  write_ctf("all/kernel");
  write_bytes("all/app.json", json);
  write_bytes("all/old/app.json.gz", packed);
  test_write_file("all/notes", "Hello.\n", -1);

  g_autoptr(TlTrace) trace = test_load_path(test_path("all"));
  test_assert_rows(trace, "select count(*) from event", "2");
  test_assert_rows(trace, "select message from problem order by 1",
                   "Skipped app.json: it is a trace of its own; open it by itself\n"
                   "Skipped old/app.json.gz: it is a trace of its own; open it by itself");
}

static void
test_folder_of_foreign_files(void)
{
  test_write_file("all/a", "Hello.\n", -1);
  test_write_file("all/perf.data", "PERFILE2", -1);
  test_assert_refused(test_path("all"), "/all: perf.data: .* -i '.*/all/perf.data' >");
}

static void
test_symbolic_links(void)
{
  g_autoptr(GBytes) json = slices_json(2);

  write_bytes("all/real/a", json);
  write_bytes("elsewhere/b", json);
  write_bytes("beside", json);
  make_link("../elsewhere", "all/linked");
  make_link("real", "all/again");
  make_link("..", "all/real/cycle");
  make_link("..", "all/above");
  make_link("all", "entry");

  g_autoptr(TlTrace) trace = test_load_path(test_path("entry"));
  g_assert_cmpuint(trace->n_sources, ==, 2);
  g_assert_cmpstr(trace->sources[0].name, ==, test_path("entry/linked/b"));
  g_assert_cmpstr(trace->sources[1].name, ==, test_path("entry/real/a"));
  test_assert_rows(trace, "select kind from problem", "clocks_unknown");
}

static void
test_file_opens_its_folder(void)
{
  write_ctf("session/kernel");
  write_ctf("session/other");
  test_write_file("session/kernel/channel_1", "", 0);
  make_link("session/kernel/channel_0", "link");

  TlLoadInput inputs[] = {{test_path("session/kernel/metadata")},
                          {test_path("session/kernel/channel_0")},
                          {test_path("session/kernel/channel_1")},
                          {test_path("link")}};
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autoptr(TlTrace) trace = test_load_path(inputs[i].path);
    test_assert_rows(trace, "select ts from event", "10\n20");
  }

  g_autoptr(TlTrace) once = tl_load(inputs, G_N_ELEMENTS(inputs), NULL, NULL, NULL);
  test_assert_rows(once, "select ts from event", "10\n20");
}

static void
test_folder_from_windows(void)
{
  g_autoptr(GBytes) metadata = ctf_metadata();
  gsize size;
  g_autofree char *wide = g_convert(g_bytes_get_data(metadata, NULL), g_bytes_get_size(metadata),
                                    "UTF-16", "UTF-8", NULL, &size, NULL);

  write_ctf("kernel");
  test_write_file("kernel/metadata", wide, size);
  test_write_file("kernel/Thumbs.db", "\xd0\xcf\x11\xe0", -1);
  test_write_file("kernel/desktop.ini", "[.ShellClassInfo]\r\n", -1);

  g_autoptr(TlTrace) trace = test_load_path(test_path("kernel"));
  test_assert_rows(trace, "select ts from event", "10\n20");
  g_assert_cmpuint(trace->n_problems, ==, 0);
}

static void
test_file_away_from_its_folder(void)
{
  g_autoptr(GBytes) stream = ctf_stream();
  test_assert_refused(write_bytes("stray", stream), "/stray: .*metadata");
}

static void
test_several_inputs(void)
{
  g_autoptr(GBytes) json = slices_json(2);
  const char *path = write_bytes("a", json);
  TlLoadInput inputs[] = {{path}, {path, .shift = 5000}, {test_path("missing")}};
  g_autoptr(TlTrace) trace = tl_load(inputs, 2, NULL, NULL, NULL);
  g_autoptr(GError) error = NULL;

  test_assert_rows(trace, "select ts from slice order by ts", "0\n1000\n5000\n6000");
  g_assert_null(tl_load(inputs, 3, NULL, NULL, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_assert_true(g_str_has_prefix(error->message, inputs[2].path));
}

static void
test_stream_in_place_of_a_path(void)
{
  g_autoptr(GBytes) json = slices_json(3);
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(packed);
  g_autoptr(TlTrace) trace =
      tl_load(&(TlLoadInput){"Example", .stream = stream}, 1, NULL, NULL, NULL);

  g_assert_cmpuint(count_slices(trace), ==, 3);
  g_assert_cmpstr(trace->sources[0].name, ==, "Example");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/load/paths/refusals", test_refusals);
  g_test_add_func("/load/paths/odd-names", test_odd_names);
  g_test_add_func("/load/paths/commands-that-convert", test_commands_that_convert);
  g_test_add_func("/load/paths/folder-of-files", test_folder_of_files);
  g_test_add_func("/load/paths/folder-of-foreign-files", test_folder_of_foreign_files);
  g_test_add_func("/load/paths/symbolic-links", test_symbolic_links);
  g_test_add_func("/load/paths/file-opens-its-folder", test_file_opens_its_folder);
  g_test_add_func("/load/paths/folder-from-windows", test_folder_from_windows);
  g_test_add_func("/load/paths/file-away-from-its-folder", test_file_away_from_its_folder);
  g_test_add_func("/load/paths/several-inputs", test_several_inputs);
  g_test_add_func("/load/paths/stream-in-place-of-a-path", test_stream_in_place_of_a_path);
  g_test_add_func("/load/folder/other-traces-beside-it", test_other_traces_beside_a_trace_folder);
  return g_test_run();
}
