#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* Round times since the trace's start, far enough apart for their labels. */
typedef struct {
  gint64 first;
  gint64 step;
  int count;
  /* Labels count from here, which is 0 until the times get too long to read. */
  gint64 base;
} TlTicks;

TlTicks tl_ticks_for(TlViewport view, gint64 origin, double width, double min_spacing);
/* Returns a new string. */
char *tl_ticks_label(TlTicks ticks, int index);

TlTicks tl_scene_ticks(const TlScene *scene);
void tl_paint_ruler(TlCanvas *canvas, const TlScene *scene);
