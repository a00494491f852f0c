/* Asking why a thread was waiting. */
#include "answers.h"
#include "inputs.h"
#include "traces.h"

#define SENTENCE "800.0 µs: 400.0 µs running in postgres, 200.0 µs running in web, *"

/* The request sleeps from 200 to 700. Meanwhile postgres runs, and from 300 waits for the disk and
 * then for the CPU that backup holds. */
static void
open_request(void)
{
  const Thread web = {10, 11, "web"};
  const Thread postgres = {20, 21, "postgres"};
  const Thread backup = {30, 31, "backup"};
  Recording recording = recording_new();

  record_slice(&recording, web, "request", 100, 900, NULL);
  record_slice(&recording, web, "fetch", 190, 810, NULL);
  record_slice(&recording, postgres, "reply", 650, 720, NULL);
  record_switch(&recording, 0, 0, idle_thread, "R", web);
  record_switch(&recording, 0, 200, web, "S", postgres);
  record_switch(&recording, 0, 300, postgres, "D", idle_thread);
  record_waking(&recording, 0, 360, idle_thread, postgres);
  record_switch(&recording, 0, 360, idle_thread, "R", backup);
  record_switch(&recording, 0, 400, backup, "S", postgres);
  record_waking(&recording, 0, 700, postgres, web);
  record_switch(&recording, 0, 800, postgres, "S", web);
  record_switch(&recording, 0, 1000, web, "S", idle_thread);
  open_trace(recording_save(&recording, "request.json"));
}

static void
ask_about_request(void)
{
  open_request();
  click(point_of_item(find_slice("request", 0)));
  press("y");
  wait_until(find_text(SENTENCE));
}

static void
test_answer(void)
{
  ask_about_request();
  g_assert_nonnull(the_scene().waits);
  wait_until(find_text("Sleeper: web 11") && find_text("Waker: postgres 21"));
  g_assert_true(row_reads("Holds Up", 2, "*|60.0 µs|postgres 21|Uninterruptible wait, *|web 11"));

  press("Escape");
  g_assert_null(the_scene().waits);
  g_assert_true(is_selected(find_slice("request", 0)));
  g_assert_nonnull(find_text("*and press Y."));
}

static void
test_steps_lead_back(void)
{
  ask_about_request();
  press("ctrl+1 ctrl+6 Up");
  wait_until(find_text("What held CPU 0"));
  wait_until(row_reads("Time", 0, "backup 31|40.0 µs"));
  g_assert_cmpint(tl_item_start(tl_view_state_get_item(the_state())), ==, MICROSECONDS(360));
  g_assert_nonnull(find_text(SENTENCE));

  click_cell("Time", 0);
  g_assert_true(is_selected(find_item(TL_KIND_SCHED, "backup 31", 0)));
}

static void
test_button_and_menu(void)
{
  open_request();
  click(point_of_item(find_slice("request", 0)));
  click_text("Why Was It Waiting?");
  wait_until(find_text(SENTENCE));

  click_with(BUTTON_RIGHT, point_of_item(find_slice("fetch", 0)));
  click_text("Wh*y Was It Waiting?");
  wait_until(find_text("620.0 µs: *"));
}

static void
test_range(void)
{
  open_request();
  drag(point_at_time(find_band("web 11"), MICROSECONDS(450)),
       point_at_time(find_band("web 11"), MICROSECONDS(650)));
  press("y");
  wait_until(find_text("* µs running in postgres"));
  g_assert_cmpint(the_scene().waits->from, ==, tl_view_state_get_scope(the_state())->from);
}

static void
test_choosing_a_thread(void)
{
  open_request();
  drag(point_at_time(NULL, MICROSECONDS(450)), point_at_time(NULL, MICROSECONDS(650)));
  press("y");
  wait_until(the_scene().waits);

  GtkDropDown *chooser = find_widget(GTK_TYPE_DROP_DOWN);
  g_assert_cmpuint(g_list_model_get_n_items(gtk_drop_down_get_model(chooser)), ==, 3);
  gtk_drop_down_set_selected(chooser, 2);
  wait_until(find_text("* µs asleep in backup"));
}

static void
test_pinning(void)
{
  ask_about_request();
  click_tooltip("Pin the Threads*");
  g_assert_true(find_band("web 11")->pinned && find_band("postgres 21")->pinned);
  g_assert_false(find_band("backup 31")->pinned);
  click_tooltip("Clear the Answer");
  g_assert_false(find_band("web 11")->pinned || find_band("postgres 21")->pinned);
  g_assert_false(find_band("web 11")->folded);
}

static void
test_no_wakeups(void)
{
  open_trace(test_write_file(
      "plain.json", "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"walk\",\"ts\":1,\"dur\":10}]",
      -1));
  click(point_of_item(find_slice("walk", 0)));
  press("y");
  wait_until(find_text("This Trace Has No Wakeups"));
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/waits/answer", test_answer},
      {"/waits/steps-lead-back", test_steps_lead_back},
      {"/waits/button-and-menu", test_button_and_menu},
      {"/waits/range", test_range},
      {"/waits/choosing-a-thread", test_choosing_a_thread},
      {"/waits/pinning", test_pinning},
      {"/waits/no-wakeups", test_no_wakeups},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
