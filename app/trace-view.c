#include "trace-view.h"

#include "kept-view.h"
#include "paint/choices.h"
#include "panels.h"
#include "search.h"
#include "timeline/overview.h"
#include "timeline/timeline.h"

struct _TlTraceView {
  GtkBox parent_instance;

  TlViewState *state;
  TlSearchBar *search;
  GtkWidget *overview;
  GtkWidget *timeline;
  GtkAdjustment *scroll;
  TlPanels *panels;
  TlViewKeeper *keeper;
};

G_DEFINE_FINAL_TYPE(TlTraceView, tl_trace_view, GTK_TYPE_BOX)

TlViewState *
tl_trace_view_get_state(TlTraceView *self)
{
  return self->state;
}

GtkSearchBar *
tl_trace_view_get_search_bar(TlTraceView *self)
{
  return tl_search_bar_get_bar(self->search);
}

void
tl_trace_view_start_search(TlTraceView *self)
{
  tl_search_bar_start(self->search);
}

TlNotes *
tl_trace_view_export_notes(TlTraceView *self)
{
  g_autoptr(TlSavedView) view = tl_view_save(self->state, self->scroll);

  return tl_notebook_export(tl_view_state_get_notebook(self->state), view);
}

void
tl_trace_view_show_notes(TlTraceView *self, const TlNotes *notes)
{
  tl_notebook_adopt(tl_view_state_get_notebook(self->state), notes);
  if (notes->view)
    tl_view_restore(self->state, self->scroll, notes->view);
}

static void
on_search_toggled(TlTraceView *self)
{
  if (!gtk_search_bar_get_search_mode(tl_trace_view_get_search_bar(self)))
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_item_picked(TlTraceView *self)
{
  tl_panels_show(self->panels, TL_PANEL_SELECTION);
}

/* A match or a link's end is shown with its details, unless a panel is already in use. */
static void
on_reveal(TlTraceView *self)
{
  if (tl_panels_get_shown(self->panels) == TL_PANEL_NONE)
    tl_panels_show(self->panels, TL_PANEL_SELECTION);
}

static void
on_range_picked(TlTraceView *self)
{
  const TlTrace *trace = tl_view_state_get_trace(self->state);
  TlPanel panel = tl_panels_get_shown(self->panels);

  if (panel == TL_PANEL_NONE || panel == TL_PANEL_SELECTION)
    tl_panels_show(self->panels,
                   trace->kinds[TL_KIND_CALL].n_rows ? TL_PANEL_FLAME_GRAPH : TL_PANEL_STATISTICS);
}

static void
activate_focus(GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_grab_focus(widget);
}

static void
activate_search(GtkWidget *widget, const char *name, GVariant *parameter)
{
  tl_trace_view_start_search(TL_TRACE_VIEW(widget));
}

static void
activate_next_match(GtkWidget *widget, const char *name, GVariant *parameter)
{
  tl_search_bar_step(TL_TRACE_VIEW(widget)->search, g_variant_get_boolean(parameter));
}

static void
activate_filter(GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_grab_focus(tl_overview_get_filter_entry(TL_OVERVIEW(TL_TRACE_VIEW(widget)->overview)));
}

static void
activate_panel(GtkWidget *widget, const char *name, GVariant *parameter)
{
  tl_panels_toggle(TL_TRACE_VIEW(widget)->panels, g_variant_get_int32(parameter));
}

static void
activate_copy(GtkWidget *widget, const char *name, GVariant *parameter)
{
  tl_panels_copy_selection(TL_TRACE_VIEW(widget)->panels);
}

static gboolean
tl_trace_view_grab_focus(GtkWidget *widget)
{
  TlTraceView *self = TL_TRACE_VIEW(widget);

  return tl_view_state_get_trace(self->state)->timed
             ? gtk_widget_grab_focus(self->timeline)
             : gtk_widget_grab_focus(GTK_WIDGET(self->panels));
}

static void
tl_trace_view_realize(GtkWidget *widget)
{
  TlTraceView *self = TL_TRACE_VIEW(widget);

  GTK_WIDGET_CLASS(tl_trace_view_parent_class)->realize(widget);
  self->keeper = tl_view_keeper_new(self->state, self->scroll);
}

/* Unlike disposal, this is sure to come before the program ends. */
static void
tl_trace_view_unrealize(GtkWidget *widget)
{
  g_clear_pointer(&TL_TRACE_VIEW(widget)->keeper, tl_view_keeper_free);
  GTK_WIDGET_CLASS(tl_trace_view_parent_class)->unrealize(widget);
}

static void
tl_trace_view_finalize(GObject *object)
{
  g_object_unref(TL_TRACE_VIEW(object)->state);
  G_OBJECT_CLASS(tl_trace_view_parent_class)->finalize(object);
}

static void
tl_trace_view_class_init(TlTraceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = tl_trace_view_finalize;
  widget_class->realize = tl_trace_view_realize;
  widget_class->unrealize = tl_trace_view_unrealize;
  widget_class->grab_focus = tl_trace_view_grab_focus;

  gtk_widget_class_install_action(widget_class, "trace.focus", NULL, activate_focus);
  gtk_widget_class_install_action(widget_class, "trace.search", NULL, activate_search);
  gtk_widget_class_install_action(widget_class, "trace.next-match", "b", activate_next_match);
  gtk_widget_class_install_action(widget_class, "trace.filter", NULL, activate_filter);
  gtk_widget_class_install_action(widget_class, "trace.panel", "i", activate_panel);
  gtk_widget_class_install_action(widget_class, "trace.copy", NULL, activate_copy);

  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_slash, 0, "trace.search", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, 0, "trace.next-match", "b",
                                      TRUE);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK,
                                      "trace.next-match", "b", FALSE);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "trace.copy",
                                      NULL);
}

