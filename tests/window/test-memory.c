/* What is closed gives its memory back, and a load that finds none harms nothing else. */
#include "answers.h"
#include "compare/comparison-window.h"
#include "inputs.h"
#include "inspection.h"
#include "panels.h"
#include "screen.h"
#include "stand-ins.h"
#include "table/table-view.h"
#include "traces.h"

#include <malloc.h>
#include <unistd.h>

/* Caches of fonts, styles and threads fill during these. */
#define FIRST_CYCLES 10
#define CYCLES 100
/* For all the cycles together, over which GTK itself keeps up to half of this. */
#define HEAP_ALLOWANCE (500 << 10)
#define REST G_TIME_SPAN_SECOND
#define LARGE_TRACE_SLICES 30000

#ifdef __SANITIZE_ADDRESS__
size_t heap_in_use(void) __asm__("__sanitizer_get_current_allocated_bytes");
#else
static size_t
heap_in_use(void)
{
  struct mallinfo2 heap = mallinfo2();

  return heap.uordblks + heap.hblkhd;
}
#endif

/* More than the allowance is freed only a moment after the last widget has gone. */
static gint64
heap_at_rest(void)
{
  wait_for_widgets_to_be_freed();
  for (size_t earlier = SIZE_MAX; heap_in_use() < earlier;) {
    gint64 end = g_get_monotonic_time() + REST;

    earlier = heap_in_use();
    wait_until(g_get_monotonic_time() > end);
  }
  return (gint64)heap_in_use();
}

static void
assert_no_growth(void (*cycle)(const char *path))
{
  const char *path = write_server("server.json");

  watch_widgets();
  /* A frame takes as long as the window is large. */
  gtk_window_set_default_size(GTK_WINDOW(the_window()), 640, 480);
  for (int i = 0; i < FIRST_CYCLES; i++)
    cycle(path);

  gint64 before = heap_at_rest();
  for (int i = 0; i < CYCLES; i++)
    cycle(path);

  gint64 growth = heap_at_rest() - before;
  g_test_message("The heap grew by %" G_GINT64_FORMAT " bytes", growth);
  g_assert_cmpint(growth, <, HEAP_ALLOWANCE);
}

static void
close_tab(void)
{
  gtk_widget_activate_action(GTK_WIDGET(the_window()), "win.close-tab", NULL);
}

static void
open_and_close(const char *path)
{
  open_trace(path);
  close_tab();
  /* And once before it has loaded. */
  tl_window_open_each(the_window(), (const char *[]){path, NULL});
  close_tab();
}

static void
open_use_and_close(const char *path)
{
  open_trace(path);

  TlPanels *panels = find_widget(TL_TYPE_PANELS);
  TlNotebook *notebook = tl_view_state_get_notebook(the_state());

  tl_view_state_select_item(the_state(), find_slice("request", 0));
  tl_notebook_put(notebook, &(TlNote){.ts = MICROSECONDS(300), .text = (char *)"slow"});
  for (TlPanel panel = 0; panel < TL_PANEL_WAITS; panel++) {
    tl_panels_show(panels, panel);
    settle();
  }
  gtk_widget_activate_action(find_widget(GTK_TYPE_TEXT_VIEW), "sql.run", NULL);
  wait_until(find_text("* row* in *"));
  gtk_widget_activate_action(GTK_WIDGET(panels), "panels.explain-waits", NULL);
  wait_until(tl_view_state_get_waits(the_state()));
  tl_notebook_remove(notebook, tl_notebook_get_notes(notebook)->pdata[0]);
  close_tab();
}

static void
compare_and_close(const char *path)
{
  TlSideInput side = {(const char *[]){path, NULL}};

  tl_comparison_window_open(gtk_window_get_application(GTK_WINDOW(the_window())), side, side);
  wait_until(row_reads("Change", 0, "*"));
  gtk_window_close(find_widget(TL_TYPE_COMPARISON_WINDOW));
}

static void
test_opening(void)
{
  assert_no_growth(open_and_close);
}

static void
test_panels_and_notes(void)
{
  assert_no_growth(open_use_and_close);
}

static void
test_comparing(void)
{
  assert_no_growth(compare_and_close);
}

static void
begin_note(void)
{
  press("m");
  wait_until(find_widget(GTK_TYPE_POPOVER));
  click(middle_of(find_widget_in(find_widget(GTK_TYPE_POPOVER), GTK_TYPE_TEXT)));
}

/* Under an open popover, GTK 4.8 can leak a view that goes, and leave the keyboard grabbed. */
static void
test_open_popover(void)
{
  watch_widgets();
  open_trace(write_server("first.json"));
  begin_note();
  gtk_widget_activate_action(GTK_WIDGET(the_window()), "win.reload", NULL);
  wait_for_trace("first.json");
  begin_note();
  open_trace(write_server("second.json"));
  close_tab();
  close_tab();
  wait_for_widgets_to_be_freed();
}

