#include "paint/tooltip.h"

#include "base/units.h"
#include "paint/flags.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define PADDING 9
#define LINE_HEIGHT 18
#define MAX_WIDTH 640
#define DISTANCE 14
#define RADIUS 6
/* What the indent, the arrow and the pin take from a band's name. */
#define NAME_MARGINS 68

static char *
describe_extent(const TlTrace *trace, TlItem item)
{
  gint64 dur = tl_item_get(item, TL_COLUMN_DUR);
  gint64 since_start = tl_item_start(item) - trace->start;
  TlQuantity length = tl_format_duration((double)dur);

  if (tl_item_get(item, TL_COLUMN_OPEN))
    return g_strdup_printf(_("%s, and did not end"), length.text);
  if (dur == 0 || item.lane->kind == TL_KIND_SAMPLE)
    return g_strdup_printf(_("at %s"), tl_format_time(since_start, 1).text);
  return item.lane->kind == TL_KIND_CALL ? g_strdup_printf(_("about %s"), length.text)
                                         : g_strdup(length.text);
}

/* Slices of one name often differ in their first text: a file, a URL, a query. */
static char *
describe_slice(const TlTrace *trace, TlItem item)
{
  g_auto(TlBuffer) buffer = {0};
  gsize count = tl_args_read(trace->args, tl_item_get(item, TL_SLICE_ARGS), &buffer);
  const TlArg *args = tl_buffer_items(&buffer, TlArg);

  for (gsize i = 0; i < count; i++) {
    if (args[i].type == TL_ARG_STRING && *args[i].string &&
        !g_str_has_prefix(args[i].key, "context."))
      return g_strdup(args[i].string);
  }
  return g_strdup(tl_trace_string(trace, tl_item_get(item, TL_SLICE_CATEGORY)));
}

/* What else tells it apart, such as a task's process or a call's module. */
static char *
describe_context(const TlTrace *trace, TlItem item)
{
  switch (item.lane->kind) {
  case TL_KIND_SCHED: {
    TlUpid upid = trace->threads[tl_item_get(item, TL_COLUMN_LABEL)].upid;
    return upid ? tl_describe_process(trace, upid) : NULL;
  }
  case TL_KIND_STATE:
    return tl_item_get(item, TL_STATE_CPU) == TL_NO_CPU
               ? NULL
               : tl_describe_cpu((gint32)tl_item_get(item, TL_STATE_CPU));
  case TL_KIND_SLICE:
    return describe_slice(trace, item);
  case TL_KIND_SAMPLE:
  case TL_KIND_CALL: {
    const TlFrame *frame = &trace->frames[trace->stacks[tl_item_get(item, TL_CALL_STACK)].frame];
    return g_strdup(tl_trace_string(trace, frame->module ? frame->module : frame->file));
  }
  default:
    return NULL;
  }
}

void
tl_paint_bubble(TlCanvas *canvas, const TlStyle *style, double x, double y, const char *title,
                const char *detail)
{
  int right = canvas->width / canvas->scale;
  int bottom = canvas->height / canvas->scale;
  cairo_t *cr = canvas->cr;
  double line = tl_style_size(style, LINE_HEIGHT);
  double text_width = fmax(tl_font_measure(style->bold, title),
                           detail ? tl_font_measure(style->regular, detail) : 0);
  double width = ceil(fmin(text_width + 2 * PADDING, MIN(MAX_WIDTH, right)));
  double height = (detail ? 2 : 1) * line + PADDING;

  x = floor(fmin(x + DISTANCE, right - width));
  y = floor(y + DISTANCE + height < bottom ? y + DISTANCE : y - DISTANCE - height);
  tl_canvas_clip(canvas, 0, bottom);
  for (int corner = 0; corner < 4; corner++)
    cairo_arc(cr, corner == 0 || corner == 3 ? x + width - RADIUS : x + RADIUS,
              corner < 2 ? y + height - RADIUS : y + RADIUS, RADIUS, corner * G_PI_2,
              (corner + 1) * G_PI_2);
  tl_set_colour(cr, 0x000000, 0.86);
  cairo_fill(cr);

  y += (PADDING + line) / 2;
  tl_set_colour(cr, 0xffffff, 1);
  tl_font_draw(style->bold, cr, title, x + PADDING, y, width - 2 * PADDING);
  tl_set_colour(cr, 0xffffff, 0.8);
  if (detail)
    tl_font_draw(style->regular, cr, detail, x + PADDING, y + line, width - 2 * PADDING);
}

void
tl_paint_tooltip(TlCanvas *canvas, const TlScene *scene, double x, double y)
{
  if (scene->hovered.lane) {
    const TlTrace *trace =
        tl_layout_find_lane(scene->layout, scene->hovered.lane).band->shown->trace;
    g_autofree char *title = tl_describe_item(trace, scene->hovered);
    g_autofree char *extent = describe_extent(tl_layout_trace(scene->layout), scene->hovered);
    g_autofree char *context = describe_context(trace, scene->hovered);
    g_autofree char *detail = g_strjoin(" · ", extent, context, NULL);

    tl_paint_bubble(canvas, scene->style, x, y, title, detail);
  } else if (scene->hovered_note) {
    const TlNote *note = scene->hovered_note;
    g_autofree char *when = tl_describe_note_time(tl_layout_trace(scene->layout), note);

    tl_paint_bubble(canvas, scene->style, x, y, *note->text ? note->text : _("Note"), when);
  } else if (scene->hovered_band) {
    g_autofree char *title = tl_band_full_title(scene->hovered_band);

    if (tl_font_measure(scene->style->regular, title) > tl_scene_lanes_left(scene) - NAME_MARGINS)
      tl_paint_bubble(canvas, scene->style, x, y, title, NULL);
  }
}
