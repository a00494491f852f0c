#include "panels/sql-panel.h"

#include "analysis/inspect/query-examples.h"
#include "analysis/inspect/query-result.h"
#include "analysis/inspect/query-session.h"
#include "base/units.h"
#include "controls.h"
#include "table/table-view.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

/* The editor and the result share the room in this proportion. */
#define MIN_EDITOR_WIDTH 150
#define MIN_RESULT_WIDTH 300

struct _TlSqlPanel {
  TlLazyPanel parent_instance;

  GtkTextView *editor;
  GtkButton *run_button;
  GtkMenuButton *examples_button;
  GtkLabel *status;
  GtkStack *pages;
  GtkLabel *error;
  TlTableView *table;

  GArray *examples;
  TlQuerySession *session;
  /* What was run last, unless it failed or was cancelled. */
  char *sql;
  /* A query that the user asked for goes on while another panel is shown. */
  GCancellable *running;
  GCancellable *making_track;
  guint n_tracks;
};

G_DEFINE_FINAL_TYPE(TlSqlPanel, tl_sql_panel, TL_TYPE_LAZY_PANEL)

static const TlResult *
get_result(const TlRowSource *rows)
{
  return rows->data;
}

static void
show_status(TlSqlPanel *self, const char *status)
{
  TlRowSource *rows = tl_table_view_get_rows(self->table);

  tl_label_set_line(self->status, status);
  gtk_button_set_label(self->run_button, self->running ? _("Cancel") : _("Run"));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "sql.add-track",
                                rows && tl_result_can_be_track(get_result(rows)));
}

/* Running */

typedef struct {
  TlQuerySession *session;
  TlScope *scope;
  char *sql;
  /* From the worker. */
  TlRowSource *rows;
  gint64 microseconds;
} Query;

static void
free_query(gpointer data)
{
  Query *query = data;

  g_clear_pointer(&query->rows, tl_rows_unref);
  tl_query_session_unref(query->session);
  tl_scope_unref(query->scope);
  g_free(query->sql);
  g_free(query);
}

static gpointer
run_query(gpointer input, GCancellable *cancellable, GError **error)
{
  Query *query = input;
  gint64 start = g_get_monotonic_time();
  TlResult *result =
      tl_query_session_run(query->session, query->scope, query->sql, cancellable, error);

  if (!result)
    return NULL;
  query->rows = tl_query_rows_new(result, query->scope->trace);
  query->microseconds = g_get_monotonic_time() - start;
  return query;
}

static char *
describe_outcome(const Query *query)
{
  const TlResult *result = get_result(query->rows);
  TlQuantity count = tl_format_count(result->n_rows);
  TlQuantity time = tl_format_duration((double)query->microseconds * 1000);

  if (result->truncated)
    return g_strdup_printf(_("Only the first %s rows, in %s"), count.text, time.text);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%s row in %s", "%s rows in %s", result->n_rows), count.text,
      time.text);
}

static void
show_outcome(gpointer owner, gpointer result, const GError *error)
{
  TlSqlPanel *self = owner;
  const Query *query = result;
  g_autofree char *status = query ? describe_outcome(query) : NULL;

  if (query) {
    tl_table_view_set_placeholder(self->table, query->rows->n_columns ? _("No rows") : _("Done"));
  } else {
    tl_label_set_line(self->error, error->message);
    g_clear_pointer(&self->sql, g_free);
  }
  tl_table_view_set_rows(self->table, query ? query->rows : NULL);
  gtk_stack_set_visible_child_name(self->pages, query ? "result" : "error");
  show_status(self, status);
}

static void
start_query(TlSqlPanel *self)
{
  static const TlJob job = {run_query, free_query, NULL, show_outcome};
  Query query = {tl_query_session_ref(self->session),
                 tl_scope_ref(tl_view_state_get_scope(tl_lazy_panel_get_state(self))),
                 g_strdup(self->sql)};

  tl_job_start(&self->running, &job, g_memdup2(&query, sizeof query), self);
  show_status(self, _("Running…"));
}

static void
tl_sql_panel_refresh(TlLazyPanel *panel)
{
  TlSqlPanel *self = TL_SQL_PANEL(panel);

  if (self->sql && tl_query_follows_selection(self->sql))
    start_query(self);
}

