/* What the pointer and the keys do in a table. */
#include "controls.h"
#include "table/table-private.h"
#include "telling.h"

#include <math.h>

/* How near to a title's edge the pointer must be to drag it. */
#define EDGE_REACH 4
#define MIN_COLUMN_WIDTH (4 * CELL_PADDING)
#define MAX_TOOLTIP_BYTES 1500

/* The column whose right edge is there. */
static guint
edge_at(TlTableView *self, double x, double y)
{
  guint column = tl_table_view_column_at(self, x - EDGE_REACH);

  if (y >= self->row_height || column == tl_table_view_column_at(self, x + EDGE_REACH))
    return TL_NO_COLUMN;
  return column;
}

static void
press_title(TlTableView *self, double x, double y)
{
  guint column = tl_table_view_column_at(self, x);

  self->resized_column = edge_at(self, x, y);
  if (self->resized_column != TL_NO_COLUMN)
    self->resized_from = self->columns[self->resized_column].width;
  else if (column != TL_NO_COLUMN)
    tl_table_view_toggle_sort(self, column);
}

static void
on_pressed(TlTableView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkEventController *controller = GTK_EVENT_CONTROLLER(gesture);
  bool extend = gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK;
  guint32 place = tl_table_view_place_at(self, y);

  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_SECONDARY) {
    if (place < MIN(self->cursor, self->anchor) || place > MAX(self->cursor, self->anchor))
      tl_table_view_move_cursor(self, place, false);
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  } else if (y < self->row_height) {
    press_title(self, x, y);
  } else if (place != TL_NO_ROW) {
    tl_table_view_move_cursor(self, place, extend);
    /* After a link, the second click of two would land on other rows. */
    if (!extend && (n_presses == 1 || !tl_table_view_has_links(self)))
      tl_table_view_activate_cursor(self);
  }
}

static void
on_released(TlTableView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
    tl_table_view_open_menu(self, x, y);
}

static void
on_dragged(TlTableView *self, double x, double y)
{
  if (self->resized_column == TL_NO_COLUMN)
    return;
  /* Otherwise those before it would give way, and its edge would leave the pointer. */
  for (guint column = 0; column < self->resized_column; column++)
    self->columns[column].chosen = self->columns[column].width;
  self->columns[self->resized_column].chosen = MAX(self->resized_from + (int)x, MIN_COLUMN_WIDTH);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void
on_drag_ended(TlTableView *self)
{
  self->resized_column = TL_NO_COLUMN;
}

static void
set_hovered(TlTableView *self, guint32 place)
{
  if (place != self->hovered)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->hovered = place;
}

static void
on_motion(TlTableView *self, double x, double y)
{
  bool resizing = self->resized_column != TL_NO_COLUMN || edge_at(self, x, y) != TL_NO_COLUMN;

  set_hovered(self, tl_table_view_place_at(self, y));
  if (resizing)
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "col-resize");
  else if (self->hovered != TL_NO_ROW && tl_table_view_has_links(self))
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "pointer");
  else
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
}

static void
on_left(TlTableView *self)
{
  set_hovered(self, TL_NO_ROW);
}

/* Returns NULL unless the cell is too narrow for it. */
static char *
get_hidden_text(TlTableView *self, guint32 place, guint column)
{
  g_autoptr(PangoLayout) layout = tl_table_view_new_layout(self, false);
  g_autoptr(GString) text = g_string_new(NULL);
  int width;

  tl_rows_append_cell(self->rows, tl_order_row(self->order, place), column, MAX_TOOLTIP_BYTES,
                      text);
  pango_layout_set_text(layout, text->str, -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width > self->columns[column].width - 2 * CELL_PADDING ? tl_break_long_words(text->str)
                                                                : NULL;
}

static gboolean
on_query_tooltip(TlTableView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  guint column = tl_table_view_column_at(self, x);
  guint32 place = tl_table_view_place_at(self, y);
  g_autofree char *text = NULL;

  if (by_keyboard || column == TL_NO_COLUMN)
    return FALSE;
  if (y < self->row_height)
    text = g_strdup(self->rows->columns[column].tooltip);
  else if (place != TL_NO_ROW)
    text = get_hidden_text(self, place, column);
  gtk_tooltip_set_text(tooltip, text);
  return text != NULL;
}

/* How many rows a key moves by. */
static double
distance_of_key(TlTableView *self, guint key)
{
  double page = MAX(gtk_widget_get_height(GTK_WIDGET(self)) / self->row_height - 2, 1);

  switch (key) {
  case GDK_KEY_Up:
  case GDK_KEY_KP_Up:
    return -1;
  case GDK_KEY_Down:
  case GDK_KEY_KP_Down:
    return 1;
  case GDK_KEY_Page_Up:
  case GDK_KEY_KP_Page_Up:
    return -page;
  case GDK_KEY_Page_Down:
  case GDK_KEY_KP_Page_Down:
    return page;
  case GDK_KEY_Home:
  case GDK_KEY_KP_Home:
    return -INFINITY;
  case GDK_KEY_End:
  case GDK_KEY_KP_End:
    return INFINITY;
  default:
    return 0;
  }
}

static void
step_cursor(TlTableView *self, double distance, bool extend)
{
  double top = ceil(tl_table_view_scrolled(self, GTK_ORIENTATION_VERTICAL) / self->row_height);
  double place = self->cursor == TL_NO_ROW ? top - (distance > 0) : self->cursor;

  place = CLAMP(place + distance, 0, self->rows->n_rows - 1);
  tl_table_view_move_cursor(self, (guint32)place, extend);
  if (!extend && !tl_table_view_has_links(self))
    tl_table_view_activate_cursor(self);
}

static gboolean
on_key_pressed(TlTableView *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkAdjustment *sideways = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
  double distance = distance_of_key(self, key);

  if (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK) || tl_table_view_count_rows(self) == 0)
    return FALSE;
  if (distance != 0)
    step_cursor(self, distance, modifiers & GDK_SHIFT_MASK);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    gtk_adjustment_set_value(sideways, gtk_adjustment_get_value(sideways) +
                                           (key == GDK_KEY_Left ? -3 : 3) * self->row_height);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    tl_table_view_activate_cursor(self);
  else
    return FALSE;
  return TRUE;
}

void
tl_table_view_add_input(TlTableView *self)
{
  gpointer click =
      tl_add_controller(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_pressed));
  gpointer drag =
      tl_add_controller(self, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_dragged));
  gpointer motion =
      tl_add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));

  gtk_gesture_single_set_button(click, 0);
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_ended), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_left), self);
  tl_add_controller(self, gtk_event_controller_key_new(), "key-pressed",
                    G_CALLBACK(on_key_pressed));
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
  g_signal_connect(self, "notify::has-focus", G_CALLBACK(gtk_widget_queue_draw), NULL);
}
