/* The commands that keys and the context menu share. */
#include "controls.h"
#include "timeline/timeline-private.h"

#include <glib/gi18n-lib.h>

#define STRETCH_STEP 1.3

static void
zoom_to_all(TlTimeline *self)
{
  tl_view_state_jump_to(self->state, tl_view_state_get_bounds(self->state));
}

static void
select_as_range(TlTimeline *self)
{
  TlTrace *trace = tl_view_state_get_trace(self->state);
  TlItem item = tl_view_state_get_item(self->state);
  TlViewport view = tl_view_state_get_destination(self->state);
  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(TlTrackId));
  gint64 from = item.lane ? tl_item_start(item) : MAX(tl_viewport_time(view, 0), trace->start);
  gint64 to = item.lane ? tl_item_end(item) : tl_viewport_time(view, 1);

  if (self->focused_band && self->focused_band->shown->trace == trace)
    tl_band_list_tracks(self->focused_band, tracks);

  g_autoptr(TlScope) range =
      tl_scope_new(trace, from, MAX(from, to),
                   tracks->len ? (TlTrackId *)(gpointer)tracks->data : NULL, tracks->len);
  tl_timeline_pick_range(self, range);
}

static TlUtid
thread_in_focus(TlTimeline *self)
{
  TlItem item = tl_view_state_get_item(self->state);
  const TlTrace *trace = tl_view_state_get_trace(self->state);
  const TlBand *band = self->focused_band;
  TlUtid utid = band && band->shown->trace == trace ? band->owner.utid : 0;

  if (item.lane && item.lane->kind == TL_KIND_SCHED)
    utid = tl_item_get(item, TL_COLUMN_LABEL);
  return trace->threads[utid].states ? utid : 0;
}

