/* Zooming, panning and scrolling. */
#include "inputs.h"
#include "screen.h"
#include "timeline/overview.h"

/* Key codes, which do not depend on the layout. */
#define KEY_W "25"
#define KEY_S "39"
#define KEY_A "38"
#define KEY_D "40"
#define KEY_F "41"
#define KEY_0 "19"
#define KEY_LEFT_BRACKET "34"
#define KEY_RIGHT_BRACKET "35"

static bool
shows_whole_trace(void)
{
  return tl_viewport_equal(resting_view(), tl_view_state_get_bounds(the_state()));
}

static TlViewport
zoom_to_job(void)
{
  click(point_of_item(find_slice("job", 0)));
  press(KEY_F);
  g_assert_false(shows_whole_trace());
  return resting_view();
}

static void
turn_wheel_with(const char *key, Button direction, Point point)
{
  hold(key);
  click_with(direction, point);
  let_go(key);
}

/* @view is as it was before, and is brought up to date. */
static void
assert_zoomed(TlViewport *view, bool in)
{
  g_assert_cmpfloat((view->span - resting_view().span) * (in ? 1 : -1), >, 0);
  *view = resting_view();
}

static void
assert_panned(TlViewport *view, bool later)
{
  g_assert_cmpfloat(resting_view().span, ==, view->span);
  g_assert_cmpint((resting_view().start - view->start) * (later ? 1 : -1), >, 0);
  *view = resting_view();
}

static void
test_zoom_about_pointer(void)
{
  open_server();

  Point pointer = point_at_time(NULL, MICROSECONDS(300));
  TlViewport view = resting_view();
  move_to(pointer);

  TlScene scene = the_scene();
  double position =
      tl_scene_position(&scene, pointer.x - point_in(GTK_WIDGET(the_timeline()), 0, 0).x);
  gint64 under_pointer = tl_viewport_time(view, position);

  press("w");
  assert_zoomed(&view, true);
  press("plus");
  assert_zoomed(&view, true);
  turn_wheel_with("ctrl", WHEEL_UP, pointer);
  assert_zoomed(&view, true);
  turn_wheel_with("ctrl", WHEEL_DOWN, pointer);
  assert_zoomed(&view, false);
  press("minus");
  assert_zoomed(&view, false);
  g_assert_true(is_near(tl_viewport_time(view, position), under_pointer));
  press("s");
  assert_zoomed(&view, false);
}

static void
test_zoom_limits(void)
{
  open_server();
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, NULL);
  move_to(point_of_item(find_slice("fetch", 0)));

  press("--repeat 12 plus");
  hold("w");
  wait_until(tl_view_state_get_destination(the_state()).span == TL_MIN_SPAN);
  let_go("w");
  g_assert_cmpint(ABS(resting_view().start - MICROSECONDS(270)), <, MICROSECONDS(2));

  press("0 s minus a");
  g_assert_true(shows_whole_trace());
}

static void
count_glide(TlViewState *state, guint *n_steps)
{
  *n_steps +=
      !tl_viewport_equal(tl_view_state_get_viewport(state), tl_view_state_get_destination(state));
}

static void
test_reduced_motion(void)
{
  GtkSettings *settings = gtk_settings_get_default();
  bool has_own_setting = !gtk_check_version(4, 22, 0);
  guint n_steps = 0;

  open_server();
  if (has_own_setting)
    g_object_set(settings, "gtk-enable-animations", TRUE, "gtk-interface-reduced-motion", 1, NULL);
  g_signal_connect(the_state(), "viewport-changed", G_CALLBACK(count_glide), &n_steps);

  TlViewport view = resting_view();
  press("plus");
  assert_zoomed(&view, true);
  g_assert_cmpuint(n_steps, ==, 0);

  g_signal_handlers_disconnect_by_data(the_state(), &n_steps);
  if (has_own_setting)
    gtk_settings_reset_property(settings, "gtk-interface-reduced-motion");
}

static void
test_pan(void)
{
  open_server();

  TlViewport view = zoom_to_job();
  Point pointer = point_at_time(NULL, MICROSECONDS(490));
  press("d");
  assert_panned(&view, true);
  press("a");
  assert_panned(&view, false);
  turn_wheel_with("shift", WHEEL_DOWN, pointer);
  assert_panned(&view, true);
  turn_wheel_with("shift", WHEEL_UP, pointer);
  assert_panned(&view, false);
  click_with(WHEEL_RIGHT, pointer);
  assert_panned(&view, true);
  click_with(WHEEL_LEFT, pointer);
  assert_panned(&view, false);

  hold("d");
  wait_until(tl_viewport_time(tl_view_state_get_viewport(the_state()), 1) >= MICROSECONDS(700));
  let_go("d");
}

