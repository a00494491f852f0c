#include "kept-view.h"

#include "paint/choices.h"

#include <math.h>

#define REST_SECONDS 2

struct TlViewKeeper {
  TlViewState *state;
  GtkAdjustment *scroll;
  guint timer;
};

TlSavedView *
tl_view_save(TlViewState *state, GtkAdjustment *scroll)
{
  g_autoptr(TlSavedView) view = tl_layout_save_choices(tl_view_state_get_layout(state));
  TlViewport viewport = tl_view_state_get_destination(state);

  view->scroll = (gint64)gtk_adjustment_get_value(scroll);
  if (viewport.span < tl_view_state_get_bounds(state).span) {
    view->start = viewport.start;
    view->span = llround(fmin(viewport.span, (double)TL_MAX_TIME));
  }
  return view->span || view->scroll || view->tracks->len ? g_steal_pointer(&view) : NULL;
}

void
tl_view_restore(TlViewState *state, GtkAdjustment *scroll, const TlSavedView *view)
{
  TlLayout *layout = tl_view_state_get_layout(state);

  tl_layout_apply_choices(layout, view);
  tl_view_state_layout_changed(state);
  tl_view_state_set_viewport(state, tl_saved_viewport(view, layout));
  /* The timeline sets the true limit when it is next allocated. */
  gtk_adjustment_configure(scroll, (double)view->scroll, 0, (double)view->scroll, 0, 0, 0);
}

static gboolean
keep_now(gpointer data)
{
  TlViewKeeper *keeper = data;
  g_autoptr(TlSavedView) view = tl_view_save(keeper->state, keeper->scroll);

  keeper->timer = 0;
  tl_notebook_keep_view(tl_view_state_get_notebook(keeper->state), view);
  return G_SOURCE_REMOVE;
}

static void
keep_later(TlViewKeeper *keeper)
{
  g_clear_handle_id(&keeper->timer, g_source_remove);
  keeper->timer = g_timeout_add_seconds(REST_SECONDS, keep_now, keeper);
}

TlViewKeeper *
tl_view_keeper_new(TlViewState *state, GtkAdjustment *scroll)
{
  TlViewKeeper *keeper = g_new(TlViewKeeper, 1);

  *keeper = (TlViewKeeper){g_object_ref(state), g_object_ref(scroll)};
  g_signal_connect_swapped(state, "viewport-changed", G_CALLBACK(keep_later), keeper);
  g_signal_connect_swapped(state, "layout-changed", G_CALLBACK(keep_later), keeper);
  g_signal_connect_swapped(scroll, "value-changed", G_CALLBACK(keep_later), keeper);
  /* For the shifts. */
  if (tl_view_state_get_trace(state)->n_sources > 1)
    keep_later(keeper);
  return keeper;
}

void
tl_view_keeper_free(TlViewKeeper *keeper)
{
  if (keeper->timer) {
    g_source_remove(keeper->timer);
    keep_now(keeper);
  }
  g_signal_handlers_disconnect_by_data(keeper->state, keeper);
  g_signal_handlers_disconnect_by_data(keeper->scroll, keeper);
  g_object_unref(keeper->state);
  g_object_unref(keeper->scroll);
  g_free(keeper);
}
