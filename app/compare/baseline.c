/* The bar over a timeline that leads through choosing two ranges. It stays after a comparison, so
 * that one baseline serves for many. */
#include "analysis/compare/describe.h"
#include "compare/actions.h"
#include "compare/comparison-window.h"
#include "controls.h"
#include "window.h"

#include <glib/gi18n-lib.h>

#define BAR_KEY "baseline-bar"

#define TL_TYPE_BASELINE_BAR (tl_baseline_bar_get_type())
G_DECLARE_FINAL_TYPE(TlBaselineBar, tl_baseline_bar, TL, BASELINE_BAR, GtkBox)

struct _TlBaselineBar {
  GtkBox parent_instance;

  TlViewState *state;
  /* NULL until it is chosen. */
  TlScope *baseline;
  GtkLabel *label;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE(TlBaselineBar, tl_baseline_bar, GTK_TYPE_BOX)

static bool
has_new_range(TlBaselineBar *self)
{
  const TlScope *scope = tl_view_state_get_scope(self->state);

  return scope->ranged && scope != self->baseline;
}

static void
update(TlBaselineBar *self)
{
  g_autofree char *range = self->baseline ? tl_describe_range(self->baseline) : NULL;
  g_autofree char *text = range ? g_strdup_printf(_("Baseline: %s. Select another range."), range)
                                : g_strdup(_("Select the range to use as the baseline."));

  gtk_label_set_text(self->label, text);
  gtk_button_set_label(self->button, range ? _("Co_mpare") : _("Use as _Baseline"));
  gtk_widget_set_sensitive(GTK_WIDGET(self->button), has_new_range(self));
}

static void
take_range(TlBaselineBar *self)
{
  TlScope *scope = tl_view_state_get_scope(self->state);
  TlWindow *window = TL_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
  const char *const *paths = tl_tab_get_paths(tl_window_get_tab(window));

  if (has_new_range(self) && self->baseline)
    tl_comparison_window_open(gtk_window_get_application(GTK_WINDOW(window)),
                              (TlSideInput){paths, self->baseline}, (TlSideInput){paths, scope});
  else if (has_new_range(self))
    self->baseline = tl_scope_ref(scope);
  update(self);
}

static void
dismiss(TlBaselineBar *self)
{
  GtkWidget *view = gtk_widget_get_parent(GTK_WIDGET(self));

  g_object_set_data(G_OBJECT(view), BAR_KEY, NULL);
  gtk_widget_grab_focus(view);
  gtk_box_remove(GTK_BOX(view), GTK_WIDGET(self));
}

void
tl_compare_ranges(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  TlTraceView *view = tl_tab_get_view(tl_window_get_tab(window));
  TlBaselineBar *self = g_object_get_data(G_OBJECT(view), BAR_KEY);

  if (!self) {
    self = g_object_new(TL_TYPE_BASELINE_BAR, "spacing", 6, NULL);
    self->state = g_object_ref(tl_trace_view_get_state(view));
    g_signal_connect_object(self->state, "scope-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    g_object_set_data(G_OBJECT(view), BAR_KEY, self);
    gtk_box_prepend(GTK_BOX(view), GTK_WIDGET(self));
  }
  take_range(self);
}

static void
tl_baseline_bar_finalize(GObject *object)
{
  g_object_unref(TL_BASELINE_BAR(object)->state);
  tl_job_discard(TL_BASELINE_BAR(object)->baseline, (GDestroyNotify)tl_scope_unref);
  G_OBJECT_CLASS(tl_baseline_bar_parent_class)->finalize(object);
}

static void
tl_baseline_bar_class_init(TlBaselineBarClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_baseline_bar_finalize;
}

static void
tl_baseline_bar_init(TlBaselineBar *self)
{
  GtkWidget *close =
      tl_icon_button_new(GTK_TYPE_BUTTON, "window-close-symbolic", _("Stop Comparing"));

  self->label = g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0F, "margin-start", 6,
                             "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->button =
      g_object_new(GTK_TYPE_BUTTON, "use-underline", TRUE, "focus-on-click", FALSE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->button), "suggested-action");
  gtk_widget_add_css_class(GTK_WIDGET(self), "panel-bar");
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->button));
  gtk_box_append(GTK_BOX(self), close);
  g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(take_range), self);
  g_signal_connect_swapped(close, "clicked", G_CALLBACK(dismiss), self);
}
