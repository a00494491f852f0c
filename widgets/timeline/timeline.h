/* The ruler and the tracks. It scrolls vertically inside a GtkScrolledWindow.
 *
 * Signals:
 *   "item-picked"   the user selected an item here, and not in a panel
 *   "range-picked"  the same for a range */
#pragma once

#include "paint/scene.h"
#include "painted.h"
#include "view-state.h"

#define TL_TYPE_TIMELINE (tl_timeline_get_type())
G_DECLARE_FINAL_TYPE(TlTimeline, tl_timeline, TL, TIMELINE, TlPainted)

GtkWidget *tl_timeline_new(TlViewState *state);

/* Takes the keys that @ancestor's other descendants do not use, so that zooming works wherever
 * the focus is. */
void tl_timeline_listen_for_keys(TlTimeline *self, GtkWidget *ancestor);

/* What the next frame shows, and where. */
TlScene tl_timeline_get_scene(TlTimeline *self);
