#include "shot.h"

Shot
make_shot(TlTrace *trace, TlViewport view, int scale)
{
  Shot shot = {trace, tl_layout_new(trace),
               tl_style_new(tl_palette_get(false, false), TL_DEFAULT_FONT_FAMILY, 1, scale)};

  shot.scene = (TlScene){shot.layout, shot.style, WIDTH, HEIGHT, view};
  shot.surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH * scale, HEIGHT * scale);
  g_assert_cmpint(tl_scene_lanes_left(&shot.scene), ==, LEFT);
  return shot;
}

void
clear_shot(Shot *shot)
{
  cairo_surface_destroy(shot->surface);
  tl_style_free(shot->style);
  tl_layout_free(shot->layout);
  tl_trace_unref(shot->trace);
}

guint32
pixel(const Shot *shot, int x, int y)
{
  guint32 value;

  memcpy(&value,
         cairo_image_surface_get_data(shot->surface) +
             (gsize)y * cairo_image_surface_get_stride(shot->surface) + x * sizeof value,
         sizeof value);
  return value;
}
