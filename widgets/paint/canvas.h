/* Fills boxes on whole device pixels. On an image they are written straight into its memory, which
 * is forty times as fast as Cairo's fills; on SVG and PDF they are merged into runs. */
#pragma once

#include "paint/palette.h"

typedef struct {
  /* For everything else, in units. */
  cairo_t *cr;
  int scale;
  /* The rest is in device pixels. */
  int width;
  int height;
  int clip_top;
  int clip_bottom;
  guint8 *pixels;
  int stride;
} TlCanvas;

/* @width and @height are in units; an image is ARGB32, and @scale times as large. */
void tl_canvas_init(TlCanvas *canvas, cairo_surface_t *surface, int width, int height, int scale);
/* A canvas on the heights from @top to @bottom of another, in units. */
void tl_canvas_init_part(TlCanvas *part, const TlCanvas *whole, int top, int bottom);
void tl_canvas_clear(TlCanvas *canvas);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCanvas, tl_canvas_clear)

/* Limits all drawing, Cairo's too, to the heights from @top to @bottom, in units. */
void tl_canvas_clip(TlCanvas *canvas, int top, int bottom);

/* In units. */
void tl_canvas_fill(TlCanvas *canvas, int x, int y, int width, int height, TlColour colour);

/* The rest are in device pixels. */
void tl_canvas_fill_pixels(TlCanvas *canvas, int x, int y, int width, int height, TlColour colour);
/* Repeats one row of colours downwards. */
void tl_canvas_fill_columns(TlCanvas *canvas, int x, int y, int width, int height,
                            const TlColour *colours);
/* A triangle that points up at @x. Nothing left of @min_x is drawn. */
void tl_canvas_fill_mark(TlCanvas *canvas, int x, int min_x, int y, int half_width, int height,
                         TlColour colour);
