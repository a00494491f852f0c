#include "export-output.h"
#include "loading.h"
#include "paint/picture.h"
#include "range.h"

#include <glib/gi18n-lib.h>

static char *output_path;
static char *size_text;
static char *view_name;
static gboolean dark;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
     N_("The picture to write: a .png, .svg or .pdf file"), N_("OUT")},
    {"size", 0, 0, G_OPTION_ARG_STRING, &size_text, N_("Its size in pixels (1600x900)"), N_("WxH")},
    {"view", 0, 0, G_OPTION_ARG_STRING, &view_name,
     N_("What to draw (the timeline, if the trace has times)"), "timeline|flamegraph"},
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

static bool
run_render(const TlInvocation *invocation, GError **error)
{
  TlPicture picture = {0};
  if (!parse_options(&picture, error))
    return false;

  /* Formats go by content, so a trace can well be called out.png. */
  g_autoptr(TlOutput) output = tl_invocation_open_output(invocation, output_path, error);
  g_autoptr(TlTrace) trace = output ? tl_invocation_load(invocation, error) : NULL;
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
