/* Searches as the user types, and steps through the matches. */
#pragma once

#include "view-state.h"

#include <adwaita.h>

#define TL_TYPE_SEARCH_BAR (tl_search_bar_get_type())
G_DECLARE_FINAL_TYPE(TlSearchBar, tl_search_bar, TL, SEARCH_BAR, AdwBin)

TlSearchBar *tl_search_bar_new(TlViewState *state);

GtkSearchBar *tl_search_bar_get_bar(TlSearchBar *self);
/* Opens it, and focuses its entry. */
void tl_search_bar_start(TlSearchBar *self);
void tl_search_bar_step(TlSearchBar *self, bool forward);
void tl_search_bar_copy_text(TlSearchBar *self, TlSearchBar *other);
