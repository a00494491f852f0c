/* Hostile names in each part of the window. What is drawn or copied is checked as it happens. */
#include "answers.h"
#include "compare/comparison-window.h"
#include "hostile.h"
#include "inspection.h"
#include "panels.h"
#include "screen.h"
#include "stand-ins.h"
#include "table/table-private.h"
#include "traces.h"

#define NAMED "*" HOSTILE_MARKUP "*"

static void
activate(gpointer widget, const char *action)
{
  g_assert_true(gtk_widget_activate_action(widget, action, NULL));
  settle();
}

/* Waits for a name to be shown under @ancestor, letter for letter. */
static void
wait_for_name_in(gpointer ancestor)
{
  wait_until(find_text_in(ancestor, NAMED));
  settle();
  assert_windows_are_plain();
}

static void
close_dialog_with_name(void)
{
  wait_until(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  wait_for_name_in(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  gtk_window_close(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  wait_until(gtk_window_is_active(GTK_WINDOW(the_window())));
}

static char *
copy_name(gpointer widget, const char *action)
{
  char *text;

  activate(widget, action);
  wait_until((text = take_copied_text()));
  g_assert_nonnull(strstr(text, HOSTILE_MARKUP));
  return text;
}

static void
assert_copies_plainly(gpointer widget, const char *action)
{
  g_autofree char *text = copy_name(widget, action);

  assert_plain_text(action, text);
}

static void
show_panel(TlPanel panel)
{
  tl_panels_show(find_widget(TL_TYPE_PANELS), panel);
  settle();
}

static void
test_timeline(void)
{
  open_trace(write_hostile_trace(1));
  g_assert_nonnull(strstr(window_title(), HOSTILE_MARKUP));

  const TlTrace *trace = tl_view_state_get_trace(the_state());
  for (TlKind kind = 0; kind < TL_N_KINDS; kind++) {
    for (guint32 i = 0; i < trace->kinds[kind].n_lanes; i++) {
      TlItem item = {&trace->kinds[kind].lanes[i]};

      tl_view_state_reveal_item(the_state(), item);
      settle();
      move_to(point_of_item(item));
      assert_copies_plainly(the_timeline(), "trace.copy");
      assert_windows_are_plain();
    }
  }
  wait_for_name_in(find_widget(TL_TYPE_PANELS));
}

static bool
is_full_table(GtkWidget *widget, gconstpointer unused)
{
  return TL_IS_TABLE_VIEW(widget) && tl_table_view_count_rows(TL_TABLE_VIEW(widget)) > 0;
}

static void
use_table(void)
{
  g_autofree char *csv = NULL;

  wait_until(find_matching(NULL, is_full_table, NULL));
  settle();
  TlTableView *table = TL_TABLE_VIEW(find_matching(NULL, is_full_table, NULL));
  activate(table, "table.select-all");
  g_autofree char *rows = copy_name(table, "table.copy");
  assert_plain_text(table->name, rows);
  assert_no_formula(table->name, rows, '\t');

  for (table->menu_column = 0; table->menu_column < table->rows->n_columns; table->menu_column++)
    activate(table, "table.copy-cell");
  g_free(take_copied_text());

  activate(table, "table.menu");
  assert_windows_are_plain();
  gtk_popover_popdown(GTK_POPOVER(table->menu));

  activate(table, "table.save");
  answer_chooser(test_path(HOSTILE_TEXT));
  wait_until(find_text("Saved " NAMED));
  assert_windows_are_plain();
  g_assert_true(g_file_get_contents(test_path(HOSTILE_TEXT), &csv, NULL, NULL));
  g_assert_nonnull(strstr(csv, HOSTILE_MARKUP));
  assert_no_controls(table->name, csv);
  assert_no_formula(table->name, csv, ',');
}

static void
run_query(const char *sql)
{
  GtkTextView *editor = find_widget(GTK_TYPE_TEXT_VIEW);

  gtk_text_buffer_set_text(gtk_text_view_get_buffer(editor), sql, -1);
  activate(editor, "sql.run");
}

static void
test_tables(void)
{
  open_trace(write_hostile_trace(1));
  show_panel(TL_PANEL_STATISTICS);
  use_table();
  show_panel(TL_PANEL_EVENTS);
  use_table();

  tl_view_state_select_item(
      the_state(), (TlItem){tl_view_state_get_trace(the_state())->kinds[TL_KIND_STATE].lanes});
  activate(the_timeline(), "panels.explain-waits");
  use_table();

  show_panel(TL_PANEL_SQL);
  run_query("select name as [=" HOSTILE_MARKUP "\033\nnext\u202e\u202c], name, ts, dur from slice");
  use_table();
  activate(find_widget(GTK_TYPE_TEXT_VIEW), "sql.add-track");
  wait_until(find_text("Pinned at the top*"));
  run_query("select [" HOSTILE_MARKUP "\033\nnext]");
  wait_until(find_text("*no such column: " NAMED));
  assert_windows_are_plain();
}

static void
test_csv_spares_the_trace(void)
{
  const char *path = write_hostile_trace(1);

  open_trace(path);
  show_panel(TL_PANEL_STATISTICS);
  wait_until(find_matching(NULL, is_full_table, NULL));
  activate(find_matching(NULL, is_full_table, NULL), "table.save");
  answer_chooser(path);
  wait_until(find_text("*this is the trace*"));
  close_dialog_with_name();
}

static void
use_flame_graph(void)
{
  wait_until(flame_level_reads(1, NAMED));
  click(point_of_first_box(1));
  assert_copies_plainly(find_widget(g_type_from_name("TlFlameView")), "flame.copy");
  assert_windows_are_plain();
}

static void
test_flame_graph(void)
{
  open_trace(write_hostile_trace(1));
  show_panel(TL_PANEL_FLAME_GRAPH);
  use_flame_graph();
}

static void
test_comparison(void)
{
  open_trace(write_hostile_trace(2));
  open_trace(write_hostile_trace(1));
  activate(the_window(), "win.compare");
  wait_for_name_in(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  click_text_in(find_widget(ADW_TYPE_MESSAGE_DIALOG), NAMED);
  wait_until(row_reads("Change", 0, NAMED));
  click_cell("Change", 0);
  use_table();
  press("ctrl+2");
  use_flame_graph();
  gtk_window_close(find_widget(TL_TYPE_COMPARISON_WINDOW));
}

static void
test_notes(void)
{
  g_autofree char *text = g_utf8_make_valid(HOSTILE_TEXT, -1);

  open_trace(write_hostile_trace(1));
  tl_notebook_put(tl_view_state_get_notebook(the_state()), &(TlNote){.ts = 200000, .text = text});
  click_tooltip("Notes");
  wait_until(find_widget(GTK_TYPE_POPOVER));
  wait_for_name_in(find_widget(GTK_TYPE_POPOVER));
  press("Escape");

  activate(the_window(), "win.save-notes");
  answer_chooser(test_path("notes"));
  activate(the_window(), "win.close-tab");
  /* The start page lists it as a recent file. */
  wait_for_name_in(the_window());
  tl_window_open_each(the_window(), (const char *[]){test_path("notes"), NULL});
  close_dialog_with_name();
}

static void
test_dialogs(void)
{
  const char *refused = test_write_file(HOSTILE_TEXT, "milk\n", -1);

  open_trace(write_hostile_trace(1));
  activate(the_window(), "win.add");
  answer_chooser(refused);
  close_dialog_with_name();

  activate(the_window(), "win.add");
  answer_chooser(write_hostile_trace(2));
  wait_until(!tl_tab_is_loading(tl_window_get_tab(the_window())));
  activate(the_window(), "win.align");
  close_dialog_with_name();

  activate(the_window(), "win.export-trace");
  adw_message_dialog_response(find_widget(ADW_TYPE_MESSAGE_DIALOG), "export");
  gtk_window_close(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  answer_chooser(test_path("no" HOSTILE_TEXT "/trace"));
  wait_until(find_text("Cannot Export"));
  close_dialog_with_name();

  tl_window_open_each(the_window(), (const char *[]){refused, NULL});
  wait_until(find_text("Cannot Open Trace"));
  assert_windows_are_plain();
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/names/timeline", test_timeline},
      {"/names/tables", test_tables},
      {"/names/csv-spares-the-trace", test_csv_spares_the_trace},
      {"/names/flame-graph", test_flame_graph},
      {"/names/comparison", test_comparison},
      {"/names/notes", test_notes},
      {"/names/dialogs", test_dialogs},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
