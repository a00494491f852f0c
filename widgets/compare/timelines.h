/* The timelines of two sides, one above the other and on one scale, with the means to align them.
 */
#pragma once

#include "analysis/compare/measure.h"
#include "view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_TIMELINE_PAIR (tl_timeline_pair_get_type())
G_DECLARE_FINAL_TYPE(TlTimelinePair, tl_timeline_pair, TL, TIMELINE_PAIR, GtkBox)

/* It begins aligned at the starts of the sides' ranges, and takes the zoom keys that @ancestor's
 * other descendants do not use. */
TlTimelinePair *tl_timeline_pair_new(TlViewState *const states[TL_N_SIDES],
                                     const char *const titles[TL_N_SIDES], GtkWidget *ancestor);

/* Selects and shows an item on each side, aligned at their starts. Either can be no item. */
void tl_timeline_pair_reveal(TlTimelinePair *self, const TlItem items[TL_N_SIDES]);
