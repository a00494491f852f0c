/* The ways for a trace to get into the window. */
#include "inputs.h"
#include "screen.h"
#include "traces.h"

#include <glib/gstdio.h>

/* Where openbox.xml puts the program that files are dragged from. */
static const Point drag_source = {1230, 750};

static const char *
program_path(const char *relative_path)
{
  return g_test_get_filename(G_TEST_BUILT, relative_path, NULL);
}

/* The two programs talk at each motion, so it takes a few before the window knows of the drag. */
static bool
nudge_until_hinted(Point *point)
{
  point->x ^= 1;
  move_to(*point);
  return find_text("Drop to Open") != NULL;
}

static void
drop(const char *first, const char *second, const char *third)
{
  g_autoptr(GSubprocess) source =
      start_program(G_SUBPROCESS_FLAGS_STDOUT_PIPE,
                    (const char *[]){program_path("drag-source"), first, second, third, NULL});
  Point target = middle_of(GTK_WIDGET(the_window()));

  wait_until(g_pollable_input_stream_is_readable(
      G_POLLABLE_INPUT_STREAM(g_subprocess_get_stdout_pipe(source))));
  begin_drag(BUTTON_LEFT, drag_source, (Point){drag_source.x - 30, drag_source.y - 30});
  /* GTK starts a drag only when the button has been down for a while. */
  wait_until(nudge_until_hinted(&target));
  nudge_until_hinted(&target);
  release_button(BUTTON_LEFT);
  wait_for_success(source);
  wait_until(!find_text("Drop to Open"));
}

static void
test_drop_zoom_and_click(void)
{
  g_assert_nonnull(find_text("Drop a Trace Here"));
  drop(write_server("a café #1.json"), NULL, NULL);
  wait_for_trace("a café #1.json");

  TlItem fetch = find_slice("fetch", 0);
  double whole = resting_view().span;
  move_to(point_of_item(fetch));
  press("plus plus");
  g_assert_cmpfloat_with_epsilon(resting_view().span, whole / 4, 1);

  click(point_of_item(fetch));
  g_assert_true(is_selected(fetch));
  g_assert_cmpint(tl_item_start(tl_view_state_get_item(the_state())), ==, MICROSECONDS(240));
}

static void
test_drop_folder_and_several(void)
{
  write_server("run/one.json");
  write_server("run/two.json");
  drop(test_path("run"), NULL, NULL);
  wait_for_trace("run");
  g_assert_cmpuint(tl_view_state_get_trace(the_state())->n_sources, ==, 2);

  drop(write_server("a.json"), test_path("run"), write_server("c.json"));
  wait_for_trace("c.json");
  g_assert_cmpint(count_tabs(), ==, 4);
  press("alt+2");
  wait_for_trace("a.json");
}

static void
test_chooser(void)
{
  const char *path = write_server("chosen.json");

  press("ctrl+o");
  choose_file(path, "Open");
  wait_for_trace("chosen.json");
}

static void
test_example(void)
{
  click_text("Try the Example");
  wait_for_trace("Example (synthetic)");
  g_assert_true(find_band("CPU 0")->visible);
  g_assert_true(find_band("worker-1 813")->visible);
  g_assert_null(find_tooltip("* in this trace"));
}

static void
test_recent(void)
{
  /* A list ignores a click that lasts longer than this, as one can on a busy machine. */
  g_object_set(gtk_settings_get_default(), "gtk-double-click-time", G_MAXINT, NULL);

  open_trace(write_server("kept.json"));
  open_trace(write_server("removed.json"));
  g_assert_no_errno(g_unlink(test_path("removed.json")));
  press("ctrl+w ctrl+w");
  wait_until(find_text("kept.json"));
  g_assert_null(find_text("removed.json"));
  click_text("kept.json");
  wait_for_trace("kept.json");

  open_server();
  click_tooltip("Recent Traces");
  wait_until(find_widget(GTK_TYPE_POPOVER));
  click_text_in(find_widget(GTK_TYPE_POPOVER), "kept.json");
  wait_for_trace("kept.json");
  g_assert_null(find_widget(GTK_TYPE_POPOVER));
}

static void
test_second_instance(void)
{
  const char *program = program_path("../../app/tracelane");

  run_command("'%s' '%s' '%s'", program, write_server("a.json"), write_server("b.json"));
  wait_for_trace("b.json");
  g_assert_cmpint(count_tabs(), ==, 2);

  run_command("'%s' --merge '%s' '%s'", program, test_path("a.json"), test_path("b.json"));
  wait_for_trace("a.json + b.json");
  g_assert_cmpint(count_tabs(), ==, 3);
}

/* The running instance could not read the pipe, so the new one keeps it, in its own window. */
static void
test_standard_input(void)
{
  g_autoptr(GSubprocess) program =
      start_program(G_SUBPROCESS_FLAGS_NONE, (const char *[]){"sh", "-c", "cat \"$1\" | \"$0\" -",
                                                              program_path("../../app/tracelane"),
                                                              write_server("piped"), NULL});

  run_command(
      "xdotool search --sync --onlyvisible --name '^Standard input$' windowactivate --sync");
  press("ctrl+q");
  wait_for_success(program);
  g_assert_cmpint(count_tabs(), ==, 0);

  g_assert_nonnull(freopen(test_path("piped"), "r", stdin));
  open_trace("-");
  g_assert_true(is_in_view(find_slice("job", 0)));
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(the_window()), "reload"));
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/opening/drop-zoom-and-click", test_drop_zoom_and_click},
      {"/opening/drop-folder-and-several", test_drop_folder_and_several},
      {"/opening/chooser", test_chooser},
      {"/opening/example", test_example},
      {"/opening/recent", test_recent},
      {"/opening/second-instance", test_second_instance},
      {"/opening/standard-input", test_standard_input},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
