#pragma once

#include "tab.h"

#define TL_TYPE_WINDOW (tl_window_get_type())
G_DECLARE_FINAL_TYPE(TlWindow, tl_window, TL, WINDOW, AdwApplicationWindow)

/* A tab for each of @paths, or one for them all. */
void tl_window_open_each(TlWindow *self, const char *const *paths);
void tl_window_open_together(TlWindow *self, const char *const *paths);

/* The selected tab, or NULL. */
TlTab *tl_window_get_tab(TlWindow *self);
