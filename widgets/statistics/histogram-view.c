#include "statistics/histogram-view.h"

#include "base/units.h"
#include "controls.h"
#include "paint/tooltip.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define WIDTH 272
#define MARGIN 8
#define LINE_HEIGHT 18
#define MIN_BAR_HEIGHT 3
#define NO_BAR G_MAXUINT

struct _TlHistogramView {
  TlPainted parent_instance;

  TlViewState *state;
  TlHistogram *histogram;
  guint selected;
  /* Which of the selected bar's slices was shown last. */
  guint32 shown;
  guint hovered;
  double pointer_x;
  double pointer_y;
};

G_DEFINE_FINAL_TYPE(TlHistogramView, tl_histogram_view, TL_TYPE_PAINTED)

static int
bar_left(TlHistogramView *self, guint bar)
{
  int room = gtk_widget_get_width(GTK_WIDGET(self)) - 2 * MARGIN;

  return MARGIN + room * (int)bar / (int)self->histogram->n_bars;
}

/* A bar is easier to hit than it looks: anywhere in its column will do. */
static guint
bar_at(TlHistogramView *self, double x)
{
  for (guint bar = 0; self->histogram && bar < self->histogram->n_bars; bar++) {
    if (x >= bar_left(self, bar) && x < bar_left(self, bar + 1))
      return self->histogram->bars[bar].count > 0 ? bar : NO_BAR;
  }
  return NO_BAR;
}

static char *
describe_durations(const TlHistogramBar *bar)
{
  TlQuantity from = tl_format_duration((double)bar->from);
  TlQuantity to = tl_format_duration((double)bar->to);

  return g_str_equal(from.text, to.text) ? g_strdup(from.text)
                                         : g_strdup_printf(_("%s to %s"), from.text, to.text);
}

static char *
describe_count(guint32 count)
{
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s slice", "%s slices", count),
                         tl_format_count(count).text);
}

static char *
describe_selection(TlHistogramView *self)
{
  if (self->selected == NO_BAR)
    return g_strdup(_("Click a bar to go through its slices"));

  const TlHistogramBar *bar = &self->histogram->bars[self->selected];
  g_autofree char *durations = describe_durations(bar);
  /* Translators: such as "1 ms to 2 ms: slice 3 of 40". */
  return g_strdup_printf(_("%s: slice %s of %s"), durations, tl_format_count(self->shown + 1).text,
                         tl_format_count(bar->count).text);
}

static void
paint_bars(TlHistogramView *self, TlCanvas *canvas, const TlStyle *style, int top, int bottom)
{
  const TlHistogram *histogram = self->histogram;
  const TlPalette *palette = style->palette;
  TlColour hue = palette->hues[tl_hue_of(tl_trace_string(histogram->trace, histogram->name))];
  guint32 most = 1;

  for (guint bar = 0; bar < histogram->n_bars; bar++)
    most = MAX(most, histogram->bars[bar].count);
  for (guint bar = 0; bar < histogram->n_bars; bar++) {
    guint32 count = histogram->bars[bar].count;
    int left = bar_left(self, bar);
    int width = bar_left(self, bar + 1) - left - 1;
    int height = count ? MAX((int)((double)(bottom - top) * count / most), MIN_BAR_HEIGHT) : 0;

    if (bar == self->hovered || bar == self->selected)
      tl_canvas_fill(canvas, left, top, width, bottom - top, palette->grid);
    tl_canvas_fill(canvas, left, bottom - height, width, height,
                   bar == self->selected ? palette->accent : tl_colour_mix(hue, palette->text, 32));
  }
  tl_canvas_fill(canvas, MARGIN, bottom, bar_left(self, histogram->n_bars) - MARGIN, 1,
                 palette->border);
}

/* @alignment is 0 for text that starts at the bar's left edge, and 1 for text that ends there. */
static void
paint_tick(TlHistogramView *self, TlCanvas *canvas, TlFont *font, guint bar, double alignment,
           double middle)
{
  const TlHistogram *histogram = self->histogram;
  gint64 dur = bar < histogram->n_bars ? histogram->bars[bar].from : histogram->bars[bar - 1].to;
  TlQuantity label = tl_format_duration((double)dur);
  double width = tl_font_measure(font, label.text);

  tl_font_draw(font, canvas->cr, label.text, round(bar_left(self, bar) - width * alignment), middle,
               width + 1);
}

