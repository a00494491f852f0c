#include "paint/canvas.h"

void
tl_canvas_init(TlCanvas *canvas, cairo_surface_t *surface, int width, int height, int scale)
{
  cairo_surface_set_device_scale(surface, scale, scale);
  *canvas = (TlCanvas){
      .cr = cairo_create(surface),
      .scale = scale,
      .width = width * scale,
      .height = height * scale,
      .clip_bottom = height * scale,
  };
  if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE) {
    g_assert(cairo_image_surface_get_format(surface) == CAIRO_FORMAT_ARGB32);
    cairo_surface_flush(surface);
    canvas->pixels = cairo_image_surface_get_data(surface);
    canvas->stride = cairo_image_surface_get_stride(surface);
    /* Cairo skips work on an image that it believes is still blank. */
    cairo_surface_mark_dirty(surface);
  }
}

void
tl_canvas_init_part(TlCanvas *part, const TlCanvas *whole, int top, int bottom)
{
  tl_canvas_init(part, cairo_get_target(whole->cr), whole->width / whole->scale, bottom - top,
                 whole->scale);
  cairo_translate(part->cr, 0, top);
  if (part->pixels)
    part->pixels += (gsize)top * whole->scale * whole->stride;
}

void
tl_canvas_clear(TlCanvas *canvas)
{
  if (canvas->pixels)
    cairo_surface_mark_dirty(cairo_get_target(canvas->cr));
  g_clear_pointer(&canvas->cr, cairo_destroy);
}

void
tl_canvas_clip(TlCanvas *canvas, int top, int bottom)
{
  canvas->clip_top = MAX(top * canvas->scale, 0);
  canvas->clip_bottom = MIN(bottom * canvas->scale, canvas->height);
  cairo_reset_clip(canvas->cr);
  cairo_rectangle(canvas->cr, 0, top, (double)canvas->width / canvas->scale, MAX(bottom - top, 0));
  cairo_clip(canvas->cr);
}

static inline guint32 *
pixel_at(const TlCanvas *canvas, int x, int y)
{
  return (guint32 *)(gpointer)(canvas->pixels + (gsize)y * canvas->stride) + x;
}

#define OPAQUE 0xff000000

static void
repeat_first_row(TlCanvas *canvas, int x, int top, int width, int bottom)
{
  for (int row = top + 1; row < bottom; row++)
    memcpy(pixel_at(canvas, x, row), pixel_at(canvas, x, top), width * sizeof(guint32));
}

void
tl_canvas_fill_pixels(TlCanvas *canvas, int x, int y, int width, int height, TlColour colour)
{
  int left = MAX(x, 0);
  int right = MIN(x + width, canvas->width);
  int top = MAX(y, canvas->clip_top);
  int bottom = MIN(y + height, canvas->clip_bottom);

  if (left >= right || top >= bottom)
    return;

  if (!canvas->pixels) {
    double unit = 1.0 / canvas->scale;
    tl_set_colour(canvas->cr, colour, 1);
    cairo_rectangle(canvas->cr, left * unit, top * unit, (right - left) * unit,
                    (bottom - top) * unit);
    cairo_fill(canvas->cr);
    return;
  }

  bool wide = right - left > 16;
  for (int row = top; row < (wide ? top + 1 : bottom); row++) {
    guint32 *pixels = pixel_at(canvas, 0, row);
    for (int column = left; column < right; column++)
      pixels[column] = colour | OPAQUE;
  }
  if (wide)
    repeat_first_row(canvas, left, top, right - left, bottom);
}

void
tl_canvas_fill(TlCanvas *canvas, int x, int y, int width, int height, TlColour colour)
{
  int scale = canvas->scale;

  tl_canvas_fill_pixels(canvas, x * scale, y * scale, width * scale, height * scale, colour);
}

void
tl_canvas_fill_columns(TlCanvas *canvas, int x, int y, int width, int height,
                       const TlColour *colours)
{
  int top = MAX(y, canvas->clip_top);
  int bottom = MIN(y + height, canvas->clip_bottom);

  width = MIN(width, canvas->width - x);
  if (width <= 0 || top >= bottom)
    return;

  if (canvas->pixels) {
    guint32 *pixels = pixel_at(canvas, x, top);
    for (int column = 0; column < width; column++)
      pixels[column] = colours[column] | OPAQUE;
    repeat_first_row(canvas, x, top, width, bottom);
    return;
  }

  for (int start = 0, end = 1; start < width; end++) {
    if (end == width || colours[end] != colours[start]) {
      tl_canvas_fill_pixels(canvas, x + start, y, end - start, height, colours[start]);
      start = end;
    }
  }
}

void
tl_canvas_fill_mark(TlCanvas *canvas, int x, int min_x, int y, int half_width, int height,
                    TlColour colour)
{
  for (int offset = MAX(-half_width, min_x - x); offset <= half_width; offset++) {
    int drop = ABS(offset) * height / (half_width + 1);
    tl_canvas_fill_pixels(canvas, x + offset, y + drop, 1, height - drop, colour);
  }
}
