#include "progress.h"

#include "controls.h"

#include <glib/gi18n-lib.h>

#define INTERVAL_MS 80
#define BAR_WIDTH 380

struct _TlProgress {
  GtkBox parent_instance;

  GtkProgressBar *bar;
  TlProgressSource source;
  gpointer work;
  guint timer;
};

G_DEFINE_FINAL_TYPE(TlProgress, tl_progress, GTK_TYPE_BOX)

static guint cancel_signal;

static gboolean
update(gpointer data)
{
  TlProgress *self = data;
  double fraction = self->source(self->work);

  gtk_stack_set_visible_child_name(GTK_STACK(gtk_widget_get_ancestor(data, GTK_TYPE_STACK)),
                                   "loading");
  if (fraction < 0)
    gtk_progress_bar_pulse(self->bar);
  else
    gtk_progress_bar_set_fraction(self->bar, fraction);
  return G_SOURCE_CONTINUE;
}

void
tl_progress_start(TlProgress *self, TlProgressSource source, gpointer work)
{
  tl_progress_stop(self);
  self->source = source;
  self->work = work;
  self->timer = g_timeout_add(INTERVAL_MS, update, self);
}

void
tl_progress_stop(TlProgress *self)
{
  g_clear_handle_id(&self->timer, g_source_remove);
}

static void
on_cancel_clicked(TlProgress *self)
{
  g_signal_emit(self, cancel_signal, 0);
}

static void
tl_progress_dispose(GObject *object)
{
  tl_progress_stop(TL_PROGRESS(object));
  G_OBJECT_CLASS(tl_progress_parent_class)->dispose(object);
}

static void
tl_progress_class_init(TlProgressClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_progress_dispose;
  cancel_signal = g_signal_new("cancel", TL_TYPE_PROGRESS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
tl_progress_init(TlProgress *self)
{
  GtkWidget *cancel = gtk_button_new_with_mnemonic(_("_Cancel"));

  g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 24, "halign",
               GTK_ALIGN_CENTER, NULL);
  self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "width-request", BAR_WIDTH, NULL);
  tl_set_accessible_name(self->bar, _("Loading"));
  gtk_widget_set_halign(cancel, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class(cancel, "pill");
  g_signal_connect_swapped(cancel, "clicked", G_CALLBACK(on_cancel_clicked), self);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->bar));
  gtk_box_append(GTK_BOX(self), cancel);
}
