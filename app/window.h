#pragma once

#include "tab.h"

#define TL_TYPE_WINDOW (tl_window_get_type())
G_DECLARE_FINAL_TYPE(TlWindow, tl_window, TL, WINDOW, AdwApplicationWindow)

/* A tab for each of @paths, or one for them all. The first also takes files of notes. */
void tl_window_open_each(TlWindow *self, const char *const *paths);
void tl_window_open_together(TlWindow *self, const char *const *paths);

/* The selected tab, or NULL. */
TlTab *tl_window_get_tab(TlWindow *self);
/* Selects and returns a tab that fits, or returns NULL. */
TlTab *tl_window_select_tab(TlWindow *self, bool (*fits)(TlTab *tab, gconstpointer data),
                            gconstpointer data);

/* As tl_toast(). */
void tl_window_toast(TlWindow *self, const char *text);
