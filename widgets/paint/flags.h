/* The layout's notes: flags in a row under the ruler, and lines down the lanes. */
#pragma once

#include "notes/notes.h"
#include "paint/canvas.h"
#include "paint/scene.h"

void tl_paint_flags(TlCanvas *canvas, const TlScene *scene);
/* The note whose flag is at a point, or NULL. */
const TlNote *tl_scene_note_at(const TlScene *scene, double x, double y);

/* "at 1.250 s", or that and its length. */
char *tl_describe_note_time(const TlTrace *trace, const TlNote *note);
