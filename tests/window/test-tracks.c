/* Folding, pinning, resizing and filtering tracks. */
#include "inputs.h"
#include "screen.h"

static Point
point_beside_name(const TlBand *band, int x)
{
  return (Point){point_in(GTK_WIDGET(the_timeline()), x, 0).x, point_of_name(band).y};
}

static Point
point_of_lower_edge(const TlBand *band)
{
  TlScene scene = the_scene();

  return point_in(GTK_WIDGET(the_timeline()), TL_FOLD_WIDTH * 2,
                  tl_scene_band_rows(&scene, band).bottom);
}

static void
test_fold(void)
{
  open_server();

  TlBand *thread = find_band("main 11");
  click(point_of_name(find_band("server 10")));
  g_assert_false(thread->visible);
  press("space");
  g_assert_true(thread->visible);

  int height = thread->height;
  click(point_beside_name(thread, TL_FOLD_WIDTH / 2));
  g_assert_cmpint(thread->height, <, height);
  press("space");
  g_assert_cmpint(thread->height, ==, height);

  click_with(BUTTON_RIGHT, point_of_name(thread));
  click_text("Fold All");
  wait_until(the_scene().layout->bands->len == 3);
}

static void
test_pin(void)
{
  open_server();

  TlScene scene = the_scene();
  TlBand *worker = find_band("worker 12");
  click(point_beside_name(worker, tl_scene_lanes_left(&scene) - TL_PIN_WIDTH / 2));
  g_assert_cmpuint(worker->index, ==, 0);

  Point job = point_of_item(find_slice("job", 0));
  press("Page_Down");
  wait_until(the_scene().scroll > 0);
  click(job);
  g_assert_true(is_selected(find_slice("job", 0)));
  press("p");
  g_assert_false(worker->pinned);
}

static void
test_resize(void)
{
  open_server();

  TlBand *thread = find_band("main 11");
  int height = thread->height;
  Point edge = point_of_lower_edge(thread);
  drag(edge, (Point){edge.x, edge.y + 60});
  g_assert_cmpint(ABS(thread->height - (height + 60)), <=, 6);

  double_click(point_of_lower_edge(thread));
  g_assert_cmpint(thread->height, ==, height);

  click(point_of_name(thread));
  press("shift+Up");
  g_assert_cmpint(thread->height, <, height);
  press("shift+Down shift+Down");
  g_assert_cmpint(thread->height, >, height);
}

static void
test_filter(void)
{
  open_server();
  click(point_of_name(find_band("janitor 20")));
  press("ctrl+l");
  type_text("Sweeper 3");
  wait_until(the_scene().layout->bands->len == 1 + 10);
  g_assert_true(find_band("sweeper 35")->visible);
  g_assert_true(tl_viewport_equal(resting_view(), tl_view_state_get_bounds(the_state())));

  press("Escape");
  wait_until(find_band("main 11")->visible);
  g_assert_true(find_band("janitor 20")->folded);
  g_assert_true(gtk_widget_has_focus(GTK_WIDGET(the_timeline())));
}

static void
test_revealing_drops_filter(void)
{
  open_server();
  press("ctrl+l");
  type_text("worker");
  press("Return");
  wait_until(the_scene().layout->bands->len == 2);
  click(point_of_item(find_slice("job", 0)));
  press("bracketleft");
  g_assert_true(is_in_view(find_slice("query", 0)));
  g_assert_cmpstr(gtk_editable_get_text(find_widget(GTK_TYPE_SEARCH_ENTRY)), ==, "");
}

static void
test_keys_alone(void)
{
  open_server();
  press("Down Left");
  g_assert_true(find_band("CPUs")->folded);
  press("Down Down");
  g_assert_true(the_scene().focused_band == find_band("main 11"));
  press("Right Down");
  g_assert_true(is_selected(find_slice("request", 0)));
  press("Menu");
  wait_until(find_text("Pin Track"));
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/tracks/fold", test_fold},
      {"/tracks/pin", test_pin},
      {"/tracks/resize", test_resize},
      {"/tracks/filter", test_filter},
      {"/tracks/revealing-drops-filter", test_revealing_drops_filter},
      {"/tracks/keys-alone", test_keys_alone},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
