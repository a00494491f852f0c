/* The user's folds, pins and heights, by names that hold from one load and language to the next. */
#pragma once

#include "notes/notes.h"
#include "paint/layout.h"

/* A view of the whole trace, with the bands that are not as they were at first. */
TlSavedView *tl_layout_save_choices(const TlLayout *layout);
void tl_layout_apply_choices(TlLayout *layout, const TlSavedView *view);

TlViewport tl_saved_viewport(const TlSavedView *view, const TlLayout *layout);
