#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* Names the hovered item, or a hovered band whose name does not fit, beside the pointer. Unlike the
 * toolkit's tooltip, it needs no wait and follows the pointer along a lane. */
void tl_paint_tooltip(TlCanvas *canvas, const TlScene *scene, double x, double y);
