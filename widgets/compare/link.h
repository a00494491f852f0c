/* Makes two view states zoom and pan together, with one moment of each kept in line. */
#pragma once

#include "analysis/compare/measure.h"
#include "view-state.h"

#define TL_TYPE_VIEW_LINK (tl_view_link_get_type())
G_DECLARE_FINAL_TYPE(TlViewLink, tl_view_link, TL, VIEW_LINK, GObject)

TlViewLink *tl_view_link_new(TlViewState *const states[TL_N_SIDES]);

/* Puts @moments in line, and widens each side's bounds to hold both traces. The view of @still
 * stays where it is. */
void tl_view_link_align(TlViewLink *self, const gint64 moments[TL_N_SIDES], TlSide still);
/* Shows the @length after the aligned moments, and on each side @margin times as much again. */
void tl_view_link_show(TlViewLink *self, gint64 length, double margin);
