#include "inputs.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MANY 50000

typedef struct {
  double last;
  guint n_between;
  guint n_unknown;
  /* Optional. It is cancelled at the first report. */
  GCancellable *cancellable;
} Reports;

static void
on_progress(double fraction, gpointer data)
{
  Reports *reports = data;

  g_cancellable_cancel(reports->cancellable);
  if (fraction < 0) {
    reports->n_unknown++;
    return;
  }
  g_assert_cmpfloat(fraction, >=, reports->last);
  g_assert_cmpfloat(fraction, <=, 1);
  reports->n_between += fraction > 0.1 && fraction < 0.8;
  reports->last = fraction;
}

static TlTrace *
load_watched(const char *path, Reports *reports, GError **error)
{
  TlLoadOptions options = {.progress = on_progress, .progress_data = reports};
  return tl_load(&(TlLoadInput){path}, 1, &options, reports->cancellable, error);
}

static void
assert_cancelled(const char *path)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  Reports reports = {.cancellable = cancellable};

  g_assert_null(load_watched(path, &reports, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpfloat(reports.last, <, 1);
}

static void
test_progress_and_cancelling(void)
{
  g_autoptr(GBytes) json = slices_json(MANY);
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_ZIP, (Member[]){{"a", json}, {NULL}});
  const char *paths[] = {write_bytes("folder/plain", json), test_path("folder"),
                         write_bytes("packed", packed), write_bytes("archive", archive)};

  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    Reports reports = {0};
    g_autoptr(TlTrace) trace = load_watched(paths[i], &reports, NULL);

    g_assert_cmpuint(count_slices(trace), ==, MANY);
    g_assert_cmpuint(reports.n_between, >, 0);
    g_assert_cmpuint(reports.n_unknown, ==, 0);
    g_assert_cmpfloat(reports.last, ==, 1);
    assert_cancelled(paths[i]);
  }
}

typedef struct {
  int descriptor;
  GBytes *bytes;
} Writer;

static gpointer
write_in_dribbles(gpointer data)
{
  Writer *writer = data;
  gsize size;
  const char *bytes = g_bytes_get_data(writer->bytes, &size);

  for (gsize done = 0; done < size;) {
    gssize written = write(writer->descriptor, bytes + done, MIN(size - done, 1 + done % 999));

    g_assert_cmpint(written, >, 0);
    done += written;
  }
  close(writer->descriptor);
  return NULL;
}

static void
test_standard_input(void)
{
  g_autoptr(GBytes) json = slices_json(MANY);
  g_autoptr(GBytes) archive = pack_archive(ARCHIVE_FORMAT_ZIP, (Member[]){{"a", json}, {NULL}});
  g_autoptr(GBytes) packed = compress_bytes(archive, ARCHIVE_FILTER_ZSTD);
  GBytes *inputs[] = {json, packed, json};
  const char *paths[] = {"-", "-", "/dev/stdin"};

  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    int ends[2];

    g_assert_no_errno(pipe(ends));
    g_assert_no_errno(dup2(ends[0], STDIN_FILENO));
    close(ends[0]);

    Writer writer = {ends[1], inputs[i]};
    GThread *thread = g_thread_new("writer", write_in_dribbles, &writer);
    Reports reports = {0};
    g_autoptr(TlTrace) trace = load_watched(paths[i], &reports, NULL);

    g_thread_join(thread);
    g_assert_cmpuint(count_slices(trace), ==, MANY);
    g_assert_cmpuint(reports.n_unknown, >, 0);
  }
}

static gpointer
cancel_soon(gpointer cancellable)
{
  g_usleep(G_USEC_PER_SEC / 20);
  g_cancellable_cancel(cancellable);
  return NULL;
}

static void
assert_wait_is_cancelled(const char *path)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  GThread *thread = g_thread_new("cancel", cancel_soon, cancellable);
  g_autoptr(GError) error = NULL;

  g_assert_null(tl_load(&(TlLoadInput){path}, 1, NULL, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(thread);
}

static void
test_cancelling_a_silent_pipe(void)
{
  const char *path = test_path("pipe");

  g_assert_no_errno(mkfifo(path, 0600));
  assert_wait_is_cancelled(path);

  /* Past its head, a compressed stream is read by another thread. */
  g_autoptr(GBytes) json = slices_json(MANY);
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);
  int descriptor = open(path, O_RDWR);
  gsize size = 200000;

  g_assert_no_errno(fcntl(descriptor, F_SETPIPE_SZ, size));
  g_assert_cmpuint(g_bytes_get_size(packed), >, size);
  g_assert_cmpint(write(descriptor, g_bytes_get_data(packed, NULL), size), ==, size);
  assert_wait_is_cancelled(path);
  close(descriptor);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/load/progress/and-cancelling", test_progress_and_cancelling);
  g_test_add_func("/load/progress/standard-input", test_standard_input);
  g_test_add_func("/load/progress/cancelling-a-silent-pipe", test_cancelling_a_silent_pipe);
  return g_test_run();
}
