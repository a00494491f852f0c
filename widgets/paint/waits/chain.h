/* Draws what a thread was waiting for over the threads' states. */
#pragma once

#include "analysis/waits/waits.h"
#include "paint/canvas.h"
#include "paint/scene.h"

/* Its cost depends on the scene's width, and not on the number of steps. */
void tl_paint_wait_chain(TlCanvas *canvas, const TlScene *scene, const TlWaits *waits);
