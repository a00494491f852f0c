#include "opening.h"

#include "load/inputs.h"
#include "load/load.h"
#include "notes/notebook.h"
#include "telling.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

struct TlOpening {
  GStrv paths;
  /* One for each path. */
  TlLoadInput *inputs;
  guint n_inputs;
  GStrv symbol_folders;
  _Atomic double progress;
};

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
    g_autofree char *base = g_filename_display_basename(paths[i]);
    g_autofree char *name = tl_line_of(base);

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
  opening->n_inputs = g_strv_length(opening->paths);
  opening->inputs = g_new0(TlLoadInput, opening->n_inputs);
  for (guint i = 0; i < opening->n_inputs; i++)
    opening->inputs[i].path = opening->paths[i];
  return opening;
}

void
tl_opening_set_shift(TlOpening *opening, guint index, gint64 shift)
{
  opening->inputs[index].shift = shift;
  opening->inputs[index].aligned = true;
}

void
tl_opening_set_symbol_folders(TlOpening *opening, const char *const *folders)
{
  opening->symbol_folders = g_strdupv((GStrv)folders);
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
  g_free(((TlOpening *)opening)->inputs);
  g_strfreev(((TlOpening *)opening)->symbol_folders);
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
tl_opening_progress(gpointer opening)
{
  return ((TlOpening *)opening)->progress;
}

static void
note_progress(double fraction, gpointer opening)
{
  ((TlOpening *)opening)->progress = fraction;
}

static TlTrace *
load(TlOpening *opening, GCancellable *cancellable, GError **error)
{
  TlLoadOptions options = {.progress = note_progress,
                           .progress_data = opening,
                           .fingerprints = true,
                           .symbol_folders = (const char *const *)opening->symbol_folders};
  g_autoptr(GInputStream) example = NULL;

  for (guint i = 0; i < opening->n_inputs; i++) {
    if (!example && g_str_equal(opening->paths[i], TL_EXAMPLE_PATH))
      opening->inputs[i].stream = example = g_resources_open_stream(TL_EXAMPLE_RESOURCE, 0, NULL);
  }
  return tl_load(opening->inputs, opening->n_inputs, &options, cancellable, error);
}

/* Which traces these are is known only once they are loaded. Returns whether the shifts that they
 * were last given call for loading them again. */
static bool
recall_shifts(TlOpening *opening, const TlTrace *trace)
{
  for (guint i = 0; i < opening->n_inputs; i++) {
    if (opening->inputs[i].aligned || tl_path_is_pipe(opening->paths[i]))
      return false;
  }

  g_autoptr(GArray) inputs = tl_list_inputs(trace);
  g_autoptr(TlNotes) kept = tl_notes_read_kept(trace);
  bool recalled = false;

  for (guint i = 0; i < MIN(inputs->len, kept->traces->len); i++) {
    const TlNotedTrace *noted = &g_array_index(kept->traces, TlNotedTrace, i);

    if (noted->aligned && inputs->len > 1) {
      tl_opening_set_shift(opening, g_array_index(inputs, TlInput, i).source.input, noted->shift);
      recalled = true;
    }
  }
  return recalled;
}

gpointer
tl_opening_run(gpointer opening, GCancellable *cancellable, GError **error)
{
  g_autoptr(TlTrace) trace = load(opening, cancellable, error);

  if (trace && recall_shifts(opening, trace)) {
    tl_trace_unref(trace);
    trace = load(opening, cancellable, error);
  }
  return trace ? tl_layout_new(trace) : NULL;
}
