#include "export-output.h"
#include "loading.h"
#include "notes/placing.h"
#include "paint/picture.h"
#include "range.h"

#include <glib/gi18n-lib.h>

static char *output_path;
static char *size_text;
static char *view_name;
static char *notes_path;
static gboolean dark;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
     N_("The picture to write: a .png, .svg or .pdf file"), N_("OUT")},
    {"size", 0, 0, G_OPTION_ARG_STRING, &size_text, N_("Its size in pixels (1600x900)"), N_("WxH")},
    {"view", 0, 0, G_OPTION_ARG_STRING, &view_name,
     N_("What to draw (the timeline, if the trace has times)"), "timeline|flamegraph"},
    {"notes", 0, 0, G_OPTION_ARG_FILENAME, &notes_path,
     N_("Draw the notes and the view that the window saved"), N_("FILE")},
    {"dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_("Draw on a dark background")},
    {NULL},
};

static bool
parse_length(const char *text, int *length)
{
  guint64 number = 0;
  bool valid =
      g_ascii_string_to_unsigned(text, 10, TL_PICTURE_MIN_SIZE, TL_PICTURE_MAX_SIZE, &number, NULL);

  *length = (int)number;
  return valid;
}

static bool
parse_options(TlPicture *picture, GError **error)
{
  g_auto(GStrv) size = g_strsplit(size_text ? size_text : "1600x900", "x", -1);

  if (g_strv_length(size) != 2 || !parse_length(size[0], &picture->width) ||
      !parse_length(size[1], &picture->height))
    return tl_usage_error(error, _("--size must be like 1600x900, with each from %d to %d"),
                          TL_PICTURE_MIN_SIZE, TL_PICTURE_MAX_SIZE);

  if (g_strcmp0(view_name, "flamegraph") == 0)
    picture->view = TL_PICTURE_FLAME_GRAPH;
  else if (view_name && !g_str_equal(view_name, "timeline"))
    return tl_usage_error(error, _("--view must be timeline or flamegraph"));
  picture->dark = dark;
  return tl_picture_format_of(output_path, &picture->format) ||
         tl_usage_error(error, _("-o must name a .png, .svg or .pdf file"));
}

/* Shifts are given by place, since which trace is which is known only once they are loaded. */
static bool
has_misplaced_shifts(const TlNotes *notes, const TlTrace *trace)
{
  g_autoptr(TlNotes) loaded = tl_notes_about(trace);
  g_autofree char *loaded_key = tl_notes_key(loaded);
  g_autofree char *key = tl_notes_key(notes);
  bool moved = false;

  for (guint i = 0; i < MIN(notes->traces->len, loaded->traces->len); i++)
    moved |= !g_str_equal(g_array_index(notes->traces, TlNotedTrace, i).fingerprint,
                          g_array_index(loaded->traces, TlNotedTrace, i).fingerprint);
  return moved && g_str_equal(key, loaded_key) && tl_notes_are_aligned(notes);
}

/* The shifts of the notes come first, so that those of the command line win. */
static TlTrace *
load_with_notes(const TlInvocation *invocation, const TlNotes *notes, GError **error)
{
  g_autoptr(GPtrArray) shifts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  TlInvocation noted = *invocation;

  for (guint i = 0; notes->traces->len == g_strv_length(noted.traces) && noted.traces[i]; i++) {
    const TlNotedTrace *trace = &g_array_index(notes->traces, TlNotedTrace, i);
    if (trace->aligned)
      g_ptr_array_add(shifts, g_strdup_printf("%u=%" G_GINT64_FORMAT, i, trace->shift));
  }
  for (char **shift = invocation->shifts; shift && *shift; shift++)
    g_ptr_array_add(shifts, g_strdup(*shift));
  noted.shifts = (GStrv)shifts->pdata;
  noted.fingerprints = true;

  g_autoptr(TlTrace) trace = tl_invocation_load(&noted, error);
  if (trace && has_misplaced_shifts(notes, trace)) {
    tl_usage_error(error, _("give the traces in the order that %s lists them in"), notes_path);
    return NULL;
  }
  if (trace && !tl_notes_concern(notes, trace))
    tl_report(_("warning: %s was made for another trace"), notes_path);
  return g_steal_pointer(&trace);
}

static bool
run_render(const TlInvocation *invocation, GError **error)
{
  TlPicture picture = {0};
  if (!parse_options(&picture, error))
    return false;

  g_autoptr(TlNotes) notes = notes_path ? tl_notes_read_file(notes_path, error) : NULL;
  if (notes_path && !notes) {
    g_prefix_error(error, "%s: ", notes_path);
    return false;
  }
  picture.notes = notes;

  /* Formats go by content, so a trace can well be called out.png. */
  g_autoptr(TlOutput) output = tl_invocation_open_output(invocation, output_path, error);
  if (!output)
    return false;

  g_autoptr(TlTrace) trace =
      notes ? load_with_notes(invocation, notes, error) : tl_invocation_load(invocation, error);
  g_autoptr(TlScope) scope = trace ? tl_range_scope(trace, error) : NULL;
  if (!scope)
    return false;
  if (!view_name && !trace->timed)
    picture.view = TL_PICTURE_FLAME_GRAPH;

  g_autoptr(GBytes) bytes = tl_picture_render(&picture, scope, error);
  return bytes ? tl_output_finish_with(output, bytes, error) : tl_output_blame(output, error);
}

const TlCommand tl_command_render = {
    .name = "render",
    .arguments = N_("TRACE… -o OUT"),
    .summary = N_("Draw the timeline or the flame graph as a picture"),
    .takes_range = true,
    .options = options,
    .run = run_render,
};
