/* A scene of a trace, with a blank image to paint it on. */
#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* With this width the names take 200 units, and the lanes 1,000. */
#define WIDTH 1200
#define LEFT 200
#define HEIGHT 300

typedef struct {
  TlTrace *trace;
  TlLayout *layout;
  TlStyle *style;
  TlScene scene;
  cairo_surface_t *surface;
} Shot;

/* Takes @trace. */
Shot make_shot(TlTrace *trace, TlViewport view, int scale);
void clear_shot(Shot *shot);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shot, clear_shot)

guint32 pixel(const Shot *shot, int x, int y);