static void
pick_thread(TlTimeline *self)
{
  TlUtid utid = thread_in_focus(self);

  self->picked_thread = utid == self->picked_thread ? 0 : utid;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
deselect(TlTimeline *self)
{
  if (self->drag.kind != TL_DRAG_NONE)
    tl_timeline_cancel_drag(self);
  else if (tl_view_state_get_waits(self->state))
    tl_view_state_set_waits(self->state, NULL);
  else if (tl_view_state_get_item(self->state).lane ||
           tl_view_state_get_moment(self->state, NULL) != TL_NO_TIME)
    tl_view_state_select_item(self->state, (TlItem){0});
  else if (tl_view_state_get_scope(self->state)->ranged)
    tl_view_state_set_scope(self->state, NULL);
  else
    tl_timeline_focus_band(self, NULL);
  self->picked_thread = 0;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
toggle_fold(TlTimeline *self)
{
  if (self->focused_band && tl_band_can_fold(self->focused_band)) {
    self->focused_band->folded = !self->focused_band->folded;
    self->wants_reveal = self->focused_band->members && !tl_view_state_get_item(self->state).lane;
    tl_timeline_arrange(self);
  }
}

static void
toggle_pin(TlTimeline *self)
{
  if (self->focused_band && !self->focused_band->members) {
    self->focused_band->pinned = !self->focused_band->pinned;
    tl_timeline_arrange(self);
  }
}

static void
set_all_folded(TlTimeline *self, bool folded)
{
  const GPtrArray *headings = tl_view_state_get_layout(self->state)->headings;

  for (guint i = 0; i < headings->len; i++)
    ((TlBand *)headings->pdata[i])->folded = folded;
  tl_timeline_arrange(self);
}

static void
fold_all(TlTimeline *self)
{
  set_all_folded(self, true);
}

static void
unfold_all(TlTimeline *self)
{
  set_all_folded(self, false);
}

void
tl_timeline_stretch_band(TlTimeline *self, TlBand *band, double stretch)
{
  if (band && !band->members) {
    band->stretch = CLAMP(stretch, TL_MIN_STRETCH, TL_MAX_STRETCH);
    tl_timeline_arrange(self);
  }
}

static void
make_taller(TlTimeline *self)
{
  if (self->focused_band)
    tl_timeline_stretch_band(self, self->focused_band, self->focused_band->stretch * STRETCH_STEP);
}

static void
make_shorter(TlTimeline *self)
{
  if (self->focused_band)
    tl_timeline_stretch_band(self, self->focused_band, self->focused_band->stretch / STRETCH_STEP);
}

static void
reset_height(TlTimeline *self)
{
  tl_timeline_stretch_band(self, self->focused_band, 1);
}

static const struct {
  const char *name;
  void (*run)(TlTimeline *self);
} actions[] = {
    {"timeline.zoom-to-selection", tl_timeline_zoom_to_selection},
    {"timeline.zoom-to-all", zoom_to_all},
    {"timeline.select-as-range", select_as_range},
    {"timeline.add-note", tl_timeline_add_note},
    {"timeline.pick-thread", pick_thread},
    {"timeline.deselect", deselect},
    {"timeline.toggle-fold", toggle_fold},
    {"timeline.toggle-pin", toggle_pin},
    {"timeline.fold-all", fold_all},
    {"timeline.unfold-all", unfold_all},
    {"timeline.taller", make_taller},
    {"timeline.shorter", make_shorter},
    {"timeline.reset-height", reset_height},
};

static void
run_action(GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
    if (g_str_equal(actions[i].name, name))
      actions[i].run(TL_TIMELINE(widget));
  }
}

void
tl_timeline_install_actions(GtkWidgetClass *klass)
{
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(klass, actions[i].name, NULL, run_action);
}

static GMenu *
add_section(GMenu *menu)
{
  g_autoptr(GMenu) section = g_menu_new();

  g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
  return section;
}

static GMenuModel *
make_menu(TlTimeline *self)
{
  GMenu *menu = g_menu_new();
  const TlBand *band = self->focused_band;
  bool has_item = tl_view_state_get_item(self->state).lane != NULL;
  TlUtid thread = thread_in_focus(self);

  GMenu *section = add_section(menu);
  if (has_item || tl_view_state_get_scope(self->state)->ranged) {
    tl_menu_add(section, _("_Zoom to Selection"), "timeline.zoom-to-selection", "f");
    tl_menu_add(section, _("_Copy Details"), "trace.copy", "<Control>c");
    if (tl_view_state_get_trace(self->state)->kinds[TL_KIND_STATE].n_rows > 0)
      tl_menu_add(section, _("Wh_y Was It Waiting?"), "panels.explain-waits", "y");
  }
  tl_menu_add(section, has_item ? _("Select as _Range") : _("Select Visible _Range"),
              "timeline.select-as-range", "r");
  if (tl_view_state_get_notebook(self->state))
    tl_menu_add(section, _("Add _Note…"), "timeline.add-note", "m");
  tl_menu_add(section, _("Show _Whole Trace"), "timeline.zoom-to-all", "0");
  if (thread || self->picked_thread)
    tl_menu_add(section,
                thread && thread != self->picked_thread ? _("Pick Out _Thread on CPUs")
                                                        : _("Show All _Threads on CPUs"),
                "timeline.pick-thread", "t");

  section = add_section(menu);
  if (band && !band->members)
    tl_menu_add(section, band->pinned ? _("Un_pin Track") : _("_Pin Track"), "timeline.toggle-pin",
                "p");
  if (band && tl_band_can_fold(band))
    tl_menu_add(section, band->folded ? _("Un_fold") : _("_Fold"), "timeline.toggle-fold", "space");
  if (band && !band->members && band->stretch != 1)
    tl_menu_add(section, _("Reset _Height"), "timeline.reset-height", NULL);

  section = add_section(menu);
  tl_menu_add(section, _("Fold _All"), "timeline.fold-all", NULL);
  tl_menu_add(section, _("_Unfold All"), "timeline.unfold-all", NULL);
  return G_MENU_MODEL(menu);
}

void
tl_timeline_show_menu(TlTimeline *self, double x, double y)
{
  g_autoptr(GMenuModel) model = make_menu(self);

  tl_painted_show_menu(TL_PAINTED(self), model, x, y);
}
