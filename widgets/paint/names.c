#include "paint/names.h"

#include <math.h>

#define INDENT 12
#define ARROW_WIDTH 20
#define NAME_HEIGHT 22

static void
draw_arrow(cairo_t *cr, double x, double y, bool folded)
{
  cairo_save(cr);
  cairo_translate(cr, x, y);
  cairo_rotate(cr, folded ? -G_PI_2 : 0);
  cairo_move_to(cr, -3.5, -1.75);
  cairo_line_to(cr, 0, 1.75);
  cairo_line_to(cr, 3.5, -1.75);
  cairo_set_line_width(cr, 1.5);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cr);
  cairo_restore(cr);
}

static void
draw_pin(cairo_t *cr, double x, double y)
{
  static const double right_half[][2] = {{0, -6},  {3.5, -6}, {2.25, -4.25}, {2.25, -1},
                                         {4.5, 2}, {0.7, 2},  {0, 7}};
  const int count = G_N_ELEMENTS(right_half);

  for (int i = 0; i < count; i++)
    cairo_line_to(cr, x + right_half[i][0], y + right_half[i][1]);
  for (int i = count - 1; i >= 0; i--)
    cairo_line_to(cr, x - right_half[i][0], y + right_half[i][1]);
  cairo_fill(cr);
}

static void
draw_title(cairo_t *cr, const TlStyle *style, const TlBand *band, double x, double y, double width)
{
  TlFont *font = band->members ? style->bold : style->regular;
  /* A pinned row has left the thread that it was indented under. */
  const char *detail = band->pinned && band->owner_title ? band->owner_title : band->detail;
  double detail_width = detail ? tl_font_measure(style->small, detail) + 6 : 0;

  tl_set_colour(
      cr, band->owner_title && !band->pinned ? style->palette->dim_text : style->palette->text, 1);
  double used = tl_font_draw(font, cr, band->title, x, y, width - MIN(detail_width, width * 0.4));
  if (detail) {
    tl_set_colour(cr, style->palette->dim_text, 1);
    tl_font_draw(style->small, cr, detail, x + used + 6, y, width - used - 5.5);
  }
}

void
tl_paint_name(TlCanvas *canvas, const TlScene *scene, const TlBand *band, TlRows rows,
              int visible_top)
{
  const TlStyle *style = scene->style;
  const TlPalette *palette = style->palette;
  cairo_t *cr = canvas->cr;
  int width = tl_scene_lanes_left(scene);
  bool hovered = band == scene->hovered_band;
  TlColour background = band->members ? palette->heading : palette->background;

  if (band == scene->focused_band)
    background = tl_colour_mix(background, palette->accent, 40);
  else if (hovered)
    background = tl_colour_mix(background, palette->text, 10);
  tl_canvas_fill(canvas, 0, rows.top, width, rows.bottom - rows.top, background);
  if (!band->members)
    tl_canvas_fill(canvas, width - 1, rows.top, 1, rows.bottom - rows.top, palette->border);
  if (band == scene->focused_band)
    tl_canvas_fill(canvas, 0, rows.top, 3, rows.bottom - rows.top, palette->accent);

  int line = band->height < tl_style_size(style, 2 * NAME_HEIGHT)
                 ? band->height
                 : tl_style_size(style, NAME_HEIGHT);
  double y = MIN(MAX(rows.top, visible_top), rows.bottom - line) + line / 2.0;
  int x = 4 + (band->members ? 0 : INDENT) + (band->owner_title && !band->pinned ? INDENT : 0);

  if (tl_band_can_fold(band)) {
    tl_set_colour(cr, band->members ? palette->text : palette->dim_text, 1);
    draw_arrow(cr, x + ARROW_WIDTH / 2.0, y, band->folded);
  }
  x += ARROW_WIDTH;

  bool has_pin = !band->members && (hovered || band->pinned);
  if (has_pin) {
    tl_set_colour(cr, band->pinned ? palette->accent : palette->dim_text, band->pinned ? 1 : 0.6);
    draw_pin(cr, width - TL_PIN_WIDTH / 2.0, y);
  }

  /* An open heading has no summary beside it, so its name can run on. */
  int right = band->members && !band->folded ? scene->width : width;
  draw_title(cr, style, band, x, y, right - x - (has_pin ? TL_PIN_WIDTH : 6));
}
