#include "search.h"

#include "base/units.h"
#include "job.h"
#include "places.h"

#include <glib/gi18n-lib.h>

struct _TlSearchBar {
  AdwBin parent_instance;

  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkLabel *count;
  GtkWidget *buttons;

  TlViewState *state;
  GCancellable *job;
  char *searched;
  /* A step that was asked for before the matches were known: 1 forward, -1 back, or 0. */
  int pending_step;
};

G_DEFINE_FINAL_TYPE(TlSearchBar, tl_search_bar, ADW_TYPE_BIN)

typedef struct {
  TlTrace *trace;
  char *text;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  tl_trace_unref(request->trace);
  g_free(request->text);
  g_free(request);
}

static gpointer
run_request(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return tl_search_run(request->trace, request->text, cancellable);
}

static char *
describe_matches(TlSearchBar *self, const TlSearch *search)
{
  TlItem item = tl_view_state_get_item(self->state);
  guint64 count = tl_search_count(search);
  guint64 position = item.lane ? tl_search_position(search, item) : 0;

  if (count == 0)
    return g_strdup(_("No matches"));
  if (position)
    return g_strdup_printf(_("%s of %s"), tl_format_count(position).text,
                           tl_format_count(count).text);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s match", "%s matches", count),
                         tl_format_count(count).text);
}

static void
update_count(TlSearchBar *self)
{
  const TlSearch *search = tl_view_state_get_search(self->state);
  /* With no times there is nothing to step through, and the flame graph tells the matched share. */
  bool counted = search && tl_view_state_get_trace(self->state)->timed;
  g_autofree char *text = counted ? describe_matches(self, search) : NULL;

  gtk_label_set_text(self->count, text ? text : "");
  gtk_widget_set_sensitive(self->buttons, counted && tl_search_count(search) > 0);
  if (counted && tl_search_count(search) == 0)
    gtk_widget_add_css_class(GTK_WIDGET(self->entry), "error");
  else
    gtk_widget_remove_css_class(GTK_WIDGET(self->entry), "error");
}

static void
on_searched(gpointer owner, gpointer result, const GError *error)
{
  TlSearchBar *self = owner;
  g_autoptr(TlSearch) search = result;

  tl_view_state_set_search(self->state, search);
  if (self->pending_step)
    tl_search_bar_step(self, self->pending_step > 0);
}

static void
update_search(TlSearchBar *self)
{
  static const TlJob job = {run_request, free_request, (GDestroyNotify)tl_search_unref,
                            on_searched};
  const char *text = gtk_editable_get_text(self->entry);

  if (g_strcmp0(text, self->searched) == 0)
    return;
  g_free(self->searched);
  self->searched = g_strdup(text);
  self->pending_step = 0;

  if (*text) {
    Request request = {tl_trace_ref(tl_view_state_get_trace(self->state)), g_strdup(text)};
    tl_job_start(&self->job, &job, g_memdup2(&request, sizeof request), self);
  } else {
    tl_job_cancel(&self->job);
    tl_view_state_set_search(self->state, NULL);
  }
}

void
tl_search_bar_step(TlSearchBar *self, bool forward)
{
  /* The entry reports a change only after a pause in typing. */
  update_search(self);
  self->pending_step = !self->job ? 0 : forward ? 1 : -1;

  const TlSearch *search = tl_view_state_get_search(self->state);
  if (self->job || !search || tl_search_count(search) == 0)
    return;

  bool own_item = tl_view_state_get_item_trace(self->state) == tl_view_state_get_trace(self->state);
  TlItem item = own_item ? tl_view_state_get_item(self->state) : (TlItem){0};
  gint64 edge = tl_viewport_time(tl_view_state_get_destination(self->state), forward ? 0 : 1);
  tl_view_state_reveal_item(self->state, tl_search_step(search, item, edge, forward));
}

static void
on_next(TlSearchBar *self)
{
  tl_search_bar_step(self, true);
}

static void
on_previous(TlSearchBar *self)
{
  tl_search_bar_step(self, false);
}

GtkSearchBar *
tl_search_bar_get_bar(TlSearchBar *self)
{
  return self->bar;
}

void
tl_search_bar_start(TlSearchBar *self)
{
  gtk_search_bar_set_search_mode(self->bar, TRUE);
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  gtk_editable_select_region(self->entry, 0, -1);
}

void
tl_search_bar_copy_text(TlSearchBar *self, TlSearchBar *other)
{
  gtk_search_bar_set_search_mode(self->bar, gtk_search_bar_get_search_mode(other->bar));
  gtk_editable_set_text(self->entry, gtk_editable_get_text(other->entry));
}

static void
tl_search_bar_dispose(GObject *object)
{
  TlSearchBar *self = TL_SEARCH_BAR(object);

  tl_job_cancel(&self->job);
  G_OBJECT_CLASS(tl_search_bar_parent_class)->dispose(object);
  g_clear_pointer(&self->searched, g_free);
  g_clear_object(&self->state);
}

static void
tl_search_bar_class_init(TlSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_search_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/search.ui");
  gtk_widget_class_bind_template_child(widget_class, TlSearchBar, bar);
  gtk_widget_class_bind_template_child(widget_class, TlSearchBar, entry);
  gtk_widget_class_bind_template_child(widget_class, TlSearchBar, count);
  gtk_widget_class_bind_template_child(widget_class, TlSearchBar, buttons);
  gtk_widget_class_bind_template_callback(widget_class, update_search);
  gtk_widget_class_bind_template_callback(widget_class, on_next);
  gtk_widget_class_bind_template_callback(widget_class, on_previous);
}

static void
tl_search_bar_init(TlSearchBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_search_bar_connect_entry(self->bar, self->entry);
}

TlSearchBar *
tl_search_bar_new(TlViewState *state)
{
  TlSearchBar *self = g_object_new(TL_TYPE_SEARCH_BAR, NULL);

  self->state = g_object_ref(state);
  g_signal_connect_object(state, "search-changed", G_CALLBACK(update_count), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(state, "selection-changed", G_CALLBACK(update_count), self,
                          G_CONNECT_SWAPPED);
  return self;
}
