#include "compare/view.h"

#include "compare/changes.h"
#include "compare/timelines.h"

/* Until the divider is dragged, the height is shared in the ratio of these least heights. */
#define TIMELINES_HEIGHT 200
#define CHANGES_HEIGHT 145

struct _TlComparisonView {
  GtkBox parent_instance;

  TlViewState *states[TL_N_SIDES];
  /* NULL unless both traces have times. */
  TlTimelinePair *timelines;
  GtkWidget *changes;
};

G_DEFINE_FINAL_TYPE(TlComparisonView, tl_comparison_view, GTK_TYPE_BOX)

TlViewState *
tl_comparison_view_get_state(TlComparisonView *self, TlSide side)
{
  return self->states[side];
}

static GtkWidget *
add_timelines(TlComparisonView *self, const char *const titles[TL_N_SIDES])
{
  self->timelines = tl_timeline_pair_new(self->states, titles, GTK_WIDGET(self));
  g_signal_connect_object(self->changes, "reveal", G_CALLBACK(tl_timeline_pair_reveal),
                          self->timelines, G_CONNECT_SWAPPED);
  gtk_widget_set_size_request(GTK_WIDGET(self->timelines), -1, TIMELINES_HEIGHT);
  gtk_widget_set_size_request(self->changes, -1, CHANGES_HEIGHT);
  return g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                      self->timelines, "end-child", self->changes, "shrink-end-child", FALSE,
                      "vexpand", TRUE, NULL);
}

GtkWidget *
tl_comparison_view_new(TlViewState *const states[TL_N_SIDES], const char *const titles[TL_N_SIDES])
{
  TlComparisonView *self =
      g_object_new(TL_TYPE_COMPARISON_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  bool timed = true;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    self->states[side] = g_object_ref(states[side]);
    timed &= tl_view_state_get_trace(states[side])->timed;
  }
  self->changes = tl_changes_panel_new(states, titles);
  gtk_box_append(GTK_BOX(self), timed ? add_timelines(self, titles) : self->changes);
  return GTK_WIDGET(self);
}

static gboolean
tl_comparison_view_grab_focus(GtkWidget *widget)
{
  TlComparisonView *self = TL_COMPARISON_VIEW(widget);

  return gtk_widget_grab_focus(self->timelines ? GTK_WIDGET(self->timelines) : self->changes);
}

static void
tl_comparison_view_finalize(GObject *object)
{
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    g_object_unref(TL_COMPARISON_VIEW(object)->states[side]);
  G_OBJECT_CLASS(tl_comparison_view_parent_class)->finalize(object);
}

static void
tl_comparison_view_class_init(TlComparisonViewClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_comparison_view_finalize;
  GTK_WIDGET_CLASS(klass)->grab_focus = tl_comparison_view_grab_focus;
}

static void
tl_comparison_view_init(TlComparisonView *self)
{
}
