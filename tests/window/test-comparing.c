/* The comparison window, and the ways to it. */
#include "answers.h"
#include "compare/comparison-window.h"
#include "compare/timelines.h"
#include "inputs.h"
#include "store/describe.h"
#include "traces.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

/* Three frames of 300 from @start. Each has a "layout" of @layout, and then @last for 50. */
static const char *
write_run(const char *name, int start, int layout, const char *last)
{
  const Thread main_thread = {start + 1, start + 1, "main"};
  Recording recording = recording_new();

  record_names(&recording, main_thread, "game");
  record_slice(&recording, main_thread, "load", 0, start, NULL);
  for (int from = start; from < start + 900; from += 300) {
    record_slice(&recording, main_thread, "frame", from, from + 300, NULL);
    record_slice(&recording, main_thread, "layout", from, from + layout, NULL);
    record_slice(&recording, main_thread, last, from + 240, from + 290, NULL);
  }
  return recording_save(&recording, name);
}

static const char *
write_before(void)
{
  return write_run("old/run.json", 100, 60, "blit");
}

static const char *
write_after(void)
{
  return write_run("new/run.json", 500, 200, "compose");
}

static GtkWindow *
wait_for_comparison(void)
{
  wait_until(find_widget(TL_TYPE_COMPARISON_WINDOW));

  GtkWindow *window = find_widget(TL_TYPE_COMPARISON_WINDOW);
  wait_until(gtk_window_is_active(window));
  settle();
  return window;
}

static void
open_comparison(const char *before, const char *after)
{
  tl_comparison_window_open(gtk_window_get_application(GTK_WINDOW(the_window())),
                            (TlSideInput){(const char *[]){before, NULL}},
                            (TlSideInput){(const char *[]){after, NULL}});
  wait_for_comparison();
}

static void
open_runs(void)
{
  open_comparison(write_before(), write_after());
  wait_until(row_reads("Change", 0, "layout|180.0 µs|600.0 µs|+420.0 µs|+233.3%||3|3"));
  settle();
}

static void
close_comparison(void)
{
  gpointer window = wait_for_comparison();

  g_object_add_weak_pointer(window, &window);
  press("ctrl+w");
  wait_until(!window);
  wait_until(gtk_window_is_active(GTK_WINDOW(the_window())));
}

static TlTimeline *
timeline_of(TlSide side)
{
  GtkWidget *pair = find_widget(TL_TYPE_TIMELINE_PAIR);

  return find_widget_in(side == TL_BEFORE ? gtk_widget_get_first_child(pair)
                                          : gtk_widget_get_last_child(pair),
                        TL_TYPE_TIMELINE);
}

static TlScene
scene_of(TlSide side)
{
  return tl_timeline_get_scene(timeline_of(side));
}

static double
x_of(TlSide side, int microseconds)
{
  TlScene scene = scene_of(side);

  return tl_scene_x(&scene, MICROSECONDS(microseconds));
}

static bool
are_in_line(int before, int after)
{
  return fabs(x_of(TL_BEFORE, before) - x_of(TL_AFTER, after)) < 0.01 &&
         scene_of(TL_BEFORE).view.span == scene_of(TL_AFTER).view.span;
}

static void
click_slice(TlSide side, guint32 depth, int microseconds)
{
  TlScene scene = scene_of(side);
  TlRows rows;

  g_assert_true(tl_scene_lane_rows(
      &scene, &tl_layout_trace(scene.layout)->kinds[TL_KIND_SLICE].lanes[depth], &rows));
  click(point_in(GTK_WIDGET(timeline_of(side)), x_of(side, microseconds),
                 (rows.top + rows.bottom) / 2.0));
}

static bool
has_selected(TlSide side, const char *name, int start)
{
  TlScene scene = scene_of(side);
  if (!scene.selected.lane)
    return false;

  g_autofree char *selected = tl_describe_item(tl_layout_trace(scene.layout), scene.selected);
  return g_str_equal(selected, name) && tl_item_start(scene.selected) == MICROSECONDS(start);
}

