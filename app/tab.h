/* One tab: a trace while it loads, once it is open, or the reason why it was refused.
 *
 * Signals:
 *   "changed"        its title, whether it is loading, its view or its notes
 *   "opened"         a load succeeded
 *   "failed"         with a title and a message; the view that it had stays
 *   "dismissed"      the user gave up on it */
#pragma once

#include "trace-view.h"

#define TL_TYPE_TAB (tl_tab_get_type())
G_DECLARE_FINAL_TYPE(TlTab, tl_tab, TL, TAB, AdwBin)

/* Loads @paths, which start with any that the tab has, keeping the view and the shifts. */
void tl_tab_load(TlTab *self, const char *const *paths);
/* Loads its paths again, with a shift for each. */
void tl_tab_shift(TlTab *self, const gint64 *shifts);
/* Loads its paths again, and from now on looks for binaries in @folders too. */
void tl_tab_add_symbols(TlTab *self, const char *const *folders);
void tl_tab_cancel(TlTab *self);
/* Lets go of its trace, which would otherwise last as long as the animation of its closing. */
void tl_tab_empty(TlTab *self);

const char *const *tl_tab_get_paths(TlTab *self);
bool tl_tab_is_loading(TlTab *self);
bool tl_tab_can_reload(TlTab *self);
/* NULL until a load has succeeded. */
TlTraceView *tl_tab_get_view(TlTab *self);
