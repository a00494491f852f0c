#include "panels/selection-panel.h"

#include "analysis/inspect/details.h"
#include "analysis/inspect/source-code.h"
#include "analysis/waits/question.h"
#include "controls.h"
#include "panels/summary.h"
#include "table/table-view.h"
#include "telling.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define SUMMARY_WIDTH 300
#define MIN_LIST_WIDTH 230

struct _TlSelectionPanel {
  TlLazyPanel parent_instance;

  GtkStack *pages;
  GtkScrolledWindow *summary;
  TlTableView *lists[TL_N_LISTS];
  TlTableView *source;

  TlDetails *details;
  GCancellable *copying;
  GCancellable *reading;
};

G_DEFINE_FINAL_TYPE(TlSelectionPanel, tl_selection_panel, TL_TYPE_LAZY_PANEL)

/* What is selected */

typedef struct {
  TlScope *scope;
  TlTrace *item_trace;
  TlItem item;
  gint64 moment;
  TlOwner owner;
} Selected;

/* Returns NULL if nothing is. */
static Selected *
get_selected(TlSelectionPanel *self)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  Selected selected = {tl_view_state_get_scope(state), tl_view_state_get_item_trace(state),
                       tl_view_state_get_item(state)};

  selected.moment = tl_view_state_get_moment(state, &selected.owner);
  if (!selected.item.lane && selected.moment == TL_NO_TIME && !selected.scope->ranged)
    return NULL;
  tl_scope_ref(selected.scope);
  tl_trace_ref(selected.item_trace);
  return g_memdup2(&selected, sizeof selected);
}

static void
free_selected(gpointer data)
{
  Selected *selected = data;

  tl_trace_unref(selected->item_trace);
  tl_scope_unref(selected->scope);
  g_free(selected);
}

static gpointer
find_details(gpointer input, GCancellable *cancellable, GError **error)
{
  Selected *selected = input;
  TlTrace *trace = selected->scope->trace;

  if (selected->item.lane)
    return tl_details_of_item(selected->item_trace, selected->item, trace->start, cancellable);
  if (selected->moment != TL_NO_TIME)
    return tl_details_of_moment(trace, selected->moment, selected->owner, cancellable);
  return tl_details_of_range(selected->scope, cancellable);
}

/* Showing */

static GtkWidget *
get_column(TlTableView *table)
{
  return gtk_widget_get_ancestor(GTK_WIDGET(table), ADW_TYPE_TOAST_OVERLAY);
}

/* A table is cleared first, so that it forgets how it was sorted. */
static void
show_table(TlTableView *table, TlRowSource *rows)
{
  tl_table_view_set_rows(table, NULL);
  tl_table_view_set_rows(table, rows);
  gtk_widget_set_visible(get_column(table), rows != NULL);
}

static bool
can_ask_why(TlSelectionPanel *self)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  const TlTrace *trace = tl_view_state_get_trace(state);
  TlItem item = tl_view_state_get_item(state);

  if (!item.lane)
    return tl_view_state_get_moment(state, NULL) == TL_NO_TIME &&
           trace->kinds[TL_KIND_STATE].n_rows > 0;
  return tl_view_state_get_item_trace(state) == trace &&
         trace->threads[tl_wait_question_of_item(trace, item).utid].states;
}

static void
show_details(gpointer owner, gpointer result, const GError *error)
{
  TlSelectionPanel *self = owner;
  TlDetails *details = result;

  tl_lazy_panel_give_up_focus(TL_LAZY_PANEL(self));
  tl_job_cancel(&self->reading);
  show_table(self->source, NULL);
  for (TlList list = 0; list < TL_N_LISTS; list++)
    show_table(self->lists[list], details ? details->lists[list] : NULL);
  tl_table_view_sort(self->lists[TL_LIST_TRACKS], 0, false);
  gtk_scrolled_window_set_child(self->summary,
                                details ? tl_summary_new(details, can_ask_why(self)) : NULL);
  gtk_stack_set_visible_child_name(self->pages, details ? "details" : "hints");
  g_clear_pointer(&self->details, tl_details_free);
  self->details = details;
}

static void
tl_selection_panel_refresh(TlLazyPanel *panel)
{
  static const TlJob job = {find_details, free_selected, (GDestroyNotify)tl_details_free,
                            show_details};
  Selected *selected = get_selected(TL_SELECTION_PANEL(panel));

  if (selected) {
    tl_lazy_panel_start_job(panel, &job, selected);
  } else {
    tl_lazy_panel_cancel_job(panel);
    show_details(panel, NULL, NULL);
  }
}

/* Copying */

static gpointer
write_details(gpointer input, GCancellable *cancellable, GError **error)
{
  g_autoptr(TlDetails) details = find_details(input, cancellable, error);

  return tl_details_to_text(details);
}

void
tl_selection_panel_copy(TlSelectionPanel *self)
{
  static const TlJob job = {write_details, free_selected, g_free, tl_finish_copying};
  Selected *selected = get_selected(self);

  if (selected)
    tl_job_start(&self->copying, &job, selected, self);
}

static void
activate_copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_selection_panel_copy(TL_SELECTION_PANEL(widget));
}

/* Source code */

typedef struct {
  char *file;
  guint32 line;
  TlRowSource *rows;
  guint32 row;
} SourceRequest;

static void
free_source_request(gpointer data)
{
  SourceRequest *request = data;

  g_clear_pointer(&request->rows, tl_rows_unref);
  g_free(request->file);
  g_free(request);
}