static void
test_table(void)
{
  open_runs();
  g_assert_cmpstr(gtk_window_get_title(wait_for_comparison()), ==, "old/run.json → new/run.json");
  g_assert_true(row_reads("Change", 3, "compose|0 ns|150.0 µs|+150.0 µs|new||0|3"));
  g_assert_true(row_reads("Change", 4, "blit|150.0 µs|0 ns|−150.0 µs|gone||3|0"));

  click_cell("Change", 0);
  wait_until(has_selected(TL_BEFORE, "layout", 100) && has_selected(TL_AFTER, "layout", 500));
  g_assert_true(are_in_line(100, 500));

  click_column_title("Percent");
  wait_until(row_reads("Change", 0, "compose|*"));
  click_text("Total");
  press("ctrl+f");
  type_text("FRA");
  wait_until(row_reads("Change", 0, "frame|900.0 µs|900.0 µs|0 ns|0.0%|*"));

  click_text("Swap Sides");
  wait_until(row_reads("Change", 0, "frame|150.0 µs|570.0 µs|+420.0 µs|*"));
  close_comparison();
}

static void
test_flame_graph(void)
{
  open_runs();
  press("ctrl+2");
  wait_until(flame_level_reads(2, "layout 600.0 µs, compose 150.0 µs"));
  g_assert_nonnull(find_text("Gone, and only shown in Before: 150.0 µs"));

  click(point_of_first_box(2));
  wait_until(find_text("layout*180.0 µs before, 600.0 µs after: +420.0 µs (+233.3%)*"));
  press("shift+Return");
  wait_until(has_selected(TL_BEFORE, "layout", 100) && has_selected(TL_AFTER, "layout", 500));

  click_tooltip("Draw the stacks as they were*");
  wait_until(flame_level_reads(2, "layout 180.0 µs, blit 150.0 µs"));
  press("Return");
  wait_until(flame_level_reads(2, "layout 180.0 µs"));
  close_comparison();
}

static void
test_timelines(void)
{
  open_runs();
  g_assert_true(are_in_line(0, 0));
  g_assert_cmpfloat(x_of(TL_AFTER, 1400), <=, scene_of(TL_AFTER).width);

  double whole = scene_of(TL_BEFORE).view.span;
  click_slice(TL_AFTER, 1, 900);
  press("w");
  wait_until(scene_of(TL_BEFORE).view.span < whole * 0.7);
  g_assert_true(are_in_line(0, 0));

  click_text("Twin");
  wait_until(has_selected(TL_BEFORE, "layout", 400));
  g_assert_true(are_in_line(400, 800));

  click_text("Starts");
  click_slice(TL_BEFORE, 1, 665);
  click_text("Twin");
  wait_until(find_text("No twin found*"));
  g_assert_true(are_in_line(0, 0));
  click_slice(TL_AFTER, 1, 765);
  click_text("Selections");
  wait_until(are_in_line(640, 740));
  close_comparison();
}

