/* Hovering, and selecting items and ranges by pointer, keys and search. */
#include "inputs.h"
#include "screen.h"

static TlScope *
the_scope(void)
{
  return tl_view_state_get_scope(the_state());
}

static void
assert_range(int from, int to)
{
  g_assert_true(the_scope()->ranged);
  g_assert_true(is_near(the_scope()->from, MICROSECONDS(from)));
  g_assert_true(is_near(the_scope()->to, MICROSECONDS(to)));
}

static bool
scope_has_track_of(TlItem item)
{
  return tl_scope_has_track(the_scope(), item.lane->track);
}

static Point
on_ruler(int microseconds)
{
  return point_at_time(NULL, MICROSECONDS(microseconds));
}

static Point
on_band(const char *title, int microseconds)
{
  return point_at_time(find_band(title), MICROSECONDS(microseconds));
}

static void
test_hover(void)
{
  open_server();
  move_to(point_of_item(find_slice("query", 0)));
  g_assert_true(tl_item_equal(the_scene().hovered, find_slice("query", 0)));
  g_assert_cmpuint(the_scene().picked_thread, ==, 0);

  move_to(on_band("CPU 1", 700));
  g_assert_cmpuint(the_scene().picked_thread, ==, find_band("main 11")->owner.utid);

  move_to((Point){1200, 0});
  g_assert_null(the_scene().hovered.lane);
  g_assert_cmpuint(the_scene().picked_thread, ==, 0);

  click(point_of_name(find_band("worker 12")));
  press("t");
  g_assert_cmpuint(the_scene().picked_thread, ==, find_band("worker 12")->owner.utid);
}

static void
test_click(void)
{
  open_server();
  click(point_of_item(find_slice("parse", 1)));
  g_assert_true(is_selected(find_slice("parse", 1)));
  click(on_band("CPU 1", 500));
  g_assert_true(is_selected(find_item(TL_KIND_SCHED, "worker 12", 0)));
  click(on_band("CPU 0", 700));
  g_assert_true(is_selected((TlItem){0}));

  click(point_of_item(find_slice("job", 0)));
  press("Escape");
  g_assert_true(is_selected((TlItem){0}));
}

/* The first click opens a panel over the place, and the tracks move from under the pointer. */
static void
test_double_click_low_down(void)
{
  open_server();

  TlItem low = find_slice("sweep", 10);
  double_click(point_of_item(low));
  g_assert_true(is_selected(low));
  g_assert_true(is_in_view(low));
}

static void
test_arrows(void)
{
  static const struct {
    const char *key;
    const char *name;
    guint index;
  } steps[] = {
      {"Down", "parse", 0},    {"Right", "query", 0},  {"Down", "fetch", 0},
      {"Up", "query", 0},      {"Up", "request", 0},   {"Right", "request", 1},
      {"Right", "request", 1}, {"Left", "request", 0},
  };

  open_server();
  click(point_of_item(find_slice("request", 0)));
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    press(steps[i].key);
    g_assert_true(is_selected(find_slice(steps[i].name, steps[i].index)));
  }

  press("f Right");
  g_assert_true(is_in_view(find_slice("request", 1)));
}

static void
test_follow_links(void)
{
  open_server();
  click(point_of_item(find_slice("query", 0)));
  press("f bracketright");
  g_assert_true(is_selected(find_slice("job", 0)));
  g_assert_true(is_in_view(find_slice("job", 0)));
  press("bracketleft");
  g_assert_true(is_selected(find_slice("query", 0)));

  press("0");
  click(on_band("CPU 1", 500));
  press("bracketleft");
  g_assert_true(is_selected(find_item(TL_KIND_SCHED, "main 11", 0)));
  press("bracketright");
  g_assert_true(is_selected(find_item(TL_KIND_SCHED, "worker 12", 0)));
}

