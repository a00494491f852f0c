#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* The band's cell in the column of names. The name stays at @visible_top if the band starts above.
 */
void tl_paint_name(TlCanvas *canvas, const TlScene *scene, const TlBand *band, TlRows rows,
                   int visible_top);
