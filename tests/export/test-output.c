#include "exporting.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void
assert_holds(const char *name, const char *expected)
{
  g_autofree char *text = read_file(test_path(name));

  g_assert_cmpstr(text, ==, expected);
}

static guint
count_files(void)
{
  g_autoptr(GDir) folder = g_dir_open(test_path("."), 0, NULL);
  guint count = 0;

  while (g_dir_read_name(folder))
    count++;
  return count;
}

static TlOutput *
begin(const char *path)
{
  TlOutput *output = tl_output_new(path, NULL, NULL);

  g_assert_true(
      g_output_stream_write_all(tl_output_get_stream(output), "new", 3, NULL, NULL, NULL));
  return output;
}

static void
write_new(const char *path)
{
  g_autoptr(TlOutput) output = begin(path);

  g_assert_true(tl_output_finish(output, NULL));
}

static void
assert_refused(const char *name, const char *input, int code)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(
      tl_output_new(test_path(name), (const char *[]){"absent", test_path(input), NULL}, &error));
  g_assert_error(error, G_IO_ERROR, code);
  g_assert_true(g_str_has_prefix(error->message, test_path(name)));
}

static void
test_only_a_whole_file_replaces(void)
{
  const char *path = test_write_file("out", "old", -1);
  struct stat status;

  g_assert_no_errno(g_chmod(path, 0640));
  tl_output_free(begin(path));
  tl_output_free(begin(test_path("other")));
  assert_holds("out", "old");
  g_assert_cmpuint(count_files(), ==, 1);

  write_new(path);
  assert_holds("out", "new");
  g_assert_cmpuint(count_files(), ==, 1);
  g_assert_no_errno(stat(path, &status));
  g_assert_cmpuint(status.st_mode & ACCESSPERMS, ==, 0640);
}

static void
test_published_file_stays(void)
{
  TlOutput *output = begin(test_path("out"));

  g_assert_true(tl_output_publish(output, NULL));
  g_assert_true(g_output_stream_write_all(tl_output_get_stream(output), "er", 2, NULL, NULL, NULL));
  tl_output_free(output);
  assert_holds("out", "newer");
}

static void
test_links_are_followed(void)
{
  test_write_file("folder/old", "old", -1);
  g_assert_no_errno(symlink("folder/old", test_path("link")));
  g_assert_no_errno(symlink("folder/absent", test_path("dangling")));
  write_new(test_path("link"));
  write_new(test_path("dangling"));
  assert_holds("folder/old", "new");
  assert_holds("folder/absent", "new");
  g_assert_true(g_file_test(test_path("link"), G_FILE_TEST_IS_SYMLINK));

  g_assert_no_errno(symlink("loop", test_path("loop")));
  assert_refused("loop", "link", G_IO_ERROR_TOO_MANY_LINKS);
  assert_refused("folder", "link", G_IO_ERROR_IS_DIRECTORY);
  assert_refused("absent/out", "link", G_IO_ERROR_NOT_FOUND);
}

static void
test_inputs_are_refused(void)
{
  test_write_file("trace", "old", -1);
  test_write_file("ctf/metadata", "old", -1);
  test_write_file("ctf/index/stream", "old", -1);
  test_write_file("far", "old", -1);
  g_assert_no_errno(symlink("trace", test_path("soft")));
  g_assert_no_errno(link(test_path("trace"), test_path("hard")));
  g_assert_no_errno(symlink("../far", test_path("ctf/linked")));
  g_assert_no_errno(symlink(".", test_path("ctf/cycle")));

  assert_refused("trace", "trace", G_IO_ERROR_EXISTS);
  assert_refused("soft", "trace", G_IO_ERROR_EXISTS);
  assert_refused("trace", "soft", G_IO_ERROR_EXISTS);
  assert_refused("hard", "trace", G_IO_ERROR_EXISTS);
  assert_refused("ctf/index/stream", "ctf", G_IO_ERROR_EXISTS);
  assert_refused("ctf/index/stream", "ctf/metadata", G_IO_ERROR_EXISTS);
  assert_refused("far", "ctf", G_IO_ERROR_EXISTS);

  g_autoptr(TlOutput) beside =
      tl_output_new(test_path("trace"), (const char *[]){test_path("ctf"), NULL}, NULL);
  g_assert_nonnull(beside);
}

static void
test_pipe_is_written_directly(void)
{
  char text[4] = "";

  g_assert_no_errno(mkfifo(test_path("pipe"), 0600));
  int reader = open(test_path("pipe"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  write_new(test_path("pipe"));
  g_assert_cmpint(read(reader, text, 3), ==, 3);
  g_assert_cmpstr(text, ==, "new");
  close(reader);
}

static void
test_failed_exports(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("[{\"ph\":\"X\",\"pid\":1,\"ts\":1,\"dur\":2}]", -1);
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  TlExportChanges changes;

  g_cancellable_cancel(cancelled);
  for (const TlExportFormat *format = tl_export_formats; format->name; format++) {
    g_autoptr(TlOutput) file = tl_output_new(test_write_file("out", "old", -1), NULL, NULL);
    g_autoptr(TlOutput) full = tl_output_new("/dev/full", NULL, NULL);
    g_autoptr(GError) stop = NULL;
    g_autoptr(GError) failure = NULL;

    g_assert_false(tl_export(&(TlExportOptions){format, scope}, file, &changes, cancelled, &stop));
    g_assert_error(stop, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    assert_holds("out", "old");
    g_assert_false(tl_export(&(TlExportOptions){format, scope}, full, &changes, NULL, &failure));
    g_assert_error(failure, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  }
  g_assert_cmpuint(count_files(), ==, 2);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/output/only-a-whole-file-replaces", test_only_a_whole_file_replaces);
  g_test_add_func("/output/published-file-stays", test_published_file_stays);
  g_test_add_func("/output/links-are-followed", test_links_are_followed);
  g_test_add_func("/output/inputs-are-refused", test_inputs_are_refused);
  g_test_add_func("/output/pipe-is-written-directly", test_pipe_is_written_directly);
  g_test_add_func("/output/failed-exports", test_failed_exports);
  return g_test_run();
}
