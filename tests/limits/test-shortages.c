/* A load that runs out of memory or disk, or whose file changes, ends in a message. */
#include "confined.h"
#include "load/inputs.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define N_SAMPLES 100000
/* With the signal ignored, a write past the limit fails as it does on a full disk. */
#define SMALL_DISK "trap '' XFSZ; ulimit -f 4000"

static const char *
write_threads(guint count)
{
  g_autoptr(GString) text = g_string_new("[");

  for (guint i = 0; i < count; i++)
    g_string_append_printf(text, "{\"ph\":\"X\",\"tid\":%u,\"ts\":%u,\"dur\":1},\n", i, i);
  return test_write_file("trace", g_string_append(text, "]")->str, -1);
}

typedef struct {
  const char *name;
  const char *setup;
  const char *pattern;
} Shortage;

static void
test_shortage(gconstpointer data)
{
  const Shortage *shortage = data;

  if (!CAN_LIMIT_MEMORY && strstr(shortage->name, "memory"))
    g_test_skip("the sanitizer needs unlimited memory");
  else
    assert_confined_load_says(shortage->setup, write_threads(400000), shortage->pattern);
}

static void
test_no_disk_for_an_archive(void)
{
  g_autoptr(GBytes) json = slices_json(100000);
  g_autoptr(GBytes) zip = pack_archive(ARCHIVE_FORMAT_ZIP, (Member[]){{"a", json}, {NULL}});

  assert_confined_load_says(SMALL_DISK, write_bytes("zip", zip),
                            "cannot unpack it into a temporary file: File too large");
}

typedef struct {
  const char *path;
  void (*change)(const char *path);
} Change;

static void
change_once(double fraction, gpointer data)
{
  Change *change = data;

  if (change->change)
    change->change(change->path);
  change->change = NULL;
}

/* Each line is a sample of 8 bytes, so no cut shows in the text. */
static TlTrace *
load_while(void (*change)(const char *path), const char *opened, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);

  while (text->len < N_SAMPLES * 8)
    g_string_append(text, "a;b;c 1\n");

  Change pending = {test_write_file("folder/trace", text->str, -1), change};
  TlLoadOptions options = {.progress = change_once, .progress_data = &pending};
  return tl_load(&(TlLoadInput){test_path(opened)}, 1, &options, NULL, error);
}

static void
cut_in_half(const char *path)
{
  g_assert_no_errno(truncate(path, N_SAMPLES * 8 / 2));
}

static void
replace(const char *path)
{
  g_assert_no_errno(g_rename(test_write_file("other", "x;y 1\n", -1), path));
}

static void
test_cut_while_loading(void)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlTrace) trace = load_while(cut_in_half, "folder/trace", NULL);

  test_assert_rows(trace, "select kind from problem", "changed_file");
  g_assert_cmpuint(trace->samples.n_rows, ==, N_SAMPLES / 2);
  g_assert_null(load_while(cut_in_half, "folder", &error));
  g_assert_nonnull(strstr(error->message, "shrank while it was read"));
}

static void
test_replaced_while_loading(void)
{
  g_autoptr(TlTrace) trace = load_while(replace, "folder/trace", NULL);

  g_assert_cmpuint(trace->n_problems, ==, 0);
  g_assert_cmpuint(trace->samples.n_rows, ==, N_SAMPLES);
}

int
main(int argc, char **argv)
{
  static const Shortage shortages[] = {
      {"/shortages/memory/address-space", "ulimit -v 200000",
       "too large for memory, and .*ulimit -v"},
      {"/shortages/memory/data", "ulimit -d 30000", "too large for memory, and .*ulimit -d"},
      {"/shortages/disk", "export TRACELANE_MEMORY=8; " SMALL_DISK,
       "cannot write a temporary file in .*: File too large"},
  };

  test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(shortages); i++)
    g_test_add_data_func(shortages[i].name, &shortages[i], test_shortage);
  g_test_add_func("/shortages/disk-for-an-archive", test_no_disk_for_an_archive);
  g_test_add_func("/changes/cut", test_cut_while_loading);
  g_test_add_func("/changes/replaced", test_replaced_while_loading);
  return g_test_run();
}
