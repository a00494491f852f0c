#include "panels.h"

#include "base/units.h"
#include "bin-focus.h"
#include "flame/panel.h"
#include "paint/layout.h"
#include "panels/events-panel.h"
#include "panels/selection-panel.h"
#include "panels/sql-panel.h"
#include "places.h"
#include "settings.h"
#include "statistics/panel.h"
#include "waits/panel.h"

#include <glib/gi18n-lib.h>

/* Of the room, when the drawer first opens. */
#define DEFAULT_SHARE 0.38

typedef struct {
  const char *title;
  GtkWidget *(*make)(TlViewState *state);
} PanelKind;

static const PanelKind kinds[TL_N_PANELS] = {
    [TL_PANEL_SELECTION] = {N_("Selection"), tl_selection_panel_new},
    [TL_PANEL_FLAME_GRAPH] = {N_("Flame Graph"), tl_flame_panel_new},
    [TL_PANEL_STATISTICS] = {N_("Statistics"), tl_statistics_panel_new},
    [TL_PANEL_EVENTS] = {N_("Events"), tl_events_panel_new},
    [TL_PANEL_SQL] = {N_("SQL"), tl_sql_panel_new},
    [TL_PANEL_WAITS] = {N_("Waits"), tl_waits_panel_new},
};

struct _TlPanels {
  AdwBin parent_instance;

  GtkPaned *paned;
  GtkBox *switcher;
  GtkLabel *scope_label;
  GtkWidget *clear_button;
  GtkWidget *close_button;
  GtkStack *stack;

  TlViewState *state;
  GtkToggleButton *buttons[TL_N_PANELS];
  /* Each is made when it is first shown. */
  GtkWidget *panels[TL_N_PANELS];
  TlPanel shown;
  TlPanel last_shown;
  /* The height that the drawer opens to, or 0 for the default. */
  int height;
  /* What to open as soon as the room is known. */
  TlPanel remembered;
};

G_DEFINE_FINAL_TYPE(TlPanels, tl_panels, ADW_TYPE_BIN)

TlPanel
tl_panels_get_shown(TlPanels *self)
{
  return self->shown;
}

static bool
can_close(TlPanels *self)
{
  return gtk_widget_get_visible(gtk_paned_get_start_child(self->paned));
}

static GtkWidget *
get_panel(TlPanels *self, TlPanel panel)
{
  if (!self->panels[panel]) {
    self->panels[panel] = kinds[panel].make(self->state);
    gtk_stack_add_child(self->stack, self->panels[panel]);
  }
  return self->panels[panel];
}

static void
set_shown(TlPanels *self, TlPanel panel)
{
  bool open = panel != TL_PANEL_NONE;

  /* The timeline takes the focus from a panel that is about to be hidden. */
  if (panel != self->shown && gtk_widget_get_focus_child(GTK_WIDGET(self->stack)))
    gtk_widget_activate_action(GTK_WIDGET(self), "trace.focus", NULL);
  self->shown = panel;
  for (TlPanel i = 0; i < TL_N_PANELS; i++)
    gtk_toggle_button_set_active(self->buttons[i], i == panel);
  gtk_widget_set_visible(GTK_WIDGET(self->stack), open);
  gtk_widget_set_visible(self->close_button, open && can_close(self));
  if (open) {
    self->last_shown = panel;
    gtk_stack_set_visible_child(self->stack, get_panel(self, panel));
  }
}

void
tl_panels_show(TlPanels *self, TlPanel panel)
{
  int room = gtk_widget_get_height(GTK_WIDGET(self));
  bool was_closed = self->shown == TL_PANEL_NONE;

  set_shown(self, panel);
  if (was_closed && room > 0)
    gtk_paned_set_position(
        self->paned, MAX(room - (self->height ? self->height : (int)(room * DEFAULT_SHARE)), 0));
}

