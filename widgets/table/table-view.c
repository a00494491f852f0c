#include "controls.h"
#include "job.h"
#include "table/table-private.h"

#include <adwaita.h>

#define ROW_PADDING 3
/* So few rows are sorted at once, so that they are never seen in another order. */
#define MAX_ROWS_SORTED_AT_ONCE 5000

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
  PROP_HAS_ROWS,
};

static guint row_activated_signal;

static gboolean
get_border(GtkScrollable *scrollable, GtkBorder *border)
{
  *border = (GtkBorder){.top = (gint16)TL_TABLE_VIEW(scrollable)->row_height};
  return TRUE;
}

static void
init_scrollable(GtkScrollableInterface *interface)
{
  interface->get_border = get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TlTableView, tl_table_view, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, init_scrollable))

/* Scrolling */

static void
configure_adjustment(GtkAdjustment *adjustment, double size, double page, double step)
{
  gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, MAX(size, page),
                           step, page, page);
}

static void
update_extent(TlTableView *self)
{
  int width = gtk_widget_get_width(GTK_WIDGET(self));
  int height = MAX(gtk_widget_get_height(GTK_WIDGET(self)) - self->row_height, 0);

  configure_adjustment(self->adjustments[GTK_ORIENTATION_HORIZONTAL],
                       tl_table_view_place_columns(self, width), width, self->row_height);
  configure_adjustment(self->adjustments[GTK_ORIENTATION_VERTICAL],
                       (double)tl_table_view_count_rows(self) * self->row_height, height,
                       self->row_height);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_scrolled(TlTableView *self)
{
  self->hovered = TL_NO_ROW;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
set_adjustment(TlTableView *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment **slot = &self->adjustments[orientation];

  if (*slot)
    g_signal_handlers_disconnect_by_data(*slot, self);
  g_clear_object(slot);
  *slot = g_object_ref_sink(adjustment ? adjustment : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
  g_signal_connect_object(*slot, "value-changed", G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

/* The selection */

guint32
tl_table_view_get_selected(TlTableView *self)
{
  return self->cursor == TL_NO_ROW ? TL_NO_ROW : tl_order_row(self->order, self->cursor);
}

/* The cells are only drawn, so a screen reader gets the selected row as a description. */
static void
describe_cursor(TlTableView *self)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint column = 0; self->cursor != TL_NO_ROW && column < self->rows->n_columns; column++) {
    g_string_append_printf(text, "%s%s: ", column ? ", " : "", self->rows->columns[column].title);
    tl_rows_append_cell(self->rows, tl_table_view_get_selected(self), column, MAX_SHOWN_BYTES,
                        text);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 text->str, -1);
}

void
tl_table_view_move_cursor(TlTableView *self, guint32 place, bool extend)
{
  double top = (double)place * self->row_height;

  self->cursor = place;
  if (!extend || self->anchor == TL_NO_ROW)
    self->anchor = place;
  if (place != TL_NO_ROW)
    gtk_adjustment_clamp_page(self->adjustments[GTK_ORIENTATION_VERTICAL], top,
                              top + self->row_height);
  describe_cursor(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
tl_table_view_select(TlTableView *self, guint32 row)
{
  guint32 place = row < tl_table_view_count_rows(self) ? row : TL_NO_ROW;

  if (self->order && place != TL_NO_ROW) {
    const guint32 *order = g_bytes_get_data(self->order, NULL);
    for (place = 0; order[place] != row;)
      place++;
  }
  tl_table_view_move_cursor(self, place, false);
}

void
tl_table_view_centre_selected(TlTableView *self)
{
  self->centring = true;
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

void
tl_table_view_activate_cursor(TlTableView *self)
{
  if (self->cursor != TL_NO_ROW)
    g_signal_emit(self, row_activated_signal, 0, tl_table_view_get_selected(self));
}

/* Sorting */

typedef struct {
  TlRowSource *rows;
  guint column;
  bool descending;
} SortRequest;

static gpointer
run_sort(gpointer input, GCancellable *cancellable, GError **error)
{
  SortRequest *request = input;

  return tl_rows_sort(request->rows, request->column, request->descending, cancellable);
}

static void
free_sort_request(gpointer input)
{
  tl_rows_unref(((SortRequest *)input)->rows);
  g_free(input);
}

static void
take_order(gpointer owner, gpointer order, const GError *error)
{
  TlTableView *self = owner;
  guint32 selected = tl_table_view_get_selected(self);

  g_clear_pointer(&self->order, g_bytes_unref);
  self->order = order;
  tl_table_view_select(self, selected);
  gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
}

static const TlJob sort_job = {run_sort, free_sort_request, (GDestroyNotify)g_bytes_unref,
                               take_order};

void
tl_table_view_sort(TlTableView *self, guint column, bool descending)
{
  self->sort_column = column;
  self->descending = descending;
  self->sort_postponed = false;
  tl_job_cancel(&self->sorting);
  if (column >= tl_table_view_count_columns(self)) {
    take_order(self, NULL, NULL);
  } else if (self->rows->n_rows <= MAX_ROWS_SORTED_AT_ONCE) {
    take_order(self, tl_rows_sort(self->rows, column, descending, NULL), NULL);
  } else {
    SortRequest request = {tl_rows_ref(self->rows), column, descending};
    tl_job_start(&self->sorting, &sort_job, g_memdup2(&request, sizeof request), self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
  }
}

void
tl_table_view_toggle_sort(TlTableView *self, guint column)
{
  TlShownAs type = self->rows->columns[column].type;
  bool greatest_first = !tl_shown_as_text(type) && type != TL_AS_TIME && type != TL_AS_NUMBER;

  tl_table_view_sort(self, column,
                     column == self->sort_column ? !self->descending : greatest_first);
}

/* The rows */

static bool
have_same_titles(const TlRowSource *a, const TlRowSource *b)
{
  bool same = a && b && a->n_columns == b->n_columns;

  for (guint column = 0; same && column < a->n_columns; column++)
    same = g_str_equal(a->columns[column].title, b->columns[column].title);
  return same;
}

void
tl_table_view_set_rows(TlTableView *self, TlRowSource *rows)
{
  g_autoptr(TlRowSource) before = self->rows;

  self->rows = rows ? tl_rows_ref(rows) : NULL;
  self->cursor = self->hovered = TL_NO_ROW;
  if (!have_same_titles(before, rows)) {
    g_free(self->columns);
    self->columns = g_new0(ColumnPlace, tl_table_view_count_columns(self));
    self->sort_column = self->resized_column = TL_NO_COLUMN;
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_HORIZONTAL], 0);
  }
  take_order(self, NULL, NULL);
  tl_table_view_sort(self, self->sort_column, self->descending);
  tl_table_view_measure_columns(self);
  update_extent(self);
  gtk_widget_queue_resize(GTK_WIDGET(self));
  g_object_notify(G_OBJECT(self), "has-rows");
}

TlRowSource *
tl_table_view_get_rows(TlTableView *self)
{
  return self->rows;
}

void
tl_table_view_set_placeholder(TlTableView *self, const char *text)
{
  g_free(self->placeholder);
  self->placeholder = g_strdup(text);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The widget */

static void
tl_table_view_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                      int *natural, int *minimum_baseline, int *natural_baseline)
{
  TlTableView *self = TL_TABLE_VIEW(widget);

  *minimum = *natural = 0;
  for (guint i = 0;
       orientation == GTK_ORIENTATION_HORIZONTAL && i < tl_table_view_count_columns(self); i++)
    *natural += self->columns[i].natural;
}

static void
tl_table_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  g_autoptr(PangoLayout) layout = tl_table_view_new_layout(self, false);
  int text_height;

  pango_layout_get_pixel_size(layout, NULL, &text_height);
  if (self->row_height != text_height + 2 * ROW_PADDING) {
    self->row_height = text_height + 2 * ROW_PADDING;
    tl_table_view_measure_columns(self);
  }
  update_extent(self);
  if (self->centring && self->cursor != TL_NO_ROW) {
    int n_above = MAX(height / self->row_height - 2, 0) / 2;
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL],
                             ((double)self->cursor - n_above) * self->row_height);
  }
  self->centring = false;
  if (self->menu)
    gtk_popover_present(GTK_POPOVER(self->menu));
}

static void
tl_table_view_map(GtkWidget *widget)
{
  TlTableView *self = TL_TABLE_VIEW(widget);

  GTK_WIDGET_CLASS(tl_table_view_parent_class)->map(widget);
  if (self->sort_postponed)
    tl_table_view_sort(self, self->sort_column, self->descending);
}

static void
tl_table_view_unmap(GtkWidget *widget)
{
  TlTableView *self = TL_TABLE_VIEW(widget);

  self->sort_postponed = self->sorting != NULL;
  tl_job_cancel(&self->sorting);
  GTK_WIDGET_CLASS(tl_table_view_parent_class)->unmap(widget);
  tl_pop_down(self->menu);
}

static void
tl_table_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object(value, TL_TABLE_VIEW(object)->adjustments[id - PROP_HADJUSTMENT]);
  else if (id == PROP_HAS_ROWS)
    g_value_set_boolean(value, tl_table_view_count_rows(TL_TABLE_VIEW(object)) > 0);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void
tl_table_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment(TL_TABLE_VIEW(object), id - PROP_HADJUSTMENT, g_value_get_object(value));
}

static void
tl_table_view_dispose(GObject *object)
{
  TlTableView *self = TL_TABLE_VIEW(object);

  tl_job_cancel(&self->sorting);
  tl_job_cancel(&self->copying);
  g_clear_pointer(&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS(tl_table_view_parent_class)->dispose(object);
}

static void
tl_table_view_finalize(GObject *object)
{
  TlTableView *self = TL_TABLE_VIEW(object);

  g_clear_pointer(&self->rows, tl_rows_unref);
  g_clear_pointer(&self->order, g_bytes_unref);
  g_object_unref(self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_object_unref(self->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_free(self->columns);
  g_free(self->placeholder);
  g_free(self->name);
  G_OBJECT_CLASS(tl_table_view_parent_class)->finalize(object);
}

static void
tl_table_view_class_init(TlTableViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->get_property = tl_table_view_get_property;
  object_class->set_property = tl_table_view_set_property;
  object_class->dispose = tl_table_view_dispose;
  object_class->finalize = tl_table_view_finalize;
  widget_class->map = tl_table_view_map;
  widget_class->unmap = tl_table_view_unmap;
  widget_class->measure = tl_table_view_measure;
  widget_class->size_allocate = tl_table_view_size_allocate;
  widget_class->snapshot = tl_table_view_snapshot;
  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_object_class_install_property(
      object_class, PROP_HAS_ROWS,
      g_param_spec_boolean("has-rows", NULL, NULL, FALSE, G_PARAM_READABLE));
  row_activated_signal = g_signal_new("row-activated", TL_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name(widget_class, "tableview");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  tl_table_view_install_commands(widget_class);
}

static void
tl_table_view_init(TlTableView *self)
{
  self->cursor = self->anchor = self->hovered = TL_NO_ROW;
  self->sort_column = self->resized_column = TL_NO_COLUMN;
  self->row_height = 2 * ROW_PADDING;
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_add_css_class(GTK_WIDGET(self), "view");
  gtk_widget_add_css_class(GTK_WIDGET(self), "numeric");
  tl_table_view_add_input(self);
}

TlTableView *
tl_table_view_new(const char *name)
{
  TlTableView *self = g_object_new(TL_TYPE_TABLE_VIEW, NULL);

  self->name = g_strdup(name);
  tl_set_accessible_name(self, name);
  return self;
}

GtkWidget *
tl_table_view_wrap(TlTableView *self)
{
  GtkWidget *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self, NULL);

  return g_object_new(ADW_TYPE_TOAST_OVERLAY, "child", scrolled, "hexpand", TRUE, "vexpand", TRUE,
                      NULL);
}
