#include "base/memory-watch.h"
#include "base/memory.h"
#include "traces.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#define BLOCK ((gsize)3 << 20)

static bool
is_backed_by_deleted_file(const char *folder)
{
  g_autofree char *maps = NULL;
  g_autofree char *pattern = g_strdup_printf("%s/\\S+ \\(deleted\\)", folder);

  g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
  return g_regex_match_simple(pattern, maps, 0, 0);
}

static void
test_blocks_past_the_budget_go_to_nameless_files(void)
{
  const char *folder = test_path("spill");

  g_assert_no_errno(g_mkdir(folder, 0700));
  g_setenv("TMPDIR", folder, TRUE);
  g_setenv("TRACELANE_MEMORY", "4", TRUE);

  guint8 *first = tl_memory_alloc(BLOCK);
  g_assert_false(is_backed_by_deleted_file(folder));
  guint8 *second = tl_memory_alloc(BLOCK);
  g_assert_true(is_backed_by_deleted_file(folder));
  g_assert_cmpmem(first, BLOCK, second, BLOCK);
  second[BLOCK - 1] = 1;

  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  g_assert_null(g_dir_read_name(entries));
  tl_memory_free(second, BLOCK);
  tl_memory_free(first, BLOCK);
  g_assert_false(is_backed_by_deleted_file(folder));
  g_unsetenv("TMPDIR");
  g_unsetenv("TRACELANE_MEMORY");
}

static void
test_many_small_blocks_go_to_disk_too(void)
{
  const char *folder = test_path("spill");
  g_autoptr(GRand) rand = g_rand_new_with_seed(5);
  TlBuffer buffers[2000] = {{0}};

  g_assert_no_errno(g_mkdir(folder, 0700));
  g_setenv("TMPDIR", folder, TRUE);
  g_setenv("TRACELANE_MEMORY", "2", TRUE);
  for (int step = 0; step < 1000000; step++) {
    gsize index = g_rand_int_range(rand, 0, G_N_ELEMENTS(buffers));
    *tl_buffer_push(&buffers[index], gsize) = index;
  }
  g_assert_true(is_backed_by_deleted_file(folder));

  for (gsize index = 0; index < G_N_ELEMENTS(buffers); index++) {
    for (gsize i = 0; i < tl_buffer_count(&buffers[index], gsize); i++)
      g_assert_cmpuint(tl_buffer_items(&buffers[index], gsize)[i], ==, index);
    tl_buffer_clear(&buffers[index]);
  }
  g_assert_false(is_backed_by_deleted_file(folder));
  g_unsetenv("TMPDIR");
  g_unsetenv("TRACELANE_MEMORY");
}

static void
test_a_disk_that_fails_is_reported(void)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GCancellable) job = g_cancellable_new();
  g_autoptr(TlMemoryWatch) watch = tl_memory_watch_new(job);

  g_setenv("TMPDIR", test_path("missing"), TRUE);
  g_setenv("TRACELANE_MEMORY", "1", TRUE);
  g_assert_true(tl_memory_watch_check(watch, NULL));
  tl_memory_free(tl_memory_alloc(BLOCK), BLOCK);
  g_assert_true(g_cancellable_is_cancelled(job));
  g_assert_false(tl_memory_watch_check(watch, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_assert_nonnull(strstr(error->message, "too large for memory"));
  g_unsetenv("TMPDIR");
  g_unsetenv("TRACELANE_MEMORY");
}

static void
test_arena_blocks_are_zeroed_and_apart(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(4);
  g_autoptr(TlArena) arena = tl_arena_new();

  for (int i = 0; i < 3000; i++) {
    gsize size = g_rand_int_range(rand, 0, i % 100 ? 300 : 300000);
    guint8 *block = tl_arena_alloc(arena, size);
    g_autofree guint8 *zeros = g_malloc0(size + 1);

    g_assert_cmpuint((guintptr)block % 8, ==, 0);
    g_assert_cmpmem(block, size, zeros, size);
    memset(block, 0xff, size);
  }
}

static void
test_buffer_keeps_its_items_as_it_grows(void)
{
  g_auto(TlBuffer) buffer = {0};

  for (guint32 i = 0; i < 2000000; i++)
    *tl_buffer_push(&buffer, guint32) = i;
  g_assert_cmpuint(tl_buffer_count(&buffer, guint32), ==, 2000000);
  for (guint32 i = 0; i < 2000000; i += 997)
    g_assert_cmpuint(tl_buffer_items(&buffer, guint32)[i], ==, i);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/memory/blocks-past-the-budget-go-to-nameless-files",
                  test_blocks_past_the_budget_go_to_nameless_files);
  g_test_add_func("/memory/many-small-blocks-go-to-disk-too",
                  test_many_small_blocks_go_to_disk_too);
  g_test_add_func("/memory/a-disk-that-fails-is-reported", test_a_disk_that_fails_is_reported);
  g_test_add_func("/memory/arena-blocks-are-zeroed-and-apart",
                  test_arena_blocks_are_zeroed_and_apart);
  g_test_add_func("/memory/buffer-keeps-its-items-as-it-grows",
                  test_buffer_keeps_its_items_as_it_grows);
  return g_test_run();
}