static gpointer
read_source(gpointer input, GCancellable *cancellable, GError **error)
{
  SourceRequest *request = input;

  request->rows = tl_read_source_code(request->file, request->line, &request->row, error);
  return request->rows ? request : NULL;
}

static void
explain_no_source(TlSelectionPanel *self, const char *message)
{
  gtk_widget_remove_css_class(GTK_WIDGET(self->source), "monospace");
  tl_table_view_set_rows(self->source, NULL);
  tl_table_view_set_placeholder(self->source, message);
}

static void
show_source(gpointer owner, gpointer result, const GError *error)
{
  TlSelectionPanel *self = owner;
  SourceRequest *request = result;

  if (request) {
    gtk_widget_add_css_class(GTK_WIDGET(self->source), "monospace");
    show_table(self->source, request->rows);
    tl_table_view_select(self->source, request->row);
    tl_table_view_centre_selected(self->source);
  } else {
    explain_no_source(self, error->message);
    gtk_widget_set_visible(get_column(self->source), TRUE);
  }
}

static void
choose_frame(TlSelectionPanel *self, guint row)
{
  static const TlJob job = {read_source, free_source_request, NULL, show_source};
  const TlTrace *trace = self->details->trace;
  const TlFrame *frame = &trace->frames[g_array_index(self->details->frames, TlFrameId, row)];

  tl_job_cancel(&self->reading);
  if (frame->file) {
    SourceRequest request = {g_strdup(tl_trace_string(trace, frame->file)), frame->line};
    tl_job_start(&self->reading, &job, g_memdup2(&request, sizeof request), self);
  } else {
    explain_no_source(self, _("The trace names no source file for this frame"));
  }
}

/* Links */

static void
on_row_activated(TlSelectionPanel *self, guint row, TlTableView *table)
{
  TlList list = 0;

  while (self->lists[list] != table)
    list++;
  if (list == TL_LIST_BACKTRACE)
    choose_frame(self, row);
  else if (self->details->targets[list])
    tl_view_state_reveal_item(tl_lazy_panel_get_state(self),
                              g_array_index(self->details->targets[list], TlItem, row));
}

static void
activate_follow(GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TlDetails *details = TL_SELECTION_PANEL(widget)->details;
  guint index = g_variant_get_uint32(parameter);

  if (details && index < details->facts->len)
    tl_view_state_reveal_item(tl_lazy_panel_get_state(widget),
                              g_array_index(details->facts, TlFact, index).target);
}

/* The widget */

static TlTableView *
add_table(GtkBox *columns, const char *name)
{
  TlTableView *table = tl_table_view_new(name);
  GtkWidget *column = tl_table_view_wrap(table);

  g_object_set(column, "visible", FALSE, "width-request", MIN_LIST_WIDTH, NULL);
  g_object_set(gtk_widget_get_parent(GTK_WIDGET(table)), "propagate-natural-width", TRUE, NULL);
  gtk_widget_add_css_class(column, "selection-list");
  gtk_box_append(columns, column);
  return table;
}

static GtkWidget *
make_columns(TlSelectionPanel *self)
{
  const char *const names[TL_N_LISTS] = {
      [TL_LIST_ARGUMENTS] = _("Arguments"),     [TL_LIST_RAN] = _("Threads that ran"),
      [TL_LIST_LINKS] = _("Flows and wakeups"), [TL_LIST_ANCESTORS] = _("Enclosing slices"),
      [TL_LIST_BACKTRACE] = _("Backtrace"),     [TL_LIST_TRACKS] = _("Tracks"),
  };
  GtkBox *columns = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));

  self->summary = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "width-request", SUMMARY_WIDTH, "hexpand",
                               FALSE, "hscrollbar-policy", GTK_POLICY_NEVER, "accessible-role",
                               GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  tl_set_accessible_name(self->summary, _("Selection"));
  gtk_box_append(columns, GTK_WIDGET(self->summary));
  for (TlList list = 0; list < TL_N_LISTS; list++) {
    self->lists[list] = add_table(columns, names[list]);
    g_signal_connect_swapped(self->lists[list], "row-activated", G_CALLBACK(on_row_activated),
                             self);
  }
  self->source = add_table(columns, _("Source code"));

  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", columns, "vscrollbar-policy",
                      GTK_POLICY_NEVER, "overlay-scrolling", FALSE, NULL);
}

static void
tl_selection_panel_dispose(GObject *object)
{
  TlSelectionPanel *self = TL_SELECTION_PANEL(object);

  tl_job_cancel(&self->copying);
  tl_job_cancel(&self->reading);
  g_clear_pointer(&self->details, tl_details_free);
  G_OBJECT_CLASS(tl_selection_panel_parent_class)->dispose(object);
}

static void
tl_selection_panel_class_init(TlSelectionPanelClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_selection_panel_dispose;
  TL_LAZY_PANEL_CLASS(klass)->refresh = tl_selection_panel_refresh;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "selection.copy", NULL, activate_copy);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "selection.follow", "u",
                                  activate_follow);
}

static void
tl_selection_panel_init(TlSelectionPanel *self)
{
  self->pages = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  gtk_stack_add_named(self->pages, make_columns(self), "details");
  gtk_stack_add_named(self->pages, tl_hints_new(), "hints");
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pages));
}

GtkWidget *
tl_selection_panel_new(TlViewState *state)
{
  gpointer self = g_object_new(TL_TYPE_SELECTION_PANEL, NULL);

  tl_lazy_panel_follow(self, state, "selection-changed");
  return self;
}
