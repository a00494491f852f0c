#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* The outlines of the hovered and the selected item, if they are in the pinned or scrolling part.
 */
void tl_paint_outlines(TlCanvas *canvas, const TlScene *scene, bool pinned);
/* What crosses bands: the selection's arrows, and the lines at a moment and at a range's ends. */
void tl_paint_guides(TlCanvas *canvas, const TlScene *scene);
