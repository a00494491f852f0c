#include "table/table-private.h"
#include "telling.h"

#include <adwaita.h>
#include <math.h>

typedef struct {
  TlTableView *table;
  GtkSnapshot *snapshot;
  GdkRGBA text;
  GdkRGBA accent;
  GdkRGBA link;
  GdkRGBA alarm;
  /* The opacity of titles and of lines. */
  float dim;
  float faint;
  int width;
  int height;
  /* The columns on screen, and how far they have scrolled. */
  guint first_column;
  guint end_column;
  int left;
} Drawing;

static GdkRGBA
fade(GdkRGBA colour, float opacity)
{
  colour.alpha *= opacity;
  return colour;
}

static void
fill(Drawing *drawing, int x, int y, int width, int height, GdkRGBA colour)
{
  gtk_snapshot_append_color(drawing->snapshot, &colour, &GRAPHENE_RECT_INIT(x, y, width, height));
}

/* Centres it on the height of the row at @y. */
static void
draw_layout(Drawing *drawing, PangoLayout *layout, int x, int y, GdkRGBA colour)
{
  int height;

  pango_layout_get_pixel_size(layout, NULL, &height);
  y += (drawing->table->row_height - height) / 2;
  gtk_snapshot_save(drawing->snapshot);
  gtk_snapshot_translate(drawing->snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(drawing->snapshot, layout, &colour);
  gtk_snapshot_restore(drawing->snapshot);
}

static void
draw_cell(Drawing *drawing, PangoLayout *layout, guint column, int y, GdkRGBA colour)
{
  const ColumnPlace *place = &drawing->table->columns[column];
  TlShownAs type = drawing->table->rows->columns[column].type;

  pango_layout_set_width(layout, (place->width - 2 * CELL_PADDING) * PANGO_SCALE);
  pango_layout_set_alignment(layout, tl_shown_as_text(type) ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
  pango_layout_set_ellipsize(layout,
                             type == TL_AS_PATH ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END);
  draw_layout(drawing, layout, place->x - drawing->left + CELL_PADDING, y, colour);
}

static void
draw_bar(Drawing *drawing, guint32 row, guint column, int y)
{
  TlTableView *self = drawing->table;
  g_auto(TlCellScratch) scratch = TL_CELL_SCRATCH_INIT;
  double value = tl_rows_get(self->rows, row, column, &scratch).real;
  int half = self->columns[column].width / 2;
  int middle = self->columns[column].x - drawing->left + half;
  int length = (int)ceil(fmin(fabs(value), 1) * MAX(half - CELL_PADDING, 0));

  fill(drawing, middle, y, 1, self->row_height, fade(drawing->text, drawing->faint));
  fill(drawing, value < 0 ? middle - length : middle + 1, y + self->row_height / 4, length,
       self->row_height / 2, value < 0 ? drawing->link : drawing->alarm);
}

static void
draw_row_background(Drawing *drawing, guint32 place, int y)
{
  TlTableView *self = drawing->table;
  bool focused = gtk_widget_has_focus(GTK_WIDGET(self));

  if (place >= MIN(self->cursor, self->anchor) && place <= MAX(self->cursor, self->anchor))
    fill(drawing, 0, y, drawing->width, self->row_height,
         fade(drawing->accent, focused ? 0.3F : 0.16F));
  else if (place == self->hovered || place % 2)
    fill(drawing, 0, y, drawing->width, self->row_height,
         fade(drawing->text, place == self->hovered ? 0.08F : 0.03F));
}

static void
draw_rows(Drawing *drawing)
{
  TlTableView *self = drawing->table;
  g_autoptr(PangoLayout) layout = tl_table_view_new_layout(self, false);
  g_autoptr(GString) text = g_string_new(NULL);
  double scrolled = round(tl_table_view_scrolled(self, GTK_ORIENTATION_VERTICAL));
  guint32 place = (guint32)(scrolled / self->row_height);
  int y = self->row_height - (int)fmod(scrolled, self->row_height);

  gtk_snapshot_push_clip(drawing->snapshot,
                         &GRAPHENE_RECT_INIT(0, self->row_height, drawing->width, drawing->height));
  for (; place < self->rows->n_rows && y < drawing->height; place++, y += self->row_height) {
    draw_row_background(drawing, place, y);
    for (guint column = drawing->first_column; column < drawing->end_column; column++) {
      TlShownAs type = self->rows->columns[column].type;
      /* Shaping costs by the letter, and none is narrower than three pixels. */
      gsize fitting = MIN(self->columns[column].width / 3 + 16, MAX_SHOWN_BYTES);

      if (type == TL_AS_BAR)
        draw_bar(drawing, tl_order_row(self->order, place), column, y);
      tl_rows_append_cell(self->rows, tl_order_row(self->order, place), column,
                          type == TL_AS_PATH ? MAX_SHOWN_BYTES : fitting,
                          g_string_truncate(text, 0));
      pango_layout_set_text(layout, text->str, -1);
      draw_cell(
          drawing, layout, column, y,
          fade(type == TL_AS_LINK ? drawing->link : drawing->text, self->sorting ? 0.45F : 1));
    }
  }
  gtk_snapshot_pop(drawing->snapshot);
}

static char *
make_title(TlTableView *self, guint column)
{
  const TlRowColumn *about = &self->rows->columns[column];
  g_autofree char *title = tl_line_of(about->title);
  const char *arrow = self->sorting ? "…" : self->descending ? "▾" : "▴";

  if (column != self->sort_column)
    return g_steal_pointer(&title);
  return tl_shown_as_text(about->type) ? g_strjoin(" ", title, arrow, NULL)
                                       : g_strjoin(" ", arrow, title, NULL);
}

static void
draw_header(Drawing *drawing)
{
  TlTableView *self = drawing->table;
  g_autoptr(PangoLayout) layout = tl_table_view_new_layout(self, true);
  GdkRGBA line = fade(drawing->text, drawing->faint);

  for (guint column = drawing->first_column; column < drawing->end_column; column++) {
    g_autofree char *title = make_title(self, column);
    int right = self->columns[column].x + self->columns[column].width - drawing->left;

    pango_layout_set_text(layout, title, -1);
    draw_cell(drawing, layout, column, 0,
              fade(drawing->text, column == self->sort_column ? 1 : drawing->dim));
    if (right < drawing->width)
      fill(drawing, right - 1, 4, 1, self->row_height - 9, line);
  }
  fill(drawing, 0, self->row_height - 1, drawing->width, 1, line);
}

static void
draw_placeholder(Drawing *drawing)
{
  g_autoptr(PangoLayout) layout =
      gtk_widget_create_pango_layout(GTK_WIDGET(drawing->table), drawing->table->placeholder);

  pango_layout_set_width(layout, MAX(drawing->width - 4 * CELL_PADDING, 1) * PANGO_SCALE);
  pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
  draw_layout(drawing, layout, 2 * CELL_PADDING, (drawing->height - drawing->table->row_height) / 2,
              fade(drawing->text, drawing->dim));
}

void
tl_table_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  GtkStyleContext *style = gtk_widget_get_style_context(widget);
  bool high_contrast = adw_style_manager_get_high_contrast(adw_style_manager_get_default());
  guint last_column = tl_table_view_column_at(self, gtk_widget_get_width(widget));
  Drawing drawing = {
      .table = self,
      .snapshot = snapshot,
      .dim = high_contrast ? 0.9F : 0.65F,
      .faint = high_contrast ? 0.5F : 0.15F,
      .width = gtk_widget_get_width(widget),
      .height = gtk_widget_get_height(widget),
      .first_column = tl_table_view_column_at(self, 0),
      .end_column =
          last_column == TL_NO_COLUMN ? tl_table_view_count_columns(self) : last_column + 1,
      .left = (int)tl_table_view_scrolled(self, GTK_ORIENTATION_HORIZONTAL),
  };

  gtk_style_context_get_color(style, &drawing.text);
  gtk_style_context_lookup_color(style, "accent_bg_color", &drawing.accent);
  gtk_style_context_lookup_color(style, "accent_color", &drawing.link);
  gtk_style_context_lookup_color(style, "destructive_color", &drawing.alarm);
  if (tl_table_view_count_columns(self) > 0) {
    draw_rows(&drawing);
    draw_header(&drawing);
  }
  if (tl_table_view_count_rows(self) == 0 && self->placeholder)
    draw_placeholder(&drawing);
}
