#include "tab.h"

#include "bin-focus.h"
#include "choosing.h"
#include "opening.h"
#include "places.h"
#include "progress.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

struct _TlTab {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *loading_label;
  TlProgress *progress;
  GtkLabel *refusal_label;
  AdwBin *view_bin;
  GtkWidget *clock_banner;
  GtkLabel *clock_label;

  GStrv paths;
  GPtrArray *symbol_folders;
  TlOpening *opening;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE(TlTab, tl_tab, ADW_TYPE_BIN)

static guint changed_signal;
static guint opened_signal;
static guint failed_signal;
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
  tl_set_shown_paths(self, (const char *const *)copy);
}

void
tl_tab_cancel(TlTab *self)
{
  tl_job_cancel(&self->job);
  if (self->opening)
    tl_progress_stop(self->progress);
  g_clear_pointer(&self->opening, tl_opening_unref);
}

void
tl_tab_empty(TlTab *self)
{
  tl_tab_cancel(self);
  adw_bin_set_child(self->view_bin, NULL);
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
on_notes_failed(TlTab *self, const char *message)
{
  g_signal_emit(self, failed_signal, 0, _("Cannot Keep Notes"), message);
}

static void
on_notes_changed(TlTab *self)
{
  g_signal_emit(self, changed_signal, 0);
}

static void
hide_clock_banner(TlTab *self)
{
  gtk_widget_set_visible(self->clock_banner, FALSE);
}

static void
update_clock_banner(TlTab *self, const TlTrace *trace)
{
  hide_clock_banner(self);
  for (guint32 i = 0; i < trace->n_sources && self->paths[1]; i++) {
    if (trace->sources[i].in_doubt) {
      g_autofree char *name = g_path_get_basename(trace->sources[i].name);
      g_autofree char *text =
          g_strdup_printf(_("“%s” is not known to be on the same clock as the rest"), name);

      tl_label_set_line(self->clock_label, text);
      gtk_widget_set_visible(self->clock_banner, TRUE);
      return;
    }
  }
}

static void
show_trace(TlTab *self, TlLayout *layout)
{
  g_autoptr(GError) unreadable = NULL;
  TlNotebook *notebook = tl_notebook_new(tl_layout_trace(layout), &unreadable);

  set_paths(self, tl_opening_paths(self->opening));
  adw_bin_set_child(self->view_bin, tl_trace_view_new(layout, notebook, tl_tab_get_view(self)));
  update_clock_banner(self, tl_layout_trace(layout));
  g_signal_connect_object(notebook, "failed", G_CALLBACK(on_notes_failed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(notebook, "changed", G_CALLBACK(on_notes_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_emit(self, opened_signal, 0);
  if (unreadable) {
    g_autofree char *text = g_strdup_printf(
        _("%s. That file stays as it is, and new notes go in another."), unreadable->message);
    g_signal_emit(self, failed_signal, 0, _("Cannot Read Earlier Notes"), text);
  }
}

static void
on_loaded(gpointer owner, gpointer layout, const GError *error)
{
  TlTab *self = owner;

  if (layout)
    show_trace(self, layout);
  else if (tl_tab_get_view(self))
    g_signal_emit(self, failed_signal, 0, _("Cannot Open Trace"), error->message);
  else
    tl_label_set_line(self->refusal_label, error->message);
  show_outcome(self);
}

/* Takes @opening. */
static void
start_loading(TlTab *self, TlOpening *opening)
{
  static const TlJob job = {tl_opening_run, (GDestroyNotify)tl_opening_unref,
                            (GDestroyNotify)tl_layout_free, on_loaded};
  g_autofree char *title = tl_paths_title(tl_opening_paths(opening));
  g_autofree char *text = g_strdup_printf(_("Opening %s"), title);

  tl_tab_cancel(self);
  self->opening = opening;
  tl_opening_set_symbol_folders(opening, (const char *const *)self->symbol_folders->pdata);
  if (!self->paths)
    set_paths(self, tl_opening_paths(opening));
  gtk_label_set_text(self->loading_label, text);
  tl_progress_start(self->progress, tl_opening_progress, opening);
  tl_job_start(&self->job, &job, tl_opening_ref(opening), self);
  g_signal_emit(self, changed_signal, 0);
}

void
tl_tab_load(TlTab *self, const char *const *paths)
{
  TlOpening *opening = tl_opening_new(paths);
  TlTraceView *view = tl_tab_get_view(self);
  const TlTrace *trace = view ? tl_view_state_get_trace(tl_trace_view_get_state(view)) : NULL;

  for (guint32 i = 0; trace && i < trace->n_sources; i++) {
    if (trace->sources[i].aligned)
      tl_opening_set_shift(opening, trace->sources[i].input, trace->sources[i].shift);
  }
  start_loading(self, opening);
}

void
tl_tab_shift(TlTab *self, const gint64 *shifts)
{
  TlOpening *opening = tl_opening_new(tl_tab_get_paths(self));

  for (guint i = 0; self->paths[i]; i++)
    tl_opening_set_shift(opening, i, shifts[i]);
  start_loading(self, opening);
}

void
tl_tab_add_symbols(TlTab *self, const char *const *folders)
{
  for (; *folders; folders++)
    g_ptr_array_add(self->symbol_folders, g_strdup(*folders));
  tl_tab_load(self, tl_tab_get_paths(self));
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
  g_clear_pointer(&TL_TAB(object)->symbol_folders, g_ptr_array_unref);
  G_OBJECT_CLASS(tl_tab_parent_class)->dispose(object);
}

static guint
new_signal(const char *name, guint n_strings)
{
  return g_signal_new(name, TL_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      n_strings, G_TYPE_STRING, G_TYPE_STRING);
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
  failed_signal = new_signal("failed", 2);
  dismissed_signal = new_signal("dismissed", 0);

  g_type_ensure(TL_TYPE_PROGRESS);
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/tab.ui");
  gtk_widget_class_bind_template_child(widget_class, TlTab, stack);
  gtk_widget_class_bind_template_child(widget_class, TlTab, loading_label);
  gtk_widget_class_bind_template_child(widget_class, TlTab, progress);
  gtk_widget_class_bind_template_child(widget_class, TlTab, refusal_label);
  gtk_widget_class_bind_template_child(widget_class, TlTab, view_bin);
  gtk_widget_class_bind_template_child(widget_class, TlTab, clock_banner);
  gtk_widget_class_bind_template_child(widget_class, TlTab, clock_label);
  gtk_widget_class_bind_template_callback(widget_class, hide_clock_banner);
  gtk_widget_class_bind_template_callback(widget_class, on_cancel_clicked);
}

static void
tl_tab_init(TlTab *self)
{
  self->symbol_folders = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  gtk_widget_init_template(GTK_WIDGET(self));
}