static void
close_drawer(TlPanels *self)
{
  self->height = gtk_widget_get_height(gtk_paned_get_end_child(self->paned));
  set_shown(self, TL_PANEL_NONE);
  gtk_paned_set_position(self->paned, -1);
  gtk_widget_activate_action(GTK_WIDGET(self), "trace.focus", NULL);
}

/* On a trace with no states, this is how the panel gets to say what to record. */
static void
explain_waits(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlPanels *self = TL_PANELS(widget);

  gtk_widget_set_visible(GTK_WIDGET(self->buttons[TL_PANEL_WAITS]), TRUE);
  tl_panels_show(self, TL_PANEL_WAITS);
  tl_waits_panel_ask(TL_WAITS_PANEL(self->panels[TL_PANEL_WAITS]));
}

void
tl_panels_toggle(TlPanels *self, TlPanel panel)
{
  if (panel == self->shown && can_close(self)) {
    close_drawer(self);
  } else if (gtk_widget_get_visible(GTK_WIDGET(self->buttons[panel]))) {
    tl_panels_show(self, panel);
    if (panel == TL_PANEL_WAITS && !tl_view_state_get_waits(self->state))
      tl_waits_panel_ask(TL_WAITS_PANEL(self->panels[panel]));
    gtk_widget_grab_focus(GTK_WIDGET(self));
  }
}

void
tl_panels_copy_choices(TlPanels *self, TlPanels *other)
{
  self->height = other->height;
  self->remembered = TL_PANEL_NONE;
  if (other->shown != TL_PANEL_NONE &&
      gtk_widget_get_visible(GTK_WIDGET(self->buttons[other->shown]))) {
    set_shown(self, other->shown);
    gtk_paned_set_position(self->paned, gtk_paned_get_position(other->paned));
  }
}

void
tl_panels_copy_selection(TlPanels *self)
{
  tl_selection_panel_copy(TL_SELECTION_PANEL(get_panel(self, TL_PANEL_SELECTION)));
}

static gboolean
open_remembered(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  TlPanels *self = TL_PANELS(widget);

  if (gtk_widget_get_height(widget) == 0)
    return G_SOURCE_CONTINUE;
  if (self->shown == TL_PANEL_NONE && self->remembered != TL_PANEL_NONE &&
      gtk_widget_get_visible(GTK_WIDGET(self->buttons[self->remembered])))
    tl_panels_show(self, self->remembered);
  return G_SOURCE_REMOVE;
}

static void
remember_layout(TlPanels *self)
{
  int height = self->shown == TL_PANEL_NONE
                   ? self->height
                   : gtk_widget_get_height(gtk_paned_get_end_child(self->paned));

  if (can_close(self) && gtk_widget_get_height(GTK_WIDGET(self)) > 0)
    tl_settings_set_drawer((TlDrawerLayout){self->shown, height});
}

static void
restore_layout(TlPanels *self)
{
  TlDrawerLayout layout = tl_settings_get_drawer();

  self->height = layout.height;
  self->remembered = layout.shown;
  gtk_widget_add_tick_callback(GTK_WIDGET(self), open_remembered, NULL, NULL);
  g_signal_connect(self, "unmap", G_CALLBACK(remember_layout), NULL);
}

static void
on_button_clicked(TlPanels *self, GtkToggleButton *button)
{
  for (TlPanel panel = 0; panel < TL_N_PANELS; panel++) {
    if (self->buttons[panel] == button)
      tl_panels_toggle(self, panel);
  }
}

/* Dragging the handle of a closed drawer opens it. */
static void
on_position_set(TlPanels *self)
{
  gboolean set;

  g_object_get(self->paned, "position-set", &set, NULL);
  if (set && self->shown == TL_PANEL_NONE)
    set_shown(self, self->last_shown);
}

static void
clear_range(TlPanels *self)
{
  tl_view_state_set_scope(self->state, NULL);
}

