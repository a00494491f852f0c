/* Where the columns and rows of a table are. */
#include "table/table-private.h"
#include "telling.h"

/* Widths are judged from this many cells: half from the top, and half from all over. */
#define MEASURED_CELLS 2048
#define MAX_MEASURED_ROWS 128
/* Text is cut down to this, or in a narrow table to half of it, before the table scrolls sideways.
 */
#define MIN_TEXT_WIDTH 140

PangoLayout *
tl_table_view_new_layout(TlTableView *self, bool heading)
{
  PangoLayout *layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  if (heading)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_auto_dir(layout, FALSE);
  return layout;
}

static int
measure_text(PangoLayout *layout, const char *text)
{
  int width;

  pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

static char *
find_long_cell(const TlRowSource *rows, guint column)
{
  guint32 count = MIN(rows->n_rows, CLAMP(MEASURED_CELLS / rows->n_columns, 2, MAX_MEASURED_ROWS));
  g_autoptr(GString) cell = g_string_new(NULL);
  GString *longest = g_string_new(NULL);

  for (guint32 i = 0; i < count; i++) {
    guint32 row = count == rows->n_rows ? i : i % 2 ? i / 2 : (guint64)rows->n_rows * i / count;

    tl_rows_append_cell(rows, row, column, MAX_SHOWN_BYTES, g_string_truncate(cell, 0));
    if (cell->len > longest->len)
      g_string_assign(longest, cell->str);
  }
  /* Others of about that length can be wider. */
  return g_string_free(g_string_append(longest, "00"), FALSE);
}

void
tl_table_view_measure_columns(TlTableView *self)
{
  g_autoptr(PangoLayout) heading = tl_table_view_new_layout(self, true);
  g_autoptr(PangoLayout) layout = tl_table_view_new_layout(self, false);

  for (guint column = 0; column < tl_table_view_count_columns(self); column++) {
    g_autofree char *cell = find_long_cell(self->rows, column);
    g_autofree char *title = tl_line_of(self->rows->columns[column].title);
    int title_width = measure_text(heading, title) + ARROW_WIDTH;
    int cell_width = measure_text(layout, cell);

    self->columns[column].natural = MAX(title_width, cell_width) + 2 * CELL_PADDING;
  }
}

static int
place_with_text_limit(TlTableView *self, int limit)
{
  int x = 0;

  for (guint i = 0; i < tl_table_view_count_columns(self); i++) {
    ColumnPlace *column = &self->columns[i];
    bool is_text = tl_shown_as_text(self->rows->columns[i].type);

    column->x = x;
    column->width = is_text ? MIN(column->natural, limit) : column->natural;
    if (column->chosen)
      column->width = column->chosen;
    x += column->width;
  }
  return x;
}

/* The widest texts give way first. Room that is left goes to a text at the end. */
int
tl_table_view_place_columns(TlTableView *self, int room)
{
  guint count = tl_table_view_count_columns(self);
  int limit = CLAMP(room / 6, MIN_TEXT_WIDTH / 2, MIN_TEXT_WIDTH);

  for (int step = 1 << g_bit_storage(room); step > 0; step /= 2) {
    if (place_with_text_limit(self, limit + step) <= room)
      limit += step;
  }

  int width = place_with_text_limit(self, limit);
  if (count > 0 && width < room && tl_shown_as_text(self->rows->columns[count - 1].type))
    self->columns[count - 1].width += room - width;
  return width;
}

guint
tl_table_view_column_at(TlTableView *self, double x)
{
  x += tl_table_view_scrolled(self, GTK_ORIENTATION_HORIZONTAL);
  for (guint i = 0; x >= 0 && i < tl_table_view_count_columns(self); i++) {
    if (x < self->columns[i].x + self->columns[i].width)
      return i;
  }
  return TL_NO_COLUMN;
}

guint32
tl_table_view_place_at(TlTableView *self, double y)
{
  double place =
      (y + tl_table_view_scrolled(self, GTK_ORIENTATION_VERTICAL)) / self->row_height - 1;

  return y >= self->row_height && place < tl_table_view_count_rows(self) ? (guint32)place
                                                                         : TL_NO_ROW;
}