static void
paint_histogram(TlHistogramView *self, TlCanvas *canvas, const TlStyle *style)
{
  const TlHistogram *histogram = self->histogram;
  const char *name = tl_trace_string(histogram->trace, histogram->name);
  g_autofree char *selection = describe_selection(self);
  int line = tl_style_size(style, LINE_HEIGHT);
  int width = canvas->width / canvas->scale - 2 * MARGIN;
  int top = MARGIN + 2 * line;
  int bottom = MAX(canvas->height / canvas->scale - line - MARGIN / 2, top + MIN_BAR_HEIGHT);

  paint_bars(self, canvas, style, top, bottom);
  tl_set_colour(canvas->cr, style->palette->text, 1);
  tl_font_draw(style->bold, canvas->cr, name ? name : _("(no name)"), MARGIN, (MARGIN + line) / 2.0,
               width);
  tl_set_colour(canvas->cr, style->palette->dim_text, 1);
  tl_font_draw(style->small, canvas->cr, selection, MARGIN, (MARGIN + line) / 2.0 + line, width);

  double middle = bottom + line / 2.0 + 1;
  paint_tick(self, canvas, style->small, 0, 0, middle);
  if (histogram->n_bars > 1)
    paint_tick(self, canvas, style->small, histogram->n_bars, 1, middle);
  if (histogram->n_bars > 3)
    paint_tick(self, canvas, style->small, histogram->n_bars / 2, 0.5, middle);
}

static void
tl_histogram_view_paint(TlPainted *painted, TlCanvas *canvas, const TlStyle *style)
{
  TlHistogramView *self = TL_HISTOGRAM_VIEW(painted);

  tl_canvas_fill_pixels(canvas, 0, 0, canvas->width, canvas->height, style->palette->background);
  if (self->histogram && self->histogram->n_bars > 0)
    paint_histogram(self, canvas, style);
  if (self->histogram && self->hovered != NO_BAR) {
    const TlHistogramBar *bar = &self->histogram->bars[self->hovered];
    g_autofree char *durations = describe_durations(bar);
    g_autofree char *count = describe_count(bar->count);

    tl_paint_bubble(canvas, style, self->pointer_x, self->pointer_y, count, durations);
  }
}

static void
announce(TlHistogramView *self)
{
  g_autofree char *selection = describe_selection(self);

  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 selection, -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
choose_bar(TlHistogramView *self, guint bar, bool backward)
{
  guint32 count = self->histogram->bars[bar].count;

  self->shown = bar == self->selected ? (self->shown + (backward ? count - 1 : 1)) % count : 0;
  self->selected = bar;
  tl_view_state_reveal_item(self->state, tl_histogram_item(self->histogram, bar, self->shown));
  announce(self);
}

static void
on_pressed(TlHistogramView *self, int n_presses, double x, double y, GtkEventController *click)
{
  guint bar = bar_at(self, x);

  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (bar != NO_BAR)
    choose_bar(self, bar, gtk_event_controller_get_current_event_state(click) & GDK_SHIFT_MASK);
}

static void
on_motion(TlHistogramView *self, double x, double y)
{
  self->hovered = bar_at(self, x);
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_leave(TlHistogramView *self)
{
  self->hovered = NO_BAR;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The first bar and the last always have slices. */
static void
step_bar(TlHistogramView *self, bool forward)
{
  guint last = self->histogram->n_bars - 1;
  guint bar = self->selected;

  if (bar == NO_BAR) {
    choose_bar(self, forward ? 0 : last, false);
  } else if (bar != (forward ? last : 0)) {
    do
      bar += forward ? 1 : -1;
    while (self->histogram->bars[bar].count == 0);
    choose_bar(self, bar, false);
  }
}

static gboolean
on_key(TlHistogramView *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  if (!self->histogram || self->histogram->n_bars == 0 ||
      modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return FALSE;

  if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    step_bar(self, keyval == GDK_KEY_Right);
  else if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter)
    choose_bar(self, MIN(self->selected, self->histogram->n_bars - 1), modifiers & GDK_SHIFT_MASK);
  else
    return FALSE;
  return TRUE;
}

void
tl_histogram_view_set_histogram(TlHistogramView *self, TlHistogram *histogram)
{
  g_clear_pointer(&self->histogram, tl_histogram_free);
  self->histogram = histogram;
  self->selected = self->hovered = NO_BAR;
  announce(self);
}

static void
tl_histogram_view_finalize(GObject *object)
{
  TlHistogramView *self = TL_HISTOGRAM_VIEW(object);

  g_clear_pointer(&self->histogram, tl_histogram_free);
  g_object_unref(self->state);
  G_OBJECT_CLASS(tl_histogram_view_parent_class)->finalize(object);
}

static void
tl_histogram_view_class_init(TlHistogramViewClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_histogram_view_finalize;
  TL_PAINTED_CLASS(klass)->paint = tl_histogram_view_paint;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "histogram");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
tl_histogram_view_init(TlHistogramView *self)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *keys = gtk_event_controller_key_new();

  self->selected = self->hovered = NO_BAR;
  tl_add_controller(self, click, "pressed", G_CALLBACK(on_pressed));
  tl_add_controller(self, motion, "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  tl_add_controller(self, keys, "key-pressed", G_CALLBACK(on_key));
}

TlHistogramView *
tl_histogram_view_new(TlViewState *state)
{
  TlHistogramView *self =
      g_object_new(TL_TYPE_HISTOGRAM_VIEW, "focusable", TRUE, "width-request", WIDTH, NULL);

  self->state = g_object_ref(state);
  tl_set_accessible_name(self, _("Histogram of durations"));
  return self;
}
