#include "panels/lazy-panel.h"

typedef struct {
  TlViewState *state;
  GCancellable *job;
  bool stale;
} TlLazyPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlLazyPanel, tl_lazy_panel, GTK_TYPE_BOX)

static TlLazyPanelPrivate *
get_private(gpointer self)
{
  return tl_lazy_panel_get_instance_private(self);
}

void
tl_lazy_panel_invalidate(TlLazyPanel *self)
{
  get_private(self)->stale = !gtk_widget_get_mapped(GTK_WIDGET(self));
  if (!get_private(self)->stale)
    TL_LAZY_PANEL_GET_CLASS(self)->refresh(self);
}

void
tl_lazy_panel_follow(TlLazyPanel *self, TlViewState *state, const char *signal)
{
  get_private(self)->state = g_object_ref(state);
  get_private(self)->stale = true;
  g_signal_connect_object(state, signal, G_CALLBACK(tl_lazy_panel_invalidate), self,
                          G_CONNECT_SWAPPED);
}

TlViewState *
tl_lazy_panel_get_state(gpointer self)
{
  return get_private(self)->state;
}

void
tl_lazy_panel_start_job(TlLazyPanel *self, const TlJob *job, gpointer input)
{
  tl_job_start(&get_private(self)->job, job, input, self);
}

void
tl_lazy_panel_cancel_job(TlLazyPanel *self)
{
  tl_job_cancel(&get_private(self)->job);
}

bool
tl_lazy_panel_is_working(TlLazyPanel *self)
{
  return get_private(self)->job != NULL;
}

void
tl_lazy_panel_give_up_focus(TlLazyPanel *self)
{
  if (gtk_widget_get_focus_child(GTK_WIDGET(self)))
    gtk_widget_activate_action(GTK_WIDGET(self), "trace.focus", NULL);
}

GtkBox *
tl_lazy_panel_add_toolbar(TlLazyPanel *self)
{
  GtkWidget *toolbar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_widget_add_css_class(toolbar, "panel-bar");
  gtk_box_append(GTK_BOX(self), toolbar);
  gtk_box_append(GTK_BOX(self), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  return GTK_BOX(toolbar);
}

GtkLabel *
tl_toolbar_add_status(GtkBox *toolbar)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_END, "margin-start", 4, "css-classes",
                                  (const char *[]){"dim-label", "caption", "numeric", NULL}, NULL);

  gtk_box_append(toolbar, label);
  return GTK_LABEL(label);
}

static void
tl_lazy_panel_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(tl_lazy_panel_parent_class)->map(widget);
  if (get_private(widget)->stale)
    tl_lazy_panel_invalidate(TL_LAZY_PANEL(widget));
}

static void
tl_lazy_panel_unmap(GtkWidget *widget)
{
  get_private(widget)->stale |= tl_lazy_panel_is_working(TL_LAZY_PANEL(widget));
  tl_lazy_panel_cancel_job(TL_LAZY_PANEL(widget));
  GTK_WIDGET_CLASS(tl_lazy_panel_parent_class)->unmap(widget);
}

static void
tl_lazy_panel_finalize(GObject *object)
{
  g_object_unref(get_private(object)->state);
  G_OBJECT_CLASS(tl_lazy_panel_parent_class)->finalize(object);
}

static void
tl_lazy_panel_class_init(TlLazyPanelClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_lazy_panel_finalize;
  GTK_WIDGET_CLASS(klass)->map = tl_lazy_panel_map;
  GTK_WIDGET_CLASS(klass)->unmap = tl_lazy_panel_unmap;
}

static void
tl_lazy_panel_init(TlLazyPanel *self)
{
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
}
