#include "compare/timelines.h"

#include "analysis/compare/describe.h"
#include "analysis/compare/twin.h"
#include "compare/link.h"
#include "controls.h"
#include "job.h"
#include "store/describe.h"
#include "telling.h"
#include "timeline/timeline.h"

#include <glib/gi18n-lib.h>

/* On each side of what is shown, as a multiple of its length. */
#define RANGE_MARGIN 0.02
#define ITEM_MARGIN 0.25

typedef struct {
  TlViewState *state;
  GtkWidget *timeline;
  GtkLabel *selection;
} Half;

struct _TlTimelinePair {
  GtkBox parent_instance;

  Half halves[TL_N_SIDES];
  TlViewLink *link;
  /* Where an item was last selected. */
  TlSide leader;
  GtkLabel *status;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE(TlTimelinePair, tl_timeline_pair, GTK_TYPE_BOX)

static TlItem
item_of(TlTimelinePair *self, TlSide side)
{
  return tl_view_state_get_item(self->halves[side].state);
}

static char *
name_selection(TlTimelinePair *self, TlSide side)
{
  g_autofree char *name =
      tl_describe_item(tl_view_state_get_trace(self->halves[side].state), item_of(self, side));

  return tl_line_of(name);
}

static void
set_status(TlTimelinePair *self, const char *text, bool failed)
{
  gtk_label_set_text(self->status, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->status), text);
  gtk_widget_set_css_classes(GTK_WIDGET(self->status),
                             (const char *[]){failed ? "warning" : "dim-label", NULL});
}

static void
align_starts(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTimelinePair *self = TL_TIMELINE_PAIR(widget);
  gint64 starts[TL_N_SIDES];
  gint64 length = 0;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    const TlScope *scope = tl_view_state_get_scope(self->halves[side].state);

    starts[side] = scope->from;
    length = MAX(length, scope->to - scope->from);
  }
  tl_job_cancel(&self->job);
  tl_view_link_align(self->link, starts, TL_BEFORE);
  tl_view_link_show(self->link, length, RANGE_MARGIN);
  set_status(self, _("Aligned at their starts"), false);
}

static void
align_selections(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTimelinePair *self = TL_TIMELINE_PAIR(widget);
  gint64 starts[TL_N_SIDES];
  gint64 length = 0;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    starts[side] = tl_item_start(item_of(self, side));
    length = MAX(length, tl_item_get(item_of(self, side), TL_COLUMN_DUR));
  }
  tl_job_cancel(&self->job);
  tl_view_link_align(self->link, starts, self->leader);
  if (length > 0)
    tl_view_link_show(self->link, length, ITEM_MARGIN);

  g_autofree char *name = name_selection(self, self->leader);
  g_autofree char *status = g_strdup_printf(_("Aligned at “%s”"), name);
  set_status(self, status, false);
}

void
tl_timeline_pair_reveal(TlTimelinePair *self, const TlItem items[TL_N_SIDES])
{
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    tl_view_state_reveal_item(self->halves[side].state, items[side]);
  if (items[TL_BEFORE].lane && items[TL_AFTER].lane)
    align_selections(GTK_WIDGET(self), NULL, NULL);
}

typedef struct {
  TlScope *scopes[TL_N_SIDES];
  TlSide side;
  /* The worker fills in that of the other side. */
  TlItem items[TL_N_SIDES];
} Hunt;

static void
free_hunt(gpointer data)
{
  Hunt *hunt = data;

  for (TlSide side = 0; side < TL_N_SIDES; side++)
    tl_scope_unref(hunt->scopes[side]);
  g_free(hunt);
}

static gpointer
find_twin(gpointer input, GCancellable *cancellable, GError **error)
{
  Hunt *hunt = input;
  TlSide other = tl_other_side(hunt->side);

  hunt->items[other] = tl_find_twin(hunt->scopes[hunt->side], hunt->items[hunt->side],
                                    hunt->scopes[other], cancellable);
  return hunt;
}

static void
show_twin(gpointer owner, gpointer result, const GError *error)
{
  TlTimelinePair *self = owner;
  const Hunt *hunt = result;

  if (hunt->items[tl_other_side(hunt->side)].lane)
    tl_timeline_pair_reveal(self, hunt->items);
  else if (hunt->scopes[tl_other_side(hunt->side)]->ranged)
    set_status(self, _("No twin in the other side’s range"), true);
  else
    set_status(self, _("No twin found. Select one on each side, and choose Selections"), true);
  self->leader = hunt->side;
}

static void
align_twin(GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const TlJob job = {find_twin, free_hunt, NULL, show_twin};
  TlTimelinePair *self = TL_TIMELINE_PAIR(widget);
  Hunt *hunt = g_new0(Hunt, 1);

  hunt->side = self->leader;
  hunt->items[self->leader] = item_of(self, self->leader);
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    hunt->scopes[side] = tl_scope_ref(tl_view_state_get_scope(self->halves[side].state));
  tl_job_start(&self->job, &job, hunt, self);
}

static char *
describe_selection(TlTimelinePair *self, TlSide side)
{
  const TlScope *scope = tl_view_state_get_scope(self->halves[side].state);
  TlItem item = item_of(self, side);
  g_autofree char *range = scope->ranged ? tl_describe_range(scope) : NULL;
  GString *text = g_string_new(range);

  if (item.lane) {
    g_autofree char *name = name_selection(self, side);
    g_string_append_printf(text, "%s%s %s", range ? " · " : "", name,
                           tl_format_duration((double)tl_item_get(item, TL_COLUMN_DUR)).text);
  }
  return g_string_free(text, FALSE);
}

