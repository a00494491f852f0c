/* What one tab is looking at. Every widget of the tab observes this, and none knows another.
 *
 * Signals, all with no arguments:
 *   "viewport-changed"
 *   "destination-changed"  the viewport should move there
 *   "selection-changed"  the item or the range
 *   "scope-changed"      the range alone
 *   "search-changed"
 *   "waits-changed"
 *   "layout-changed"     tracks were added, folded, pinned, resized or filtered
 *   "notes-changed"
 *   "reveal"             the selection should be brought into view */
#pragma once

#include "analysis/scope.h"
#include "analysis/search.h"
#include "analysis/waits/waits.h"
#include "notes/notebook.h"
#include "paint/viewport.h"
#include "store/links.h"

typedef struct TlLayout TlLayout;

#define TL_TYPE_VIEW_STATE (tl_view_state_get_type())
G_DECLARE_FINAL_TYPE(TlViewState, tl_view_state, TL, VIEW_STATE, GObject)

/* Takes @layout. */
TlViewState *tl_view_state_new(TlLayout *layout);

TlTrace *tl_view_state_get_trace(TlViewState *self);
TlLayout *tl_view_state_get_layout(TlViewState *self);
/* To be called after changing the layout. */
void tl_view_state_layout_changed(TlViewState *self);
/* Pins the tracks of a small trace made from a query, on the same clock. */
void tl_view_state_add_tracks(TlViewState *self, TlTrace *tracks);

/* The whole trace, with a margin. */
TlViewport tl_view_state_get_bounds(TlViewState *self);
TlViewport tl_view_state_get_viewport(TlViewState *self);
/* Where the viewport is on its way to. */
TlViewport tl_view_state_get_destination(TlViewState *self);
/* Moves at once, as in a drag. */
void tl_view_state_set_viewport(TlViewState *self, TlViewport viewport);
/* Moves smoothly. Steps in quick succession are one entry in the history, and a jump is its own. */
void tl_view_state_step_to(TlViewState *self, TlViewport destination);
void tl_view_state_jump_to(TlViewState *self, TlViewport destination);
/* Covers a fraction of the way that is left to the destination. */
void tl_view_state_advance(TlViewState *self, double progress);
/* Returns false at the end of the history. */
bool tl_view_state_travel(TlViewState *self, bool forward);

/* The selected item and the selected range are independent, so that a row of a panel that follows
 * the range can select an item without changing the panel. */
TlItem tl_view_state_get_item(TlViewState *self);
/* The trace that the item is from: the tab's own, or that of added tracks. */
TlTrace *tl_view_state_get_item_trace(TlViewState *self);
/* TlLink items of the selected item. */
const GArray *tl_view_state_get_links(TlViewState *self);
void tl_view_state_select_item(TlViewState *self, TlItem item);
/* Also unfolds, scrolls and zooms as needed to show it. */
void tl_view_state_reveal_item(TlViewState *self, TlItem item);

/* Marks a moment that is no item, such as an event, on its thread or else its CPU, and shows it.
 * It takes the place of the selected item. */
void tl_view_state_reveal_moment(TlViewState *self, gint64 ts, TlOwner owner);
/* Returns TL_NO_TIME if there is none. */
gint64 tl_view_state_get_moment(TlViewState *self, TlOwner *owner);

/* The selected range and tracks, or else the whole trace. */
TlScope *tl_view_state_get_scope(TlViewState *self);
/* NULL selects no range. */
void tl_view_state_set_scope(TlViewState *self, TlScope *scope);

/* Selects a range over all the tracks, or a moment if the times are equal. */
void tl_view_state_select_times(TlViewState *self, gint64 from, gint64 to);
void tl_view_state_reveal_times(TlViewState *self, gint64 from, gint64 to);

/* NULL where no notes can be made. It is set once, and taken. */
TlNotebook *tl_view_state_get_notebook(TlViewState *self);
void tl_view_state_set_notebook(TlViewState *self, TlNotebook *notebook);

/* NULL while nothing is searched for. */
TlSearch *tl_view_state_get_search(TlViewState *self);
void tl_view_state_set_search(TlViewState *self, TlSearch *search);

/* What a thread was waiting for, or NULL while that is not asked. */
TlWaits *tl_view_state_get_waits(TlViewState *self);
void tl_view_state_set_waits(TlViewState *self, TlWaits *waits);