static void
test_range_over_tracks(void)
{
  open_server();
  drag(on_band("main 11", 500), on_band("CPU 1", 200));
  assert_range(200, 500);
  g_assert_true(scope_has_track_of(find_slice("request", 0)));
  g_assert_true(scope_has_track_of(find_item(TL_KIND_SCHED, "worker 12", 0)));
  g_assert_false(scope_has_track_of(find_slice("job", 0)));
  g_assert_false(scope_has_track_of(find_item(TL_KIND_SCHED, "main 11", 0)));

  drag(on_ruler(500), on_ruler(650));
  assert_range(200, 650);
  drag(on_ruler(200), on_ruler(800));
  assert_range(650, 800);
  g_assert_false(scope_has_track_of(find_slice("job", 0)));

  press("f");
  g_assert_cmpfloat(resting_view().span, <, MICROSECONDS(200));
  press("Escape");
  g_assert_false(the_scope()->ranged);
}

static void
test_range_on_ruler(void)
{
  open_server();
  drag(on_ruler(100), on_ruler(300));
  assert_range(100, 300);
  g_assert_nonnull(find_text("* selected on all tracks"));

  begin_drag(BUTTON_LEFT, on_ruler(500), on_ruler(700));
  press("Escape");
  release_button(BUTTON_LEFT);
  assert_range(100, 300);

  click(on_ruler(800));
  g_assert_false(the_scope()->ranged);

  /* It stops at the edge of the view, and never starts before the trace. */
  drag(on_ruler(500), (Point){1200, on_ruler(500).y});
  g_assert_cmpint(the_scope()->to, ==, tl_viewport_time(resting_view(), 1));
  drag(on_ruler(300), (Point){0, on_ruler(300).y});
  g_assert_cmpint(the_scope()->from, ==, 0);
  click_tooltip("Deselect Range");
  g_assert_false(the_scope()->ranged);
}

static void
test_item_as_range(void)
{
  open_server();
  click_with(BUTTON_RIGHT, point_of_item(find_slice("job", 0)));
  click_text("Select as Range");
  wait_until(the_scope()->ranged);
  g_assert_cmpint(the_scope()->from, ==, MICROSECONDS(420));
  g_assert_cmpint(the_scope()->to, ==, MICROSECONDS(560));
  g_assert_false(scope_has_track_of(find_slice("request", 0)));

  /* The keys work again once the menu has gone. */
  press("f");
  g_assert_cmpfloat(resting_view().span, <, MICROSECONDS(200));
}

static void
test_search_steps(void)
{
  open_server();
  press("ctrl+f");
  type_text("PARSE");
  wait_until(find_text("2 matches"));
  g_assert_nonnull(the_scene().search);
  g_assert_true(tl_viewport_equal(resting_view(), tl_view_state_get_bounds(the_state())));

  press("Return");
  g_assert_true(is_selected(find_slice("parse", 0)));
  g_assert_nonnull(find_text("1 of 2"));
  press("Return");
  g_assert_true(is_selected(find_slice("parse", 1)));
  press("Return");
  g_assert_nonnull(find_text("1 of 2"));
  press("shift+Return");
  g_assert_nonnull(find_text("2 of 2"));
  click_tooltip("Previous Match");
  g_assert_true(is_selected(find_slice("parse", 0)));

  press("ctrl+f Escape");
  wait_until(!the_scene().search);
  press("Right");
  g_assert_true(is_selected(find_slice("query", 0)));
}

static void
test_search_reveals(void)
{
  open_server();
  press("slash");
  type_text("checkout");
  press("Return");
  wait_until(is_selected(find_slice("request", 1)));

  press("ctrl+f");
  type_text("nothing");
  wait_until(find_text("No matches"));

  /* The last one is tiny, in a folded process, and far down. */
  click(point_of_name(find_band("janitor 20")));
  press("ctrl+f");
  type_text("sweep");
  press("shift+Return");
  wait_until(find_text("* of 40"));
  wait_until(is_in_view(tl_view_state_get_item(the_state())));
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/selecting/hover", test_hover},
      {"/selecting/click", test_click},
      {"/selecting/double-click-low-down", test_double_click_low_down},
      {"/selecting/arrows", test_arrows},
      {"/selecting/follow-links", test_follow_links},
      {"/selecting/range-over-tracks", test_range_over_tracks},
      {"/selecting/range-on-ruler", test_range_on_ruler},
      {"/selecting/item-as-range", test_item_as_range},
      {"/selecting/search-steps", test_search_steps},
      {"/selecting/search-reveals", test_search_reveals},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
