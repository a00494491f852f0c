#include "load/enclosing.h"

#include <glib.h>
#include <stdlib.h>

/* What each kind of trace folder has at its top, and how far below that its files lie. */
static const struct {
  const char *name;
  GFileTest test;
  guint depth;
} landmarks[] = {
    /* CTF, with index/. */
    {"metadata", G_FILE_TEST_IS_REGULAR, 2},
    /* LTT 2.x. */
    {"metadata_0", G_FILE_TEST_IS_REGULAR, 1},
    /* LTT 0.7 and 0.8, with control/. */
    {"eventdefs", G_FILE_TEST_IS_DIR, 2},
    /* An Instruments bundle, with corespace/run1/core/stores/indexed-store-1/. */
    {"form.template", G_FILE_TEST_IS_REGULAR, 6},
};

static char *
find_above(const char *path, gsize landmark)
{
  g_autofree char *folder = g_strdup(path);

  for (guint level = 0; level < landmarks[landmark].depth; level++) {
    g_autofree char *below = g_steal_pointer(&folder);
    folder = g_path_get_dirname(below);

    g_autofree char *mark = g_build_filename(folder, landmarks[landmark].name, NULL);
    if (g_file_test(mark, landmarks[landmark].test))
      return g_steal_pointer(&folder);
  }
  return NULL;
}

char *
tl_find_enclosing_folder(const char *path)
{
  g_autofree char *real_path = realpath(path, NULL);
  char *folder = NULL;

  for (gsize i = 0; real_path && !folder && i < G_N_ELEMENTS(landmarks); i++)
    folder = find_above(real_path, i);
  return folder;
}
