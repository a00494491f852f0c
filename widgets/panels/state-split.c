#include "panels/state-split.h"

#include "base/units.h"
#include "controls.h"
#include "paint/palette.h"
#include "store/describe.h"
#include "telling.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define BAR_HEIGHT 8
#define SWATCH_SIZE 8
/* The rest are named in the bar's tooltip. */
#define MAX_NAMED_STATES 4
#define MAX_DRAWN_STATES 16

typedef struct {
  double share;
  bool running;
  char initial;
} Part;

static TlColour
colour_of(const Part *part)
{
  AdwStyleManager *manager = adw_style_manager_get_default();
  const TlPalette *palette = tl_palette_get(adw_style_manager_get_dark(manager),
                                            adw_style_manager_get_high_contrast(manager));

  if (part->running)
    return palette->running;
  if (part->initial == 'R')
    return palette->runnable;
  return part->initial == 'D' ? palette->blocked : palette->asleep;
}

static void
draw_parts(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const GArray *parts = data;
  double total = 0;

  for (guint i = 0; i < parts->len; i++) {
    const Part *part = &g_array_index(parts, Part, i);
    int left = (int)(total * width);

    total += part->share;
    /* A gap tells apart neighbours of one colour. */
    cairo_rectangle(cr, left, 0, MAX((int)(total * width) - left - (i + 1 < parts->len), 1),
                    height);
    tl_set_colour(cr, colour_of(part), 1);
    cairo_fill(cr);
  }
}

GtkWidget *
tl_state_bar_new(const TlStateShare *shares, guint count)
{
  GtkWidget *bar =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height",
                   BAR_HEIGHT, "valign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN,
                   "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));

  for (guint i = 0; i < count; i++) {
    const char *state = shares[i].state ? shares[i].state : "";
    Part part = {count > 1 ? shares[i].share : 1, g_str_equal(state, "Running"), state[0]};

    g_array_append_val(parts, part);
  }
  gtk_widget_add_css_class(bar, "state-bar");
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(bar), draw_parts, parts,
                                 (GDestroyNotify)g_array_unref);
  return bar;
}

static void
add_legend_line(GtkGrid *grid, int line, const TlStateShare *share)
{
  g_autofree char *words = tl_describe_state(share->state);
  g_autofree char *state = tl_line_of(words);
  GtkWidget *swatch = tl_state_bar_new(share, 1);

  tl_set_accessible_name(swatch, state);
  gtk_grid_attach(grid, swatch, 0, line, 1, 1);
  gtk_grid_attach(grid,
                  g_object_new(GTK_TYPE_LABEL, "label", state, "xalign", 0.0, "hexpand", TRUE,
                               "ellipsize", PANGO_ELLIPSIZE_END, NULL),
                  1, line, 1, 1);
  gtk_grid_attach(grid,
                  g_object_new(GTK_TYPE_LABEL, "label", tl_format_duration(share->time).text,
                               "xalign", 1.0, NULL),
                  2, line, 1, 1);
  gtk_grid_attach(grid,
                  g_object_new(GTK_TYPE_LABEL, "label", tl_format_percent(share->share).text,
                               "xalign", 1.0, "width-chars", 7, NULL),
                  3, line, 1, 1);
}

GtkWidget *
tl_state_split_new(GArray *states)
{
  const TlStateShare *shares = &g_array_index(states, TlStateShare, 0);
  guint count = MIN(states->len, MAX_DRAWN_STATES);
  GtkWidget *bar = tl_state_bar_new(shares, count);
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "margin-top", 6, NULL);
  g_autoptr(GString) text = g_string_new(_("Thread states"));

  gtk_widget_set_margin_bottom(bar, 4);
  gtk_grid_attach(grid, bar, 0, 0, 4, 1);
  for (guint i = 0; i < count; i++) {
    g_autofree char *line = tl_describe_state_share(&shares[i]);

    tl_append_printable(g_string_append_c(text, '\n'), line);
    if (i < MAX_NAMED_STATES)
      add_legend_line(grid, (int)i + 1, &shares[i]);
  }
  gtk_widget_set_tooltip_text(GTK_WIDGET(grid), text->str);
  tl_set_accessible_name(bar, text->str);
  return GTK_WIDGET(grid);
}
