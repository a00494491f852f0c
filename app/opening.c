#include "opening.h"

#include "load/load.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

struct TlOpening {
  GStrv paths;
  _Atomic double progress;
};

char *
tl_path_of_file(GFile *file)
{
  return g_file_is_native(file) ? g_file_get_path(file) : g_file_get_uri(file);
}

bool
tl_path_is_pipe(const char *path)
{
  GStatBuf status;

  return g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/fd/") ||
         g_str_equal(path, "/dev/stdin") ||
         (g_stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

char *
tl_paths_title(const char *const *paths)
{
  GString *title = g_string_new(NULL);

  for (gsize i = 0; paths[i]; i++) {
    g_autofree char *name = g_filename_display_basename(paths[i]);

    g_string_append(title, i ? " + " : "");
    if (g_str_equal(paths[i], TL_EXAMPLE_PATH))
      g_string_append(title, _("Example (synthetic)"));
    else
      g_string_append(title, g_str_equal(paths[i], "-") ? _("Standard input") : name);
  }
  return g_string_free(title, FALSE);
}

TlOpening *
tl_opening_new(const char *const *paths)
{
  TlOpening *opening = g_atomic_rc_box_new0(TlOpening);

  opening->paths = g_strdupv((GStrv)paths);
  return opening;
}

TlOpening *
tl_opening_ref(TlOpening *opening)
{
  return g_atomic_rc_box_acquire(opening);
}

static void
clear_opening(gpointer opening)
{
  g_strfreev(((TlOpening *)opening)->paths);
}

void
tl_opening_unref(TlOpening *opening)
{
  g_atomic_rc_box_release_full(opening, clear_opening);
}

const char *const *
tl_opening_paths(const TlOpening *opening)
{
  return (const char *const *)opening->paths;
}

double
tl_opening_progress(TlOpening *opening)
{
  return opening->progress;
}

static void
note_progress(double fraction, gpointer opening)
{
  ((TlOpening *)opening)->progress = fraction;
}

gpointer
tl_opening_run(gpointer data, GCancellable *cancellable, GError **error)
{
  TlOpening *opening = data;
  guint n_inputs = g_strv_length(opening->paths);
  g_autofree TlLoadInput *inputs = g_new0(TlLoadInput, n_inputs);
  g_autoptr(GInputStream) example = NULL;

  for (guint i = 0; i < n_inputs; i++) {
    inputs[i].path = opening->paths[i];
    if (!example && g_str_equal(inputs[i].path, TL_EXAMPLE_PATH))
      inputs[i].stream = example = g_resources_open_stream(TL_EXAMPLE_RESOURCE, 0, NULL);
  }

  TlLoadOptions options = {.progress = note_progress, .progress_data = opening};
  g_autoptr(TlTrace) trace = tl_load(inputs, n_inputs, &options, cancellable, error);
  return trace ? tl_layout_new(trace) : NULL;
}