static void
activate_run(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlSqlPanel *self = TL_SQL_PANEL(widget);

  g_free(self->sql);
  g_object_get(gtk_text_view_get_buffer(self->editor), "text", &self->sql, NULL);
  /* The query's own order must show, whatever the last result was sorted by. */
  tl_table_view_sort(self->table, TL_NO_COLUMN, false);
  start_query(self);
}

static void
on_run_clicked(TlSqlPanel *self)
{
  if (!self->running) {
    activate_run(GTK_WIDGET(self), NULL, NULL);
    return;
  }
  tl_job_cancel(&self->running);
  g_clear_pointer(&self->sql, g_free);
  show_status(self, _("Cancelled"));
}

/* As a user's action, so that Ctrl+Z brings back the query before. */
static void
activate_example(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlSqlPanel *self = TL_SQL_PANEL(widget);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->editor);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_buffer_insert(
      buffer, &start,
      g_array_index(self->examples, TlQueryExample, g_variant_get_uint32(parameter)).sql, -1);
  gtk_text_buffer_end_user_action(buffer);
  activate_run(widget, NULL, NULL);
}

/* Back to the timeline */

static void
on_row_activated(TlSqlPanel *self, guint row)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  const TlTrace *trace = tl_view_state_get_trace(state);
  TlRowPlace place = tl_result_locate(get_result(tl_table_view_get_rows(self->table)), row, trace);

  if (place.item.lane)
    tl_view_state_reveal_item(state, place.item);
  else if (place.ts != TL_NO_TIME && trace->timed)
    tl_view_state_reveal_moment(state, place.ts, place.owner);
}

typedef struct {
  TlRowSource *rows;
  TlTrace *trace;
  char *name;
} TrackRequest;

static void
free_track_request(gpointer data)
{
  TrackRequest *request = data;

  tl_rows_unref(request->rows);
  tl_trace_unref(request->trace);
  g_free(request->name);
  g_free(request);
}

static gpointer
make_track(gpointer input, GCancellable *cancellable, GError **error)
{
  TrackRequest *request = input;

  return tl_result_to_track(get_result(request->rows), request->trace, request->name, cancellable,
                            error);
}

static void
pin_track(gpointer owner, gpointer result, const GError *error)
{
  g_autoptr(TlTrace) track = result;

  if (track)
    tl_view_state_add_tracks(tl_lazy_panel_get_state(owner), track);
  show_status(owner, track ? _("Pinned at the top of the timeline") : error->message);
}

static void
activate_add_track(GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const TlJob job = {make_track, free_track_request, (GDestroyNotify)tl_trace_unref,
                            pin_track};
  TlSqlPanel *self = TL_SQL_PANEL(widget);
  TrackRequest request = {tl_rows_ref(tl_table_view_get_rows(self->table)),
                          tl_trace_ref(tl_view_state_get_trace(tl_lazy_panel_get_state(self))),
                          g_strdup_printf(_("Query %u"), ++self->n_tracks)};

  tl_job_start(&self->making_track, &job, g_memdup2(&request, sizeof request), self);
  show_status(self, _("Making a track…"));
}

/* The widget */

static GtkWidget *
make_editor(TlSqlPanel *self)
{
  self->editor = g_object_new(GTK_TYPE_TEXT_VIEW, "monospace", TRUE, "accepts-tab", FALSE,
                              "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", 10, "right-margin",
                              10, "top-margin", 6, "bottom-margin", 6, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->editor), "query");
  tl_set_accessible_name(self->editor, _("SQL query"));
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->editor, "width-request",
                      MIN_EDITOR_WIDTH, NULL);
}

static GtkWidget *
make_outcome(TlSqlPanel *self)
{
  self->error = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                             "selectable", TRUE, "xalign", 0.0, "yalign", 0.0, "css-classes",
                             (const char *[]){"error", "query-error", NULL}, NULL);
  self->pages = g_object_new(GTK_TYPE_STACK, "width-request", MIN_RESULT_WIDTH, NULL);
  gtk_stack_add_named(self->pages, tl_table_view_wrap(self->table), "result");
  gtk_stack_add_named(self->pages,
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->error, NULL), "error");
  return GTK_WIDGET(self->pages);
}

