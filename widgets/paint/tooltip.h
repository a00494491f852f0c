#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* One or two lines beside a point. @detail can be NULL. */
void tl_paint_bubble(TlCanvas *canvas, const TlStyle *style, double x, double y, const char *title,
                     const char *detail);

/* Names the hovered item, or a hovered band whose name does not fit, beside the pointer. Unlike the
 * toolkit's tooltip, it needs no wait and follows the pointer along a lane. */
void tl_paint_tooltip(TlCanvas *canvas, const TlScene *scene, double x, double y);