static GtkWidget *
open_table(void)
{
  watch_widgets();
  open_server();
  tl_panels_show(find_widget(TL_TYPE_PANELS), TL_PANEL_STATISTICS);
  wait_until(row_reads("Name", 0, "*"));
  return find_widget(TL_TYPE_TABLE_VIEW);
}

static void
test_hidden_while_pressed(void)
{
  Point point = middle_of(open_table());

  begin_drag(BUTTON_LEFT, point, point);
  press("ctrl+2");
  release_button(BUTTON_LEFT);
  close_tab();
  wait_for_widgets_to_be_freed();
}

static void
test_hidden_twice_with_focus(void)
{
  GtkWidget *table = open_table();

  g_assert_true(gtk_widget_grab_focus(table));
  gtk_widget_set_visible(table, FALSE);
  gtk_widget_set_visible(find_widget(TL_TYPE_PANELS), FALSE);
  close_tab();
  wait_for_widgets_to_be_freed();
}

static const char *
write_large_trace(const char *name)
{
  Recording recording = record_server();

  for (int i = 0; i < LARGE_TRACE_SLICES; i++)
    record_slice(&recording, (Thread){30, 31}, "tick", 2 * i, 2 * i + 1, "some detail");
  return recording_save(&recording, name);
}

static void
open_server_with_note(void)
{
  open_server();
  tl_view_state_select_item(the_state(), find_slice("job", 0));
  tl_notebook_put(tl_view_state_get_notebook(the_state()),
                  &(TlNote){.ts = MICROSECONDS(300), .text = (char *)"slow"});
}

static void
assert_server_is_whole(void)
{
  g_autoptr(TlNotebook) on_disk = tl_notebook_new(tl_view_state_get_trace(the_state()), NULL);

  g_assert_cmpstr(window_title(), ==, "server.json");
  g_assert_true(is_selected(find_slice("job", 0)));
  g_assert_cmpuint(tl_view_state_get_layout(the_state())->notes->len, ==, 1);
  g_assert_cmpuint(tl_notebook_get_notes(on_disk)->len, ==, 1);
}

static void
test_no_memory_and_no_disk(void)
{
  const char *large = write_large_trace("large.json");

  open_server_with_note();
  g_setenv("TRACELANE_MEMORY", "0", TRUE);
  g_setenv("TMPDIR", test_path("absent"), TRUE);
  tl_window_open_each(the_window(), (const char *[]){large, NULL});
  wait_until(find_text("*too large for memory, and cannot write a temporary file in *absent*"));
  close_tab();
  assert_server_is_whole();

  write_large_trace("server.json");
  gtk_widget_activate_action(GTK_WIDGET(the_window()), "win.reload", NULL);
  wait_until(find_text("*too large for memory*"));
  gtk_window_close(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  g_unsetenv("TRACELANE_MEMORY");
  g_setenv("TMPDIR", g_get_home_dir(), TRUE);
  assert_server_is_whole();
}

static void
test_save_fails_after_last_window(void)
{
  gtk_widget_activate_action(open_table(), "table.save", NULL);
  answer_chooser(test_path("absent/table.csv"));
  gtk_window_close(GTK_WINDOW(the_window()));
  wait_until(find_text("Could Not Save*"));

  GtkWindow *alert = find_widget(ADW_TYPE_MESSAGE_DIALOG);
  g_assert_nonnull(gtk_window_get_application(alert));
  gtk_window_close(alert);
}

static void
test_file_changes_while_open(void)
{
  open_server_with_note();
  g_assert_no_errno(truncate(test_path("server.json"), 0));
  tl_panels_show(find_widget(TL_TYPE_PANELS), TL_PANEL_STATISTICS);
  wait_until(row_reads("Name", 0, "*"));
  assert_server_is_whole();

  test_write_file("server.json", "Milk, eggs and flour.\n", -1);
  gtk_widget_activate_action(GTK_WIDGET(the_window()), "win.reload", NULL);
  wait_until(find_text("Cannot Open Trace"));
  gtk_window_close(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  assert_server_is_whole();
}

static void
test_closing_while_loading(void)
{
  const char *large = write_large_trace("large.json");

  open_server_with_note();
  for (gulong delay = 1; delay < 100000; delay *= 3) {
    tl_window_open_each(the_window(), (const char *[]){large, NULL});
    g_usleep(delay);
    close_tab();
  }
  settle();
  g_assert_null(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  assert_server_is_whole();
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/memory/opening", test_opening},
      {"/memory/panels-and-notes", test_panels_and_notes},
      {"/memory/comparing", test_comparing},
      {"/memory/open-popover", test_open_popover},
      {"/memory/hidden-while-pressed", test_hidden_while_pressed},
      {"/memory/hidden-twice-with-focus", test_hidden_twice_with_focus},
      {"/memory/none-and-no-disk", test_no_memory_and_no_disk},
      {"/memory/save-fails-after-last-window", test_save_fails_after_last_window},
      {"/memory/file-changes-while-open", test_file_changes_while_open},
      {"/memory/closing-while-loading", test_closing_while_loading},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