static void
add_toolbar(TlSqlPanel *self)
{
  GtkBox *toolbar = tl_lazy_panel_add_toolbar(TL_LAZY_PANEL(self));

  self->run_button = g_object_new(GTK_TYPE_BUTTON, "tooltip-text", _("Ctrl+Return runs the query"),
                                  "focus-on-click", FALSE, "width-request", 72, NULL);
  self->examples_button =
      g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Examples"), "has-frame", FALSE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->run_button), "suggested-action");
  g_signal_connect_swapped(self->run_button, "clicked", G_CALLBACK(on_run_clicked), self);
  gtk_box_append(toolbar, GTK_WIDGET(self->run_button));
  gtk_box_append(toolbar, GTK_WIDGET(self->examples_button));
  self->status = tl_toolbar_add_status(toolbar);
  gtk_box_append(
      toolbar,
      g_object_new(GTK_TYPE_BUTTON, "label", _("Add as Track"), "has-frame", FALSE,
                   "focus-on-click", FALSE, "action-name", "sql.add-track", "tooltip-text",
                   _("Pin a result with ts and dur, or ts and value, to the timeline"), NULL));
  gtk_box_append(toolbar, tl_table_view_new_save_button(self->table));
}

static gboolean
tl_sql_panel_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TL_SQL_PANEL(widget)->editor));
}

static void
tl_sql_panel_dispose(GObject *object)
{
  TlSqlPanel *self = TL_SQL_PANEL(object);

  tl_job_cancel(&self->running);
  tl_job_cancel(&self->making_track);
  g_clear_pointer(&self->sql, g_free);
  g_clear_pointer(&self->session, tl_query_session_unref);
  g_clear_pointer(&self->examples, g_array_unref);
  G_OBJECT_CLASS(tl_sql_panel_parent_class)->dispose(object);
}

static void
tl_sql_panel_class_init(TlSqlPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_sql_panel_dispose;
  TL_LAZY_PANEL_CLASS(klass)->refresh = tl_sql_panel_refresh;
  widget_class->grab_focus = tl_sql_panel_grab_focus;
  gtk_widget_class_install_action(widget_class, "sql.run", NULL, activate_run);
  gtk_widget_class_install_action(widget_class, "sql.example", "u", activate_example);
  gtk_widget_class_install_action(widget_class, "sql.add-track", NULL, activate_add_track);
}

/* The editor would take Ctrl+Return for a new line. */
static void
add_run_shortcut(TlSqlPanel *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new();

  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("<Control>Return|<Control>KP_Enter"),
                       gtk_named_action_new("sql.run")));
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

static void
tl_sql_panel_init(TlSqlPanel *self)
{
  self->session = tl_query_session_new();
  self->table = tl_table_view_new(_("Query result"));
  tl_table_view_set_placeholder(self->table,
                                _("Press Ctrl+Return to run the query, or choose an example"));
  g_signal_connect_swapped(self->table, "row-activated", G_CALLBACK(on_row_activated), self);
  add_toolbar(self);
  gtk_box_append(GTK_BOX(self),
                 g_object_new(GTK_TYPE_PANED, "start-child", make_editor(self), "end-child",
                              make_outcome(self), "shrink-start-child", FALSE, "shrink-end-child",
                              FALSE, "vexpand", TRUE, NULL));
  add_run_shortcut(self);
  show_status(self, NULL);
}

GtkWidget *
tl_sql_panel_new(TlViewState *state)
{
  TlSqlPanel *self = g_object_new(TL_TYPE_SQL_PANEL, NULL);
  g_autoptr(GMenu) menu = g_menu_new();

  tl_lazy_panel_follow(TL_LAZY_PANEL(self), state, "scope-changed");
  self->examples = tl_query_examples(tl_view_state_get_trace(state));
  for (guint i = 0; i < self->examples->len; i++) {
    g_autofree char *action = g_strdup_printf("sql.example(uint32 %u)", i);
    g_menu_append(menu, g_array_index(self->examples, TlQueryExample, i).title, action);
  }
  gtk_menu_button_set_menu_model(self->examples_button, G_MENU_MODEL(menu));
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->editor),
                           g_array_index(self->examples, TlQueryExample, 0).sql, -1);
  return GTK_WIDGET(self);
}
