/* What the toolbar says about the selected node, and what can be done with it. */
#include "flame/panel-private.h"
#include "flame/toolbar.h"
#include "sql/value.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

static const TlFunctionStatistic *
find_statistic(TlFlamePanel *self, const TlCallTree *tree, guint32 node)
{
  if (!self->statistics || tree->calls != self->calls || !tl_call_tree_has_function(tree, node))
    return NULL;
  for (guint i = 0; i < self->statistics->len; i++) {
    const TlFunctionStatistic *row = &g_array_index(self->statistics, TlFunctionStatistic, i);
    if (row->function == tree->nodes[node].function)
      return row;
  }
  return NULL;
}

/* Its own weights, and those of its function wherever it is called, if they are any different. */
static char *
describe_weights(TlFlamePanel *self, const TlCallTree *tree, guint32 node, const char *separator)
{
  const TlFunctionStatistic *row = find_statistic(self, tree, node);
  g_autofree char *here = tl_flame_describe_node(tree, node);

  if (!row || (!tree->bottom_up && row->total == tree->nodes[node].total &&
               row->self == tree->nodes[node].self))
    return g_steal_pointer(&here);

  g_autofree char *total = tl_flame_describe_weight(tree->calls, row->total);
  g_autofree char *everywhere = g_strdup_printf(_("Everywhere: %s · self %s"), total,
                                                tl_calls_format(tree->calls, row->self).text);
  return g_strjoin(separator, here, everywhere, NULL);
}

static char *
describe_place(const TlCallTree *tree, guint32 node)
{
  g_autofree char *place =
      tl_calls_describe_place(tree->calls, tree->nodes[node].call, tree->nodes[node].inner);

  return tl_line_of(place);
}

static void
set_line(GtkLabel *label, const char *text, const char *tooltip)
{
  gtk_label_set_text(label, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), tooltip);
}

static void
show_node(TlFlamePanel *self, const TlCallTree *tree, guint32 node)
{
  g_autofree char *name = tl_line_of(tl_call_tree_name(tree, node));
  g_autofree char *place = describe_place(tree, node);
  g_autofree char *title = g_strjoin("   ", name, place, NULL);
  g_autofree char *weights = describe_weights(self, tree, node, "     ");
  g_autofree char *lines = describe_weights(self, tree, node, "\n");
  PangoAttrList *attributes = pango_attr_list_new();
  PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_BOLD);

  bold->end_index = strlen(name);
  pango_attr_list_insert(attributes, bold);
  gtk_label_set_attributes(self->name, attributes);
  pango_attr_list_unref(attributes);
  set_line(self->name, title, title);
  set_line(self->weights, weights, lines);
}

void
tl_flame_panel_update_details(TlFlamePanel *self)
{
  const TlCallTree *tree = self->active->view->tree;
  guint32 node = self->active->view->selected;
  bool selected = tree && node != TL_NO_NODE;

  tl_flame_update_actions(GTK_WIDGET(self), self->active->view,
                          selected && tl_call_tree_item(tree, node).lane);
  gtk_widget_set_visible(GTK_WIDGET(self->name), selected);
  if (selected)
    show_node(self, tree, node);
  else
    set_line(self->weights,
             tree && tree->n_nodes > 1 ? _("Click a box for its totals, or double-click to zoom in")
                                       : "",
             NULL);
  if (selected)
    gtk_widget_remove_css_class(GTK_WIDGET(self->weights), "dim-label");
  else
    gtk_widget_add_css_class(GTK_WIDGET(self->weights), "dim-label");
}

static void
zoom_to(TlFlamePanel *self, guint32 node)
{
  g_array_unref(self->active->zoom);
  self->active->zoom = tl_call_tree_path(self->active->view->tree, node);
  tl_flame_panel_update_graph(self, self->active);
}

static void
zoom_in(GtkWidget *widget, const char *action, GVariant *parameter)
{
  zoom_to(TL_FLAME_PANEL(widget), TL_FLAME_PANEL(widget)->active->view->selected);
}

static void
zoom_out(GtkWidget *widget, const char *action, GVariant *parameter)
{
  zoom_to(TL_FLAME_PANEL(widget), 0);
}

static void
inspect(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_flame_panel_set_mode(TL_FLAME_PANEL(widget), TL_FLAME_FUNCTION);
}

static void
reveal(GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TlFlameView *view = TL_FLAME_PANEL(widget)->active->view;

  tl_view_state_reveal_item(tl_lazy_panel_get_state(widget),
                            tl_call_tree_item(view->tree, view->selected));
}

/* The node's weights, and then the way from it to the root. */
static void
copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlFlamePanel *self = TL_FLAME_PANEL(widget);
  const TlCallTree *tree = self->active->view->tree;
  guint32 selected = self->active->view->selected;
  g_autofree char *weights = describe_weights(self, tree, selected, "\n");
  g_autoptr(GString) text = g_string_new(NULL);

  tl_append_printable(text, tl_call_tree_name(tree, selected));
  g_string_append_printf(text, "\n%s\n\n", weights);
  for (guint32 node = selected; tl_call_tree_has_function(tree, node);
       node = tree->nodes[node].parent) {
    g_autofree char *place = describe_place(tree, node);

    tl_append_printable(text, tl_call_tree_name(tree, node));
    g_string_append_printf(text, "%s%s\n", *place ? "\t" : "", place);
    if (node == 0)
      break;
  }
  tl_copy_text(widget, text->str);
}

void
tl_flame_panel_install_commands(GtkWidgetClass *klass)
{
  gtk_widget_class_install_action(klass, "flame.zoom-in", NULL, zoom_in);
  gtk_widget_class_install_action(klass, "flame.zoom-out", NULL, zoom_out);
  gtk_widget_class_install_action(klass, "flame.inspect", NULL, inspect);
  gtk_widget_class_install_action(klass, "flame.reveal", NULL, reveal);
  gtk_widget_class_install_action(klass, "flame.copy", NULL, copy);
}

GtkWidget *
tl_flame_panel_build_details(TlFlamePanel *self, bool timed)
{
  GtkWidget *details = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *lines = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                  TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  self->name = tl_flame_add_caption(lines, PANGO_ELLIPSIZE_MIDDLE);
  self->weights = tl_flame_add_caption(lines, PANGO_ELLIPSIZE_END);
  gtk_box_append(GTK_BOX(details), lines);
  self->matched = tl_flame_add_caption(details, PANGO_ELLIPSIZE_START);
  gtk_widget_add_css_class(GTK_WIDGET(self->matched), "accent");
  tl_flame_add_buttons(details, timed);
  return details;
}
