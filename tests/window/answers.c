#include "answers.h"

#include "flame/view.h"
#include "table/table-private.h"

static guint
find_column(TlTableView *table, const char *title)
{
  for (guint i = 0; i < tl_table_view_count_columns(table); i++) {
    if (g_str_equal(table->rows->columns[i].title, title))
      return i;
  }
  return TL_NO_COLUMN;
}

static bool
has_column(GtkWidget *widget, gconstpointer title)
{
  return TL_IS_TABLE_VIEW(widget) && find_column(TL_TABLE_VIEW(widget), title) != TL_NO_COLUMN;
}

static TlTableView *
find_table(const char *title)
{
  return TL_TABLE_VIEW(find_matching(NULL, has_column, title));
}

/* Tells of a text that does not match, but only once, since it is asked again and again. */
static bool
reads(const char *text, const char *pattern)
{
  static const char *last_told;
  bool matches = g_pattern_match_simple(pattern, text);

  if (!matches && g_intern_string(text) != last_told)
    g_test_message("So far it reads: %s", last_told = g_intern_string(text));
  return matches;
}

bool
row_reads(const char *title, guint32 place, const char *pattern)
{
  TlTableView *table = find_table(title);
  g_autoptr(GString) text = g_string_new(NULL);

  if (!table || table->sorting || place >= table->rows->n_rows)
    return false;
  for (guint i = 0; i < table->rows->n_columns; i++)
    tl_rows_append_cell(table->rows, tl_order_row(table->order, place), i, MAX_SHOWN_BYTES,
                        g_string_append(text, i ? "|" : ""));
  return reads(text->str, pattern);
}

static void
click_line(const char *title, guint32 line)
{
  wait_until(find_table(title));
  settle();

  TlTableView *table = find_table(title);
  const ColumnPlace *column = &table->columns[find_column(table, title)];
  click(point_in(GTK_WIDGET(table), column->x + column->width / 2.0,
                 (line + 0.5) * table->row_height));
}

void
click_cell(const char *title, guint32 place)
{
  click_line(title, place + 1);
}

void
click_column_title(const char *title)
{
  click_line(title, 0);
}

bool
flame_level_reads(guint32 depth, const char *pattern)
{
  const TlFlameView *view = find_widget(TL_TYPE_FLAME_VIEW);
  const TlCallTree *tree = view ? view->tree : NULL;
  g_autoptr(GString) text = g_string_new(NULL);

  if (!tree || depth >= tree->n_levels)
    return false;
  for (guint32 node = tree->levels[depth]; node < tree->levels[depth + 1]; node++)
    g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", tl_call_tree_name(tree, node),
                           tl_calls_format(tree->calls, tree->nodes[node].total).text);
  return reads(text->str, pattern);
}

Point
point_of_first_box(guint32 depth)
{
  settle();

  TlFlameView *view = find_widget(TL_TYPE_FLAME_VIEW);
  const TlCallTree *tree = view->tree;
  double share = tree->nodes[tree->levels[depth]].width / tree->nodes[tree->zoomed].width;
  int level_height = tl_flame_level_height(tl_painted_get_style(TL_PAINTED(view)));

  return point_in(GTK_WIDGET(view), share / 2 * gtk_widget_get_width(GTK_WIDGET(view)),
                  (depth + 0.5) * level_height - gtk_adjustment_get_value(view->scroll));
}