static void
selection_changed(TlTimelinePair *self, TlViewState *state)
{
  TlSide side = state == self->halves[TL_BEFORE].state ? TL_BEFORE : TL_AFTER;
  g_autofree char *text = describe_selection(self, side);

  gtk_label_set_text(self->halves[side].selection, text);
  self->leader = item_of(self, side).lane ? side : tl_other_side(side);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "align.twin", !!item_of(self, self->leader).lane);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "align.selections",
                                item_of(self, TL_BEFORE).lane && item_of(self, TL_AFTER).lane);
}

static GtkLabel *
add_label(GtkWidget *bar, const char *text, const char *style, PangoEllipsizeMode ellipsize)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "ellipsize",
                                  ellipsize, "single-line-mode", TRUE, NULL);

  gtk_widget_add_css_class(label, style);
  gtk_box_append(GTK_BOX(bar), label);
  return GTK_LABEL(label);
}

static void
add_align_buttons(GtkWidget *bar)
{
  const char *const buttons[][3] = {
      {_("_Starts"), "align.starts", _("Align the starts of the traces or of their ranges")},
      {_("_Twin"), "align.twin",
       _("Align the selected slice with the one of the same name and stack on the other side")},
      {_("S_elections"), "align.selections", _("Align what is selected on the two sides")},
  };
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

  add_label(bar, _("Align at"), "dim-label", PANGO_ELLIPSIZE_NONE);
  for (gsize i = 0; i < G_N_ELEMENTS(buttons); i++) {
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", buttons[i][0], "use-underline", TRUE, "action-name",
                     buttons[i][1], "tooltip-text", buttons[i][2], "focus-on-click", FALSE, NULL);

    gtk_widget_add_css_class(gtk_button_get_child(GTK_BUTTON(button)), "body");
    gtk_box_append(GTK_BOX(row), button);
  }
  gtk_widget_add_css_class(row, "linked");
  gtk_box_append(GTK_BOX(bar), row);
}

/* Returns its bar. */
static GtkWidget *
add_half(TlTimelinePair *self, TlSide side, const char *title, GtkWidget *ancestor)
{
  Half *half = &self->halves[side];
  const char *name = side == TL_BEFORE ? _("Before") : _("After");
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 10, "height-request", 34, NULL);

  gtk_widget_add_css_class(bar, "panel-bar");
  add_label(bar, name, "heading", PANGO_ELLIPSIZE_NONE);
  add_label(bar, title, "body", PANGO_ELLIPSIZE_MIDDLE);
  half->selection = add_label(bar, "", "dim-label", PANGO_ELLIPSIZE_MIDDLE);
  gtk_widget_set_hexpand(GTK_WIDGET(half->selection), TRUE);

  half->timeline = tl_timeline_new(half->state);
  tl_timeline_listen_for_keys(TL_TIMELINE(half->timeline), side == TL_BEFORE ? box : ancestor);
  tl_set_accessible_name(box, name);
  if (side == TL_AFTER)
    gtk_box_append(GTK_BOX(box), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append(GTK_BOX(box), bar);
  gtk_box_append(GTK_BOX(box), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                            GTK_POLICY_NEVER, "child", half->timeline, NULL));
  gtk_box_append(GTK_BOX(self), box);
  g_signal_connect_object(half->state, "selection-changed", G_CALLBACK(selection_changed), self,
                          G_CONNECT_SWAPPED);
  selection_changed(self, half->state);
  return bar;
}

TlTimelinePair *
tl_timeline_pair_new(TlViewState *const states[TL_N_SIDES], const char *const titles[TL_N_SIDES],
                     GtkWidget *ancestor)
{
  TlTimelinePair *self = g_object_new(TL_TYPE_TIMELINE_PAIR, "orientation",
                                      GTK_ORIENTATION_VERTICAL, "homogeneous", TRUE, NULL);

  self->link = tl_view_link_new(states);
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    self->halves[side].state = states[side];
  add_align_buttons(add_half(self, TL_BEFORE, titles[TL_BEFORE], ancestor));
  self->status = add_label(add_half(self, TL_AFTER, titles[TL_AFTER], ancestor), "", "dim-label",
                           PANGO_ELLIPSIZE_END);
  gtk_label_set_max_width_chars(self->status, 60);
  align_starts(GTK_WIDGET(self), NULL, NULL);
  return self;
}

static gboolean
tl_timeline_pair_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(TL_TIMELINE_PAIR(widget)->halves[TL_BEFORE].timeline);
}

static void
tl_timeline_pair_dispose(GObject *object)
{
  tl_job_cancel(&TL_TIMELINE_PAIR(object)->job);
  g_clear_object(&TL_TIMELINE_PAIR(object)->link);
  G_OBJECT_CLASS(tl_timeline_pair_parent_class)->dispose(object);
}

static void
tl_timeline_pair_class_init(TlTimelinePairClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_timeline_pair_dispose;
  widget_class->grab_focus = tl_timeline_pair_grab_focus;
  gtk_widget_class_install_action(widget_class, "align.starts", NULL, align_starts);
  gtk_widget_class_install_action(widget_class, "align.twin", NULL, align_twin);
  gtk_widget_class_install_action(widget_class, "align.selections", NULL, align_selections);
}

static void
tl_timeline_pair_init(TlTimelinePair *self)
{
}
