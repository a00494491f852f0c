#include "paint/timeline.h"

#include "paint/flags.h"
#include "paint/names.h"
#include "paint/overlays.h"
#include "paint/ruler.h"
#include "paint/strips.h"
#include "paint/waits/chain.h"

#include <glib/gi18n-lib.h>

#define SUMMARY_PADDING 4

static void
fill_blank(TlStripPainter *painter, int top, int bottom)
{
  int scale = painter->canvas->scale;

  top = MAX(top, 0);
  bottom = MIN(bottom, painter->scene->height);
  tl_canvas_fill_columns(painter->canvas, painter->left, top * scale, painter->n_columns,
                         (bottom - top) * scale, painter->blank);
}

static void
paint_heading(TlStripPainter *painter, const TlBand *heading, TlRows rows)
{
  TlCanvas *canvas = painter->canvas;
  const TlScene *scene = painter->scene;
  int scale = canvas->scale;

  tl_canvas_fill(canvas, 0, rows.top, scene->width, heading->height, painter->palette->heading);
  if (heading->folded) {
    g_autofree float *levels = g_new(float, painter->n_columns);
    TlColour hue = tl_owner_colour(painter->palette, heading->shown->trace, heading->owner);

    tl_strip_painter_begin_band(painter, heading);
    fill_blank(painter, rows.top, rows.bottom);
    tl_activity_measure(heading->activity, scene->view, levels, painter->n_columns);
    tl_paint_levels(
        canvas, painter->left,
        (TlRows){(rows.top + SUMMARY_PADDING) * scale, (rows.bottom - SUMMARY_PADDING) * scale},
        levels, painter->n_columns, tl_colour_mix(hue, painter->palette->text, 24));
  }
  tl_paint_name(canvas, scene, heading, rows, rows.top);
  tl_canvas_fill(canvas, 0, rows.bottom - 1, scene->width, 1, painter->palette->border);
}

static void
paint_strip(TlStripPainter *painter, const TlBand *band, const TlStrip *strip, int top)
{
  int scale = painter->canvas->scale;
  TlRows rows = {top * scale, (top + strip->height) * scale};

  if (strip->lane->kind == TL_KIND_STATE)
    tl_paint_states(painter, band->shown, strip->lane, rows);
  else if (strip->lane->kind == TL_KIND_COUNTER)
    tl_paint_counter(painter, band, strip->lane, rows);
  else
    tl_paint_boxes(painter, band->shown, strip->lane, rows);
}

static void
paint_band(TlStripPainter *painter, const TlBand *band, TlRows visible)
{
  const TlScene *scene = painter->scene;
  TlRows rows = tl_scene_band_rows(scene, band);
  const TlStrip *last = tl_band_strip(band, band->n_shown_strips - 1);

  tl_strip_painter_begin_band(painter, band);
  fill_blank(painter, rows.top, rows.top + tl_band_strip(band, 0)->y);
  for (guint i = tl_band_strip_index_at(band, visible.top - rows.top); i < band->n_shown_strips;
       i++) {
    const TlStrip *strip = tl_band_strip(band, i);
    if (rows.top + strip->y >= visible.bottom)
      break;
    paint_strip(painter, band, strip, rows.top + strip->y);
  }
  fill_blank(painter, rows.top + last->y + last->height, rows.bottom);

  /* A band can be taller than device pixels can count. */
  rows = (TlRows){MAX(rows.top, -scene->height), MIN(rows.bottom, 2 * scene->height)};
  tl_paint_name(painter->canvas, scene, band, rows, visible.top);
  tl_canvas_fill(painter->canvas, 0, rows.bottom - 1, scene->width, 1, painter->palette->grid);
}

static void
paint_area(TlStripPainter *painter, bool pinned)
{
  const TlScene *scene = painter->scene;
  const TlLayout *layout = scene->layout;
  TlRows area = tl_scene_area(scene, pinned);
  TlRows sticky_rows = {area.top, area.top};
  const TlBand *sticky = pinned ? NULL : tl_scene_sticky_heading(scene, &sticky_rows);
  guint end = pinned ? layout->n_pinned : layout->bands->len;
  guint first = tl_layout_band_index_at(layout, pinned ? 0 : layout->n_pinned, end,
                                        pinned ? scene->pinned_scroll : scene->scroll);
  int bottom = area.top;

  tl_canvas_clip(painter->canvas, sticky_rows.bottom, area.bottom);
  for (guint i = first; i < end && bottom < area.bottom; i++) {
    const TlBand *band = layout->bands->pdata[i];

    bottom = tl_scene_band_rows(scene, band).bottom;
    if (!band->members)
      paint_band(painter, band, (TlRows){sticky_rows.bottom, area.bottom});
    else if (band != sticky)
      paint_heading(painter, band, tl_scene_band_rows(scene, band));
  }
  if (bottom < area.bottom)
    tl_canvas_fill(painter->canvas, 0, bottom, scene->width, area.bottom - bottom,
                   painter->palette->background);
  tl_paint_outlines(painter->canvas, scene, pinned);

  tl_canvas_clip(painter->canvas, area.top, area.bottom);
  if (sticky)
    paint_heading(painter, sticky, sticky_rows);
  if (pinned)
    tl_canvas_fill(painter->canvas, 0, area.bottom - 1, scene->width, 1,
                   painter->palette->dim_text);
}

static void
paint_empty_note(TlCanvas *canvas, const TlScene *scene)
{
  const char *note =
      scene->layout->filter ? _("No track has that name") : _("Nothing in this trace has a time");
  TlFont *font = scene->style->regular;

  tl_set_colour(canvas->cr, scene->style->palette->dim_text, 1);
  tl_font_draw(font, canvas->cr, note, MAX(scene->width - tl_font_measure(font, note), 0) / 2,
               scene->height / 2.0, scene->width);
}

void
tl_paint_timeline(TlCanvas *canvas, const TlScene *scene)
{
  g_auto(TlStripPainter) painter;

  tl_strip_painter_init(&painter, canvas, scene);
  tl_paint_ruler(canvas, scene);
  paint_area(&painter, true);
  paint_area(&painter, false);
  if (scene->layout->bands->len == 0)
    paint_empty_note(canvas, scene);
  if (scene->waits)
    tl_paint_wait_chain(canvas, scene, scene->waits);
  tl_paint_flags(canvas, scene);
  tl_paint_guides(canvas, scene);
}
