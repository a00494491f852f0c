#include "paint/ruler.h"

#include "base/units.h"

#include <math.h>

#define TICK_SPACING 96
/* A label has at most this many steps in it, which is five digits. */
#define MAX_STEPS_IN_LABEL 20000
#define LARGEST_STEP (TL_MAX_TIME / 10)

static gint64
power_of_ten_below(double value)
{
  gint64 power = 1;

  while (power < LARGEST_STEP / 10 && (double)power * 10 <= value)
    power *= 10;
  return power;
}

TlTicks
tl_ticks_for(TlViewport view, gint64 origin, double width, double min_spacing)
{
  double least_step = view.span * min_spacing / MAX(width, 1);
  gint64 power = power_of_ten_below(least_step);
  double multiple = least_step / (double)power;
  TlTicks ticks = {.step = power * (multiple <= 1   ? 1
                                    : multiple <= 2 ? 2
                                    : multiple <= 5 ? 5
                                                    : 10)};
  gint64 from = MAX(view.start - origin + (view.fraction > 0), 0);
  gint64 to = tl_viewport_time(view, 1) - origin;

  if (to < from)
    return ticks;

  gint64 first_step = from / ticks.step + (from % ticks.step != 0);
  ticks.count = (int)CLAMP(to / ticks.step - first_step + 1, 0, 1000);
  ticks.first = ticks.count ? first_step * ticks.step : 0;
  if (first_step > MAX_STEPS_IN_LABEL)
    ticks.base = from - from % (power_of_ten_below(view.span) * 10);
  return ticks;
}

char *
tl_ticks_label(TlTicks ticks, int index)
{
  gint64 time = ticks.first + index * ticks.step - ticks.base;

  if (time == 0)
    return g_strdup(ticks.base ? "+0" : "0");
  return g_strconcat(ticks.base ? "+" : "",
                     tl_format_time(time, power_of_ten_below((double)ticks.step)).text, NULL);
}

TlTicks
tl_scene_ticks(const TlScene *scene)
{
  return tl_ticks_for(scene->view, tl_layout_trace(scene->layout)->start,
                      scene->width - tl_scene_lanes_left(scene),
                      tl_style_size(scene->style, TICK_SPACING));
}

/* The label with the selected range's length. Its width is 0 if no range is in view. */
typedef struct {
  int range_left;
  int range_width;
  int x;
  int width;
  TlQuantity length;
} RangeTag;

static RangeTag
place_range_tag(const TlScene *scene)
{
  RangeTag tag = {0};
  if (!scene->range)
    return tag;

  int lanes_left = tl_scene_lanes_left(scene);
  double left = fmax(tl_scene_x(scene, scene->range->from), lanes_left);
  double right = fmin(tl_scene_x(scene, scene->range->to), scene->width);
  if (right < left)
    return tag;

  tag.range_left = (int)left;
  tag.range_width = (int)right - (int)left + 1;
  tag.length = tl_format_duration((double)(scene->range->to - scene->range->from));
  tag.width = (int)tl_font_measure(scene->style->small, tag.length.text) + 16;
  tag.x = CLAMP((int)(left + right - tag.width) / 2, lanes_left, scene->width - tag.width);
  return tag;
}

static void
paint_ticks(TlCanvas *canvas, const TlScene *scene, const RangeTag *tag, int height)
{
  const TlStyle *style = scene->style;
  TlTicks ticks = tl_scene_ticks(scene);
  gint64 origin = tl_layout_trace(scene->layout)->start;

  for (int i = 0; i < ticks.count; i++) {
    double x = floor(tl_scene_x(scene, origin + ticks.first + i * ticks.step));
    g_autofree char *label = tl_ticks_label(ticks, i);
    double right = x + 5 + tl_font_measure(style->small, label);

    tl_canvas_fill(canvas, (int)x, height / 4, 1, height - height / 4, style->palette->border);
    tl_set_colour(canvas->cr, style->palette->dim_text, 1);
    if (right <= scene->width && (right < tag->x || x > tag->x + tag->width))
      tl_font_draw(style->small, canvas->cr, label, x + 5, height / 2.0, scene->width);
  }

  if (ticks.base) {
    TlQuantity base = tl_format_time(ticks.base, power_of_ten_below(scene->view.span) * 10);
    double room = tl_scene_lanes_left(scene) - 16;
    double x = 8 + MAX(room - tl_font_measure(style->regular, base.text), 0);

    tl_set_colour(canvas->cr, style->palette->text, 1);
    tl_font_draw(style->regular, canvas->cr, base.text, x, height / 2.0, room);
  }
}

static guint32
first_loss_from(const TlTrace *trace, gint64 ts)
{
  guint32 first = 0;

  for (guint32 step = 1U << 31; step > 0; step /= 2) {
    if (step <= trace->n_losses - first && trace->losses[first + step - 1].ts < ts)
      first += step;
  }
  return first;
}

static void
paint_losses(TlCanvas *canvas, const TlScene *scene, int height)
{
  const TlTrace *trace = tl_layout_trace(scene->layout);
  int scale = canvas->scale;
  int left = tl_scene_lanes_left(scene);

  for (guint32 i = first_loss_from(trace, scene->view.start); i < trace->n_losses;) {
    double x = tl_scene_x(scene, trace->losses[i].ts);
    if (x > scene->width)
      break;
    tl_canvas_fill_mark(canvas, (int)(x * scale), left * scale, (height - 8) * scale, 4 * scale,
                        7 * scale, scene->style->palette->loss);
    guint32 beyond =
        first_loss_from(trace, tl_viewport_time(scene->view, tl_scene_position(scene, x + 2)));
    i = MAX(i + 1, beyond);
  }
}

static void
paint_range(TlCanvas *canvas, const TlScene *scene, const RangeTag *tag, int height)
{
  const TlStyle *style = scene->style;

  tl_canvas_fill(canvas, tag->range_left, height - 4, tag->range_width, 3, style->palette->accent);
  tl_canvas_fill(canvas, tag->x, 3, tag->width, height - 6, style->palette->accent);
  tl_set_colour(canvas->cr, style->palette->background, 1);
  tl_font_draw(style->small, canvas->cr, tag->length.text, tag->x + 8, height / 2.0, tag->width);
}

void
tl_paint_ruler(TlCanvas *canvas, const TlScene *scene)
{
  int height = tl_scene_flag_rows(scene).top;
  RangeTag tag = place_range_tag(scene);

  tl_canvas_clip(canvas, 0, height);
  tl_canvas_fill(canvas, 0, 0, scene->width, height, scene->style->palette->background);
  paint_ticks(canvas, scene, &tag, height);
  tl_canvas_fill(canvas, 0, height - 1, scene->width, 1, scene->style->palette->border);
  paint_losses(canvas, scene, height);
  if (tag.width)
    paint_range(canvas, scene, &tag, height);
}
