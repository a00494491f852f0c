#include "tab.h"

#include "application.h"
#include "bin-focus.h"
#include "opening.h"

#include <glib/gi18n-lib.h>

#define PROGRESS_INTERVAL_MS 80

struct _TlTab {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *loading_label;
  GtkProgressBar *progress_bar;
  GtkLabel *refusal_label;
  AdwBin *view_bin;

  GStrv paths;
  TlOpening *opening;
  GCancellable *job;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE(TlTab, tl_tab, ADW_TYPE_BIN)

static guint changed_signal;
static guint opened_signal;
static guint reload_failed_signal;
static guint dismissed_signal;

const char *const *
tl_tab_get_paths(TlTab *self)
{
  return (const char *const *)self->paths;
}

bool
tl_tab_is_loading(TlTab *self)
{
  return self->opening != NULL;
}

bool
tl_tab_can_reload(TlTab *self)
{
  for (gsize i = 0; self->paths[i]; i++) {
    if (tl_path_is_pipe(self->paths[i]))
      return false;
  }
  return !self->opening;
}

TlTraceView *
tl_tab_get_view(TlTab *self)
{
  return TL_TRACE_VIEW(adw_bin_get_child(self->view_bin));
}

static void
set_paths(TlTab *self, const char *const *paths)
{
  GStrv copy = g_strdupv((GStrv)paths);

  g_strfreev(self->paths);
  self->paths = copy;
}

/* The page appears only at the first update, so that a quick load does not flash it. */
static gboolean
show_progress(gpointer data)
{
  TlTab *self = data;
  double fraction = tl_opening_progress(self->opening);

  gtk_stack_set_visible_child_name(self->stack, "loading");
  if (fraction < 0)
    gtk_progress_bar_pulse(self->progress_bar);
  else
    gtk_progress_bar_set_fraction(self->progress_bar, fraction);
  return G_SOURCE_CONTINUE;
}

void
tl_tab_cancel(TlTab *self)
{
  tl_job_cancel(&self->job);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
  g_clear_pointer(&self->opening, tl_opening_unref);
}

static void
show_outcome(TlTab *self)
{
  TlTraceView *view = tl_tab_get_view(self);

  tl_tab_cancel(self);
  gtk_stack_set_visible_child_name(self->stack, view ? "trace" : "refused");
  if (view && gtk_widget_get_mapped(GTK_WIDGET(self)))
    gtk_widget_grab_focus(GTK_WIDGET(view));
  g_signal_emit(self, changed_signal, 0);
}

static void
on_loaded(gpointer owner, gpointer layout, const GError *error)
{
  TlTab *self = owner;
  TlTraceView *earlier = tl_tab_get_view(self);

  if (layout) {
    set_paths(self, tl_opening_paths(self->opening));
    adw_bin_set_child(self->view_bin, tl_trace_view_new(layout, earlier));
    g_signal_emit(self, opened_signal, 0);
  } else if (earlier) {
    g_signal_emit(self, reload_failed_signal, 0, error->message);
  } else {
    gtk_label_set_text(self->refusal_label, error->message);
  }
  show_outcome(self);
}

void
tl_tab_load(TlTab *self, const char *const *paths)
{
  static const TlJob job = {tl_opening_run, (GDestroyNotify)tl_opening_unref,
                            (GDestroyNotify)tl_layout_free, on_loaded};
  g_autofree char *title = tl_paths_title(paths);
  g_autofree char *text = g_strdup_printf(_("Opening %s"), title);

  tl_tab_cancel(self);
  self->opening = tl_opening_new(paths);
  if (!self->paths)
    set_paths(self, paths);
  gtk_label_set_text(self->loading_label, text);
  self->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, self);
  tl_job_start(&self->job, &job, tl_opening_ref(self->opening), self);
  g_signal_emit(self, changed_signal, 0);
}

static void
on_cancel_clicked(TlTab *self)
{
  if (tl_tab_get_view(self))
    show_outcome(self);
  else
    g_signal_emit(self, dismissed_signal, 0);
}

static gboolean
tl_tab_grab_focus(GtkWidget *widget)
{
  TlTab *self = TL_TAB(widget);
  GtkWidget *view = adw_bin_get_child(self->view_bin);

  return view ? gtk_widget_grab_focus(view)
              : GTK_WIDGET_CLASS(tl_tab_parent_class)->grab_focus(widget);
}

static void
tl_tab_dispose(GObject *object)
{
  tl_tab_cancel(TL_TAB(object));
  g_clear_pointer(&TL_TAB(object)->paths, g_strfreev);
  G_OBJECT_CLASS(tl_tab_parent_class)->dispose(object);
}

static guint
new_signal(const char *name, guint n_strings)
{
  return g_signal_new(name, TL_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      n_strings, G_TYPE_STRING);
}

static void
tl_tab_class_init(TlTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_tab_dispose;
  widget_class->focus = tl_bin_focus;
  widget_class->grab_focus = tl_tab_grab_focus;
  changed_signal = new_signal("changed", 0);
  opened_signal = new_signal("opened", 0);
  reload_failed_signal = new_signal("reload-failed", 1);
  dismissed_signal = new_signal("dismissed", 0);

  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/tab.ui");
  gtk_widget_class_bind_template_child(widget_class, TlTab, stack);
  gtk_widget_class_bind_template_child(widget_class, TlTab, loading_label);
  gtk_widget_class_bind_template_child(widget_class, TlTab, progress_bar);
  gtk_widget_class_bind_template_child(widget_class, TlTab, refusal_label);
  gtk_widget_class_bind_template_child(widget_class, TlTab, view_bin);
  gtk_widget_class_bind_template_callback(widget_class, on_cancel_clicked);
}

static void
tl_tab_init(TlTab *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
