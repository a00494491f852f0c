/* The flame graph's pointer, keys and context menu. */
#include "controls.h"
#include "flame/view.h"

#include <glib/gi18n-lib.h>

#define LEVELS_A_WHEEL_CLICK 3

static const struct {
  const char *label;
  const char *action;
  const char *accelerator;
} commands[] = {
    {N_("_Zoom In"), "flame.zoom-in", "Return"},
    {N_("Zoom _Out"), "flame.zoom-out", "Escape"},
    {N_("C_allers and Callees"), "flame.inspect", "c"},
    {N_("Show on _Timeline"), "flame.reveal", "<Shift>Return"},
    {N_("_Copy"), "flame.copy", "<Control>c"},
};

static void
show_menu(TlFlameView *self, double x, double y)
{
  g_autoptr(GMenu) menu = g_menu_new();

  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    tl_menu_add(menu, _(commands[i].label), commands[i].action, commands[i].accelerator);
  tl_painted_show_menu(TL_PAINTED(self), G_MENU_MODEL(menu), x, y);
}

static void
on_pressed(TlFlameView *self, int n_presses, double x, double y, GtkGestureSingle *click)
{
  guint button = gtk_gesture_single_get_current_button(click);

  gtk_widget_grab_focus(GTK_WIDGET(self));
  /* The first press may have scrolled another node under the pointer. */
  if (n_presses == 2 && button == GDK_BUTTON_PRIMARY) {
    gtk_widget_activate_action(
        GTK_WIDGET(self), self->selected == TL_NO_NODE ? "flame.zoom-out" : "flame.zoom-in", NULL);
    return;
  }
  tl_flame_view_select(self, tl_flame_view_node_at(self, x, y));
}

static void
on_released(TlFlameView *self, int n_presses, double x, double y, GtkGestureSingle *click)
{
  if (gtk_gesture_single_get_current_button(click) == GDK_BUTTON_SECONDARY)
    show_menu(self, x, y);
}

static void
on_motion(TlFlameView *self, double x, double y)
{
  /* GTK repeats the last motion after a redraw, which must not undo what a key did to hide it. */
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->has_pointer = true;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
forget_pointer(TlFlameView *self)
{
  self->has_pointer = false;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
scroll_by(TlFlameView *self, double distance)
{
  gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + distance);
}

static gboolean
on_scroll(TlFlameView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  bool wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

  scroll_by(self, wheel
                      ? dy * LEVELS_A_WHEEL_CLICK * gtk_adjustment_get_step_increment(self->scroll)
                      : dy);
  return TRUE;
}

static guint32
neighbour(const TlCallTree *tree, guint32 index, guint keyval)
{
  if (index == TL_NO_NODE)
    return tree->zoomed;

  const TlCallNode *node = &tree->nodes[index];
  switch (keyval) {
  case GDK_KEY_Up:
    return node->parent;
  case GDK_KEY_Down:
    return node->n_children > 0 ? node->first_child : index;
  case GDK_KEY_Left:
    return index > tree->levels[node->depth] ? index - 1 : index;
  default:
    return MIN(index + 1, tree->levels[node->depth + 1] - 1);
  }
}

static gboolean
on_key(TlFlameView *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  if (!self->tree || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK) ||
      !gtk_widget_is_focus(GTK_WIDGET(self)))
    return FALSE;

  if (keyval >= GDK_KEY_Left && keyval <= GDK_KEY_Down)
    tl_flame_view_select(self, neighbour(self->tree, self->selected, keyval));
  else if (keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Page_Down)
    scroll_by(self, gtk_adjustment_get_page_increment(self->scroll) *
                        (keyval == GDK_KEY_Page_Up ? -1 : 1));
  else if (keyval == GDK_KEY_Home || keyval == GDK_KEY_End)
    scroll_by(self, gtk_adjustment_get_upper(self->scroll) * (keyval == GDK_KEY_Home ? -1 : 1));
  else if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK))
    show_menu(self, 0, 0);
  else if (keyval == GDK_KEY_Escape && self->tree->zoomed == 0 && self->selected != TL_NO_NODE)
    tl_flame_view_select(self, TL_NO_NODE);
  else
    return FALSE;
  forget_pointer(self);
  return TRUE;
}

static void
add_shortcuts(TlFlameView *self)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new();

  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(shortcuts),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(commands[i].accelerator),
                         gtk_named_action_new(commands[i].action)));
  gtk_widget_add_controller(GTK_WIDGET(self), shortcuts);
}

void
tl_flame_view_init_input(TlFlameView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);

  add_shortcuts(self);
  tl_add_controller(self, click, "pressed", G_CALLBACK(on_pressed));
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
  tl_add_controller(self, motion, "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(forget_pointer), self);
  tl_add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                    "scroll", G_CALLBACK(on_scroll));
  tl_add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
}