static void
add_control_key(GtkShortcutController *keys, guint keyval, const char *action, GVariant *argument)
{
  GtkShortcut *shortcut = gtk_shortcut_new(gtk_keyval_trigger_new(keyval, GDK_CONTROL_MASK),
                                           gtk_named_action_new(action));

  gtk_shortcut_set_arguments(shortcut, argument);
  gtk_shortcut_controller_add_shortcut(keys, shortcut);
}

static void
tl_trace_view_init(TlTraceView *self)
{
  GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());

  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  /* These work wherever in the window the focus is. */
  gtk_shortcut_controller_set_scope(keys, GTK_SHORTCUT_SCOPE_MANAGED);
  add_control_key(keys, GDK_KEY_l, "trace.filter", NULL);
  for (TlPanel panel = 0; panel < TL_N_PANELS; panel++)
    add_control_key(keys, GDK_KEY_1 + panel, "trace.panel", g_variant_new_int32(panel));
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(keys));
}

static GtkWidget *
make_timeline_area(TlTraceView *self)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                     GTK_POLICY_NEVER, "min-content-height", 100, NULL);

  self->overview = tl_overview_new(self->state);
  self->timeline = tl_timeline_new(self->state);
  self->scroll = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scrolled));
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(scrolled), self->timeline);
  gtk_box_append(GTK_BOX(box), self->overview);
  gtk_box_append(GTK_BOX(box), scrolled);
  gtk_widget_set_visible(box, tl_view_state_get_trace(self->state)->timed);

  tl_timeline_listen_for_keys(TL_TIMELINE(self->timeline), GTK_WIDGET(self));
  g_signal_connect_swapped(self->timeline, "item-picked", G_CALLBACK(on_item_picked), self);
  g_signal_connect_swapped(self->timeline, "range-picked", G_CALLBACK(on_range_picked), self);

  GtkWidget *filter = tl_overview_get_filter_entry(TL_OVERVIEW(self->overview));
  g_signal_connect_swapped(filter, "activate", G_CALLBACK(gtk_widget_grab_focus), self->timeline);
  g_signal_connect_swapped(filter, "stop-search", G_CALLBACK(gtk_widget_grab_focus),
                           self->timeline);
  return box;
}

static void
look_as_before(TlTraceView *self, TlTraceView *earlier)
{
  const TlTrace *trace = tl_view_state_get_trace(self->state);
  const TlTrace *earlier_trace = tl_view_state_get_trace(earlier->state);
  g_autoptr(TlNotes) about = tl_notes_about(earlier_trace);
  g_autoptr(TlSavedView) view = tl_view_save(earlier->state, earlier->scroll);
  TlViewport exact = tl_view_state_get_destination(earlier->state);

  /* A new run of a program has other times, but does the same things as long after its start. */
  if (view && !tl_notes_concern(about, trace))
    view->start = view->start - earlier_trace->start + trace->start;
  if (view)
    tl_view_restore(self->state, self->scroll, view);
  /* What is saved has only whole nanoseconds. */
  if (view && view->span && tl_view_state_get_destination(self->state).start == view->start)
    tl_view_state_set_viewport(self->state, (TlViewport){view->start, exact.fraction, exact.span});
  tl_overview_copy_filter(TL_OVERVIEW(self->overview), TL_OVERVIEW(earlier->overview));
  tl_panels_copy_choices(self->panels, earlier->panels);
  tl_search_bar_copy_text(self->search, earlier->search);
}

static void
look_as_last_time(TlTraceView *self)
{
  g_autoptr(TlNotes) kept = tl_notes_read_kept(tl_view_state_get_trace(self->state));

  if (kept->view)
    tl_view_restore(self->state, self->scroll, kept->view);
}

GtkWidget *
tl_trace_view_new(TlLayout *layout, TlNotebook *notebook, TlTraceView *earlier)
{
  TlTraceView *self = g_object_new(TL_TYPE_TRACE_VIEW, NULL);

  self->state = tl_view_state_new(layout);
  tl_view_state_set_notebook(self->state, notebook);
  self->search = tl_search_bar_new(self->state);
  self->panels = tl_panels_new(self->state, make_timeline_area(self));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->search));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->panels));
  g_signal_connect_object(tl_trace_view_get_search_bar(self), "notify::search-mode-enabled",
                          G_CALLBACK(on_search_toggled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->state, "reveal", G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);

  if (earlier)
    look_as_before(self, earlier);
  else
    look_as_last_time(self);
  if (!tl_layout_trace(layout)->timed && tl_panels_get_shown(self->panels) == TL_PANEL_NONE)
    tl_panels_show(self->panels, TL_PANEL_FLAME_GRAPH);
  return GTK_WIDGET(self);
}
