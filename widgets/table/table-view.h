/* Shows, sorts, copies and saves any number of rows.
 *
 * It draws the cells that are on screen and keeps nothing for the others. A GtkColumnView makes
 * widgets for two hundred rows at every change of its model, which stalls typing in a filter.
 *
 * Signal:
 *   "row-activated" (guint row)  by a click or a key; a row is numbered as it is before sorting
 *
 * If its first column is TL_AS_LINK, the arrow keys only select, and Return activates. */
#pragma once

#include "analysis/inspect/rows.h"

#include <gtk/gtk.h>

#define TL_TYPE_TABLE_VIEW (tl_table_view_get_type())
G_DECLARE_FINAL_TYPE(TlTableView, tl_table_view, TL, TABLE_VIEW, GtkWidget)

#define TL_NO_ROW G_MAXUINT32
#define TL_NO_COLUMN G_MAXUINT

/* @name is for screen readers and for the saved file. */
TlTableView *tl_table_view_new(const char *name);
/* Returns a new AdwToastOverlay, for its messages, with it in a scrolled window. */
GtkWidget *tl_table_view_wrap(TlTableView *self);
/* Returns a new button for a toolbar, which saves its rows as CSV. */
GtkWidget *tl_table_view_new_save_button(TlTableView *self);

/* @rows can be NULL. The sort and the widths stay if the titles are the same as before. */
void tl_table_view_set_rows(TlTableView *self, TlRowSource *rows);
TlRowSource *tl_table_view_get_rows(TlTableView *self);
/* Shown while there are no rows. */
void tl_table_view_set_placeholder(TlTableView *self, const char *text);

/* Of the rows that are set, or TL_NO_COLUMN for their own order. */
void tl_table_view_sort(TlTableView *self, guint column, bool descending);

/* Returns TL_NO_ROW if there is none. */
guint32 tl_table_view_get_selected(TlTableView *self);
/* Scrolls to it, but does not activate it. */
void tl_table_view_select(TlTableView *self, guint32 row);
void tl_table_view_centre_selected(TlTableView *self);
