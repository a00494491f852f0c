#pragma once

#include "table/table-view.h"

/* On each side of a cell's text. */
#define CELL_PADDING 8
#define ARROW_WIDTH 12
/* More of a cell than any screen shows. */
#define MAX_SHOWN_BYTES 600

typedef struct {
  int x;
  int width;
  /* What its cells need, and what the user dragged it to, or 0. */
  int natural;
  int chosen;
} ColumnPlace;

/* A row's place is its number in the order that is shown. */
struct _TlTableView {
  GtkWidget parent_instance;

  char *name;
  char *placeholder;
  TlRowSource *rows;
  GBytes *order;
  guint sort_column;
  bool descending;
  GCancellable *sorting;
  /* It was hidden while it was sorting. */
  bool sort_postponed;
  GCancellable *copying;

  ColumnPlace *columns;
  int row_height;
  /* By GtkOrientation. */
  GtkAdjustment *adjustments[2];

  /* The selection runs between these two places, or both are TL_NO_ROW. */
  guint32 cursor;
  guint32 anchor;
  guint32 hovered;
  /* The cursor is to be centred once the height is known. */
  bool centring;
  guint resized_column;
  int resized_from;
  /* What the menu was opened on. */
  guint32 menu_row;
  guint menu_column;
  GtkWidget *menu;
};

static inline guint32
tl_table_view_count_rows(const TlTableView *self)
{
  return self->rows ? self->rows->n_rows : 0;
}

static inline guint
tl_table_view_count_columns(const TlTableView *self)
{
  return self->rows ? self->rows->n_columns : 0;
}

static inline bool
tl_table_view_has_links(const TlTableView *self)
{
  return tl_table_view_count_columns(self) > 0 && self->rows->columns[0].type == TL_AS_LINK;
}

static inline double
tl_table_view_scrolled(const TlTableView *self, GtkOrientation orientation)
{
  return gtk_adjustment_get_value(self->adjustments[orientation]);
}

/* table-view.c */
void tl_table_view_move_cursor(TlTableView *self, guint32 place, bool extend);
void tl_table_view_activate_cursor(TlTableView *self);
/* Sorts by @column, or turns the sort round. */
void tl_table_view_toggle_sort(TlTableView *self, guint column);

/* columns.c */
PangoLayout *tl_table_view_new_layout(TlTableView *self, bool heading);
void tl_table_view_measure_columns(TlTableView *self);
/* Returns their whole width. */
int tl_table_view_place_columns(TlTableView *self, int room);
/* These take the widget's coordinates, and can return TL_NO_COLUMN or TL_NO_ROW. */
guint tl_table_view_column_at(TlTableView *self, double x);
guint32 tl_table_view_place_at(TlTableView *self, double y);

/* draw.c */
void tl_table_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);

/* input.c */
void tl_table_view_add_input(TlTableView *self);

/* commands.c */
void tl_table_view_install_commands(GtkWidgetClass *widget_class);
void tl_table_view_open_menu(TlTableView *self, double x, double y);
