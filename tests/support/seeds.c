#include "seeds.h"

#include <glib.h>
#include <sys/stat.h>

#define LARGEST_SEED (64 * 1024)

/* Links and pipes are left out. */
static void
append_files(GString *seed, const char *root, const char *relative_path)
{
  g_autofree char *path = g_build_filename(root, relative_path, NULL);
  g_autofree char *bytes = NULL;
  gsize size;
  struct stat status;

  if (lstat(path, &status) != 0 || seed->len > LARGEST_SEED)
    return;
  if (S_ISREG(status.st_mode) && status.st_size <= LARGEST_SEED &&
      g_file_get_contents(path, &bytes, &size, NULL)) {
    if (*relative_path)
      g_string_append_printf(seed, TEST_FILE_MARK "%s\n", relative_path);
    g_string_append_len(seed, bytes, size);
  }

  g_autoptr(GDir) folder = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *below = g_build_filename(relative_path, name, NULL);
    append_files(seed, root, below);
  }
}

void
test_keep_seed(const char *path)
{
  const char *folder = g_getenv("TRACELANE_SEEDS");
  if (!folder)
    return;

  g_autoptr(GString) seed = g_string_new(NULL);
  append_files(seed, path, "");
  if (seed->len == 0 || seed->len > LARGEST_SEED)
    return;

  g_autofree char *name =
      g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)seed->str, seed->len);
  g_autofree char *seed_path = g_build_filename(folder, name, NULL);
  g_assert_true(g_file_set_contents_full(seed_path, seed->str, seed->len, G_FILE_SET_CONTENTS_NONE,
                                         0600, NULL));
}