static void
test_pan_by_dragging(void)
{
  open_server();
  zoom_to_job();

  Point from = point_at_time(NULL, MICROSECONDS(450));
  Point to = point_at_time(NULL, MICROSECONDS(530));
  begin_drag(BUTTON_MIDDLE, from, to);
  release_button(BUTTON_MIDDLE);
  g_assert_cmpint(ABS(point_at_time(NULL, MICROSECONDS(450)).x - to.x), <=, 1);

  hold("shift");
  drag(to, from);
  let_go("shift");
  g_assert_cmpint(ABS(point_at_time(NULL, MICROSECONDS(450)).x - from.x), <=, 1);
  g_assert_false(tl_view_state_get_scope(the_state())->ranged);
  g_assert_true(is_selected(find_slice("job", 0)));
}

/* Its release goes to the entry, or to another tab. */
static void
test_held_key_stops(void)
{
  open_server();
  hold("w");
  press("ctrl+l");
  let_go("w");

  TlViewport view = resting_view();
  settle();
  settle();
  g_assert_true(tl_viewport_equal(resting_view(), view));
  g_assert_cmpfloat(view.span, >, TL_MIN_SPAN);
}

static void
test_scroll(void)
{
  open_server();
  press("Page_Down");
  wait_until(the_scene().scroll > the_scene().height / 2);
  press("Page_Up");
  wait_until(the_scene().scroll == 0);

  click_with(WHEEL_DOWN, middle_of(GTK_WIDGET(the_timeline())));
  wait_until(the_scene().scroll > 0);
  click_with(WHEEL_UP, middle_of(GTK_WIDGET(the_timeline())));
  wait_until(the_scene().scroll == 0);
  g_assert_true(shows_whole_trace());
}

static void
test_history(void)
{
  open_server();

  TlViewport job = zoom_to_job();
  press("0");
  double_click(point_of_item(find_slice("fetch", 0)));
  g_assert_true(is_in_view(find_slice("fetch", 0)));
  g_assert_cmpfloat(resting_view().span, <, MICROSECONDS(80));

  press("alt+Left");
  g_assert_true(shows_whole_trace());
  press("alt+Left");
  g_assert_true(tl_viewport_equal(resting_view(), job));
  press("alt+Right");
  g_assert_true(shows_whole_trace());

  click_with(BUTTON_BACK, middle_of(GTK_WIDGET(the_timeline())));
  g_assert_true(tl_viewport_equal(resting_view(), job));
  click_with(BUTTON_FORWARD, middle_of(GTK_WIDGET(the_timeline())));
  g_assert_true(shows_whole_trace());
}

static Point
point_in_overview(int microseconds)
{
  GtkWidget *overview = find_widget(TL_TYPE_OVERVIEW);
  TlScene whole = the_scene();

  whole.view = tl_view_state_get_bounds(the_state());
  return point_in(overview, tl_scene_x(&whole, MICROSECONDS(microseconds)),
                  gtk_widget_get_height(overview) / 2.0);
}

static void
assert_shows(int from, int to)
{
  g_assert_cmpint(ABS(resting_view().start - MICROSECONDS(from)), <, MICROSECONDS(4));
  g_assert_cmpint(ABS(tl_viewport_time(resting_view(), 1) - MICROSECONDS(to)), <, MICROSECONDS(4));
}

static void
test_overview(void)
{
  open_server();
  drag(point_in_overview(200), point_in_overview(400));
  assert_shows(200, 400);
  drag(point_in_overview(300), point_in_overview(500));
  assert_shows(400, 600);
  drag(point_in_overview(600), point_in_overview(700));
  assert_shows(400, 700);
  drag(point_in_overview(400), point_in_overview(500));
  assert_shows(500, 700);
  click(point_in_overview(200));
  assert_shows(100, 300);

  TlViewport view = resting_view();
  click_with(WHEEL_UP, point_in_overview(200));
  assert_zoomed(&view, true);
}

static void
check_keys_on_layout(const char *layout)
{
  run_command("setxkbmap %s", layout);

  TlViewport view = zoom_to_job();
  press(KEY_W);
  assert_zoomed(&view, true);
  press(KEY_D);
  assert_panned(&view, true);
  press(KEY_A);
  assert_panned(&view, false);
  press(KEY_S);
  assert_zoomed(&view, false);
  press(KEY_LEFT_BRACKET);
  g_assert_true(is_selected(find_slice("query", 0)));
  press(KEY_RIGHT_BRACKET);
  g_assert_true(is_selected(find_slice("job", 0)));
  press(KEY_0);
  g_assert_true(shows_whole_trace());
}

static void
test_other_layouts(void)
{
  open_server();
  check_keys_on_layout("fr");
  check_keys_on_layout("ru");
  run_command("setxkbmap us");
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/moving/zoom-about-pointer", test_zoom_about_pointer},
      {"/moving/zoom-limits", test_zoom_limits},
      {"/moving/reduced-motion", test_reduced_motion},
      {"/moving/pan", test_pan},
      {"/moving/pan-by-dragging", test_pan_by_dragging},
      {"/moving/held-key-stops", test_held_key_stops},
      {"/moving/scroll", test_scroll},
      {"/moving/history", test_history},
      {"/moving/overview", test_overview},
      {"/moving/other-layouts", test_other_layouts},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