static void
test_other_tab(void)
{
  open_trace(write_run("second.json", 500, 200, "compose"));
  open_trace(write_run("first.json", 100, 60, "blit"));
  press("ctrl+d");
  wait_until(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  click_text_in(find_widget(ADW_TYPE_MESSAGE_DIALOG), "second.json");
  wait_until(row_reads("Change", 0, "layout|180.0 µs|600.0 µs|*"));
  close_comparison();
}

static void
test_tab_opened_meanwhile(void)
{
  open_trace(write_run("second.json", 500, 200, "compose"));
  open_trace(write_run("first.json", 100, 60, "blit"));
  press("ctrl+d");
  wait_until(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  tl_window_open_each(the_window(), (const char *[]){write_server("third.json"), NULL});
  wait_until(tl_tab_get_view(tl_window_get_tab(the_window())));
  click_text_in(find_widget(ADW_TYPE_MESSAGE_DIALOG), "second.json");
  g_assert_cmpstr(gtk_window_get_title(wait_for_comparison()), ==, "first.json → second.json");
  close_comparison();
}

static bool
is_loading(TlTab *tab, gconstpointer unused)
{
  return tl_tab_is_loading(tab);
}

static void
test_many_tabs(void)
{
  const char *paths[] = {write_before(), NULL};

  for (int i = 0; i < 16; i++)
    tl_window_open_each(the_window(), paths);
  wait_until(!tl_window_select_tab(the_window(), is_loading, NULL));
  settle();
  press("ctrl+d");
  wait_until(find_widget(ADW_TYPE_MESSAGE_DIALOG));

  GtkWidget *dialog = find_widget(ADW_TYPE_MESSAGE_DIALOG);
  wait_until(gtk_window_is_active(GTK_WINDOW(dialog)));
  g_assert_cmpint(gtk_widget_get_height(dialog), <,
                  gtk_widget_get_height(GTK_WIDGET(the_window())));
  click_text_in(dialog, "Cancel");
  wait_until(!find_widget(ADW_TYPE_MESSAGE_DIALOG));
}

static void
test_command_line(void)
{
  g_autofree char *program = g_test_build_filename(G_TEST_BUILT, "../../app/tracelane", NULL);

  run_command("'%s' --compare '%s' '%s'", program, write_before(), write_after());
  wait_until(row_reads("Change", 0, "layout|180.0 µs|600.0 µs|*"));
  close_comparison();
  g_assert_cmpint(count_tabs(), ==, 0);

  run_command("sh -c '\"$0\" --compare \"$1\" 2>\"$2\"; test $? = 2' '%s' '%s' '%s'", program,
              write_before(), test_path("errors"));
  g_assert_null(find_widget(TL_TYPE_COMPARISON_WINDOW));

  g_autofree char *errors = NULL;
  g_assert_true(g_file_get_contents(test_path("errors"), &errors, NULL, NULL));
  g_assert_nonnull(strstr(errors, "--compare takes two traces\n"));
}

static void
test_cancel(void)
{
  g_assert_no_errno(mkfifo(test_path("silent"), 0600));

  int writer = open(test_path("silent"), O_RDWR | O_CLOEXEC);
  open_comparison(write_before(), test_path("silent"));
  click_text("Cancel");
  wait_until(!find_widget(TL_TYPE_COMPARISON_WINDOW));
  g_assert_no_errno(close(writer));
}

static void
select_range(int from, int to)
{
  drag(point_at_time(NULL, MICROSECONDS(from)), point_at_time(NULL, MICROSECONDS(to)));
}

static void
test_two_ranges(void)
{
  open_trace(write_after());
  select_range(100, 400);
  press("ctrl+b");
  wait_until(find_text("Baseline: * from *"));
  select_range(790, 1020);
  click_text("Compare");
  wait_until(row_reads("Change", 0, "load|*|0 ns|*|gone|*"));
  g_assert_true(row_reads("Change", 1, "layout|0 ns|200.0 µs|*"));
  wait_for_comparison();

  TlScene before = scene_of(TL_BEFORE);
  TlScene after = scene_of(TL_AFTER);
  g_assert_cmpfloat(tl_scene_x(&before, before.range->from), ==,
                    tl_scene_x(&after, after.range->from));

  /* Without its range, a side is the whole trace. */
  press("Escape");
  wait_until(row_reads("Change", 0, "load|500.0 µs|0 ns|*"));
  close_comparison();
  click_tooltip("Stop Comparing");
  g_assert_null(find_text("Baseline: *"));
}

static void
test_profiles_and_refusals(void)
{
  const char *profile = test_write_file("a.folded", "main;read 3\nmain;0x10 2\n", -1);

  open_comparison(profile, test_write_file("b.folded", "main;read 9\nmain;0x20 2\n", -1));
  wait_until(row_reads("Change", 0, "read|3 samples|9 samples|+6 samples|*"));
  g_assert_nonnull(find_text("Addresses with no symbol*"));
  g_assert_null(find_widget(TL_TYPE_TIMELINE_PAIR));
  close_comparison();

  open_comparison(write_before(), profile);
  wait_until(find_text("run.json has slices; a.folded has counted samples"));
  close_comparison();

  open_comparison(profile, test_path("<b>absent"));
  wait_until(find_text("*<b>absent*No such file*"));
  close_comparison();
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/comparing/table", test_table},
      {"/comparing/flame-graph", test_flame_graph},
      {"/comparing/timelines", test_timelines},
      {"/comparing/other-tab", test_other_tab},
      {"/comparing/tab-opened-meanwhile", test_tab_opened_meanwhile},
      {"/comparing/many-tabs", test_many_tabs},
      {"/comparing/command-line", test_command_line},
      {"/comparing/cancel", test_cancel},
      {"/comparing/two-ranges", test_two_ranges},
      {"/comparing/profiles-and-refusals", test_profiles_and_refusals},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
