#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* The selected range on one band. */
void tl_paint_range_on_band(TlCanvas *canvas, const TlScene *scene, const TlBand *band,
                            TlRows rows);
/* The outlines of the hovered and the selected item, if they are in the pinned or scrolling part.
 */
void tl_paint_outlines(TlCanvas *canvas, const TlScene *scene, bool pinned);
/* What crosses bands: the selection's arrows, and the lines at a moment and at a range's ends. */
void tl_paint_guides(TlCanvas *canvas, const TlScene *scene);
