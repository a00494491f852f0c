/* An open trace: the search bar, the overview, the timeline and the panels, around one view state.
 */
#pragma once

#include "view-state.h"

#include <adwaita.h>

#define TL_TYPE_TRACE_VIEW (tl_trace_view_get_type())
G_DECLARE_FINAL_TYPE(TlTraceView, tl_trace_view, TL, TRACE_VIEW, GtkBox)

/* Takes @layout and @notebook. It looks where an @earlier view of the same files did, or else where
 * this trace was last left. */
GtkWidget *tl_trace_view_new(TlLayout *layout, TlNotebook *notebook, TlTraceView *earlier);

TlViewState *tl_trace_view_get_state(TlTraceView *self);
GtkSearchBar *tl_trace_view_get_search_bar(TlTraceView *self);
void tl_trace_view_start_search(TlTraceView *self);

/* The notes with the view, for a colleague, and back. */
TlNotes *tl_trace_view_export_notes(TlTraceView *self);
void tl_trace_view_show_notes(TlTraceView *self, const TlNotes *notes);