static char *
describe_scope(const TlScope *scope, const TlLayout *layout)
{
  TlQuantity length = tl_format_duration((double)(scope->to - scope->from));
  guint n_tracks = 0;

  if (!scope->ranged)
    return scope->trace->timed ? g_strdup_printf(_("Whole trace, %s"), length.text) : g_strdup("");
  if (!scope->tracks)
    return g_strdup_printf(_("%s selected on all tracks"), length.text);

  /* To the user, a thread's states and slices are one track: count each band's first. */
  for (TlTrackId id = 1; id < scope->trace->track_limit; id++)
    n_tracks +=
        scope->tracks[id] && tl_layout_find_lane(layout, scope->trace->tracks[id].lanes).strip == 0;
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%s selected on %u track", "%s selected on %u tracks", n_tracks),
      length.text, n_tracks);
}

static void
on_scope_changed(TlPanels *self)
{
  const TlScope *scope = tl_view_state_get_scope(self->state);
  g_autofree char *text = describe_scope(scope, tl_view_state_get_layout(self->state));

  gtk_label_set_text(self->scope_label, text);
  gtk_widget_set_visible(self->clear_button, scope->ranged);
}

static gboolean
tl_panels_grab_focus(GtkWidget *widget)
{
  TlPanels *self = TL_PANELS(widget);

  if (self->shown == TL_PANEL_NONE)
    return FALSE;
  return gtk_widget_grab_focus(self->panels[self->shown]) ||
         gtk_widget_grab_focus(GTK_WIDGET(self->buttons[self->shown]));
}

static void
tl_panels_finalize(GObject *object)
{
  g_object_unref(TL_PANELS(object)->state);
  G_OBJECT_CLASS(tl_panels_parent_class)->finalize(object);
}

static void
tl_panels_class_init(TlPanelsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = tl_panels_finalize;
  widget_class->focus = tl_bin_focus;
  widget_class->grab_focus = tl_panels_grab_focus;
  gtk_widget_class_install_action(widget_class, "panels.explain-waits", NULL, explain_waits);
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/panels.ui");
  gtk_widget_class_bind_template_child(widget_class, TlPanels, paned);
  gtk_widget_class_bind_template_child(widget_class, TlPanels, switcher);
  gtk_widget_class_bind_template_child(widget_class, TlPanels, scope_label);
  gtk_widget_class_bind_template_child(widget_class, TlPanels, clear_button);
  gtk_widget_class_bind_template_child(widget_class, TlPanels, close_button);
  gtk_widget_class_bind_template_child(widget_class, TlPanels, stack);
  gtk_widget_class_bind_template_callback(widget_class, on_position_set);
  gtk_widget_class_bind_template_callback(widget_class, clear_range);
  gtk_widget_class_bind_template_callback(widget_class, close_drawer);
}

static void
tl_panels_init(TlPanels *self)
{
  self->shown = TL_PANEL_NONE;
  gtk_widget_init_template(GTK_WIDGET(self));
  for (TlPanel panel = 0; panel < TL_N_PANELS; panel++) {
    GtkWidget *button = gtk_toggle_button_new_with_label(_(kinds[panel].title));

    self->buttons[panel] = GTK_TOGGLE_BUTTON(button);
    gtk_widget_add_css_class(button, "flat");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_button_clicked), self);
    gtk_box_append(self->switcher, button);
  }
}

TlPanels *
tl_panels_new(TlViewState *state, GtkWidget *above)
{
  TlPanels *self = g_object_new(TL_TYPE_PANELS, NULL);
  const TlTrace *trace = tl_view_state_get_trace(state);

  self->state = g_object_ref(state);
  gtk_paned_set_start_child(self->paned, above);
  gtk_widget_set_visible(GTK_WIDGET(self->buttons[TL_PANEL_SELECTION]), trace->timed);
  gtk_widget_set_visible(GTK_WIDGET(self->buttons[TL_PANEL_EVENTS]), trace->events.n_rows > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->buttons[TL_PANEL_WAITS]),
                         trace->kinds[TL_KIND_STATE].n_rows > 0);
  g_signal_connect_object(state, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  on_scope_changed(self);
  restore_layout(self);
  return self;
}
