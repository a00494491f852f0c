/* The pictures that the window, `render` and the tests share. */
#pragma once

#include "paint/canvas.h"
#include "paint/scene.h"

/* The ruler and the bands, on the whole canvas. */
void tl_paint_timeline(TlCanvas *canvas, const TlScene *scene);

#define TL_OVERVIEW_HEIGHT 40

/* The whole trace's activity with the scene's view marked, on the whole canvas. */
void tl_paint_overview(TlCanvas *canvas, const TlScene *scene);
