#include "panels/events-panel.h"

#include "analysis/inspect/events.h"
#include "base/units.h"
#include "controls.h"
#include "table/table-view.h"

#include <glib/gi18n-lib.h>

struct _TlEventsPanel {
  TlLazyPanel parent_instance;

  GtkEditable *filter;
  GtkLabel *status;
  TlTableView *table;
  /* The event that was activated last, or TL_NO_ROW. It stays in view as the filter changes. */
  guint32 event;
};

G_DEFINE_FINAL_TYPE(TlEventsPanel, tl_events_panel, TL_TYPE_LAZY_PANEL)

typedef struct {
  TlScope *scope;
  char *filter;
  guint32 event;
  /* From the worker. */
  TlRowSource *rows;
  guint32 row;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  g_clear_pointer(&request->rows, tl_rows_unref);
  tl_scope_unref(request->scope);
  g_free(request->filter);
  g_free(request);
}

static guint32
find_row(const TlRowSource *rows, guint32 event)
{
  for (guint32 row = 0; event != TL_NO_ROW && row < rows->n_rows; row++) {
    if (tl_event_rows_event(rows, row) == event)
      return row;
  }
  return TL_NO_ROW;
}

static gpointer
find_events(gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  request->rows = tl_event_rows_new(request->scope, request->filter, cancellable);
  if (request->rows)
    request->row = find_row(request->rows, request->event);
  return request;
}

static void
show_events(gpointer owner, gpointer result, const GError *error)
{
  TlEventsPanel *self = owner;
  const Request *request = result;
  guint32 count = request->rows->n_rows;
  guint32 total = request->scope->trace->events.n_rows;
  g_autofree char *status =
      count == total ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s event", "%s events", count),
                                       tl_format_count(count).text)
                     : g_strdup_printf(
                           g_dngettext(GETTEXT_PACKAGE, "%s of %s event", "%s of %s events", total),
                           tl_format_count(count).text, tl_format_count(total).text);

  gtk_label_set_text(self->status, status);
  tl_table_view_set_placeholder(self->table, *request->filter
                                                 ? _("No events match the filter")
                                                 : _("No events in the selected range and tracks"));
  tl_table_view_set_rows(self->table, request->rows);
  tl_table_view_select(self->table, request->row);
  tl_table_view_centre_selected(self->table);
}

static void
tl_events_panel_refresh(TlLazyPanel *panel)
{
  static const TlJob job = {find_events, free_request, NULL, show_events};
  TlEventsPanel *self = TL_EVENTS_PANEL(panel);
  Request request = {tl_scope_ref(tl_view_state_get_scope(tl_lazy_panel_get_state(self))),
                     g_strstrip(g_strdup(gtk_editable_get_text(self->filter))), self->event};

  if (*request.filter)
    gtk_label_set_text(self->status, _("Filtering…"));
  tl_lazy_panel_start_job(panel, &job, g_memdup2(&request, sizeof request));
}

static void
on_row_activated(TlEventsPanel *self, guint row)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  const TlTrace *trace = tl_view_state_get_trace(state);

  self->event = tl_event_rows_event(tl_table_view_get_rows(self->table), row);

  TlItem mark = tl_event_mark(trace, self->event);
  if (mark.lane)
    tl_view_state_reveal_item(state, mark);
  else
    tl_view_state_reveal_moment(state, tl_table_get(&trace->events, TL_EVENT_TS, self->event),
                                tl_event_owner(trace, self->event));
}

static void
on_stop_search(TlEventsPanel *self)
{
  if (*gtk_editable_get_text(self->filter))
    gtk_editable_set_text(self->filter, "");
  else
    gtk_widget_activate_action(GTK_WIDGET(self), "trace.focus", NULL);
}

static gboolean
tl_events_panel_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TL_EVENTS_PANEL(widget)->filter));
}

static void
tl_events_panel_class_init(TlEventsPanelClass *klass)
{
  GTK_WIDGET_CLASS(klass)->grab_focus = tl_events_panel_grab_focus;
  TL_LAZY_PANEL_CLASS(klass)->refresh = tl_events_panel_refresh;
}

static void
tl_events_panel_init(TlEventsPanel *self)
{
  GtkBox *toolbar = tl_lazy_panel_add_toolbar(TL_LAZY_PANEL(self));

  self->event = TL_NO_ROW;
  self->table = tl_table_view_new(_("Events"));
  self->filter = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                              _("Filter by name, thread or field=value"), "max-width-chars", 48,
                              "tooltip-text",
                              _("Every word must match. field=value and cpu=2 look in one place, "
                                "and -word leaves events out."),
                              NULL);
  tl_set_accessible_name(self->filter, _("Filter events"));
  gtk_box_append(toolbar, GTK_WIDGET(self->filter));
  self->status = tl_toolbar_add_status(toolbar);
  gtk_box_append(toolbar, tl_table_view_new_save_button(self->table));
  gtk_box_append(GTK_BOX(self), tl_table_view_wrap(self->table));

  g_signal_connect_swapped(self->filter, "search-changed", G_CALLBACK(tl_lazy_panel_invalidate),
                           self);
  g_signal_connect_swapped(self->filter, "stop-search", G_CALLBACK(on_stop_search), self);
  g_signal_connect_swapped(self->filter, "activate", G_CALLBACK(gtk_widget_grab_focus),
                           self->table);
  g_signal_connect_swapped(self->table, "row-activated", G_CALLBACK(on_row_activated), self);
}

GtkWidget *
tl_events_panel_new(TlViewState *state)
{
  gpointer self = g_object_new(TL_TYPE_EVENTS_PANEL, NULL);

  tl_lazy_panel_follow(self, state, "scope-changed");
  return self;
}
