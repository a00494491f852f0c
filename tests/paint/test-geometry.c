/* The viewport, the ruler's ticks, labels and colours. */
#include "paint/ruler.h"

#include <math.h>

#define EPOCH 1700000000000000000

static void
test_zoom_keeps_the_pointer_still_down_to_nanoseconds(void)
{
  TlViewport bounds = tl_viewport_around(EPOCH, EPOCH + 3600000000000, 0);
  TlViewport view = bounds;
  gint64 under_pointer = tl_viewport_time(view, 0.3);

  for (int step = 0; step < 100; step++)
    view = tl_viewport_zoom(view, 0.3, 0.7, bounds);
  g_assert_cmpfloat(view.span, ==, TL_MIN_SPAN);
  g_assert_cmpint(tl_viewport_time(view, 0.3), ==, under_pointer);
  g_assert_true(tl_viewport_equal(tl_viewport_zoom(view, 0.9, 1e20, bounds), bounds));
}

static void
test_panning_stops_at_the_bounds(void)
{
  TlViewport bounds = tl_viewport_around(EPOCH, EPOCH + 1000, 0);
  TlViewport view = {EPOCH + 100, 0, 50};

  g_assert_cmpint(tl_viewport_clamp(tl_viewport_pan(view, -9), bounds).start, ==, EPOCH);
  g_assert_cmpint(tl_viewport_clamp(tl_viewport_pan(view, 99), bounds).start, ==, EPOCH + 950);
  g_assert_cmpint(tl_viewport_between(view, tl_viewport_pan(view, 2), 0.5).start, ==, EPOCH + 150);
}

static void
assert_ticks(TlViewport view, gint64 base, const char *expected)
{
  TlTicks ticks = tl_ticks_for(view, EPOCH, 400, 100);
  g_autoptr(GString) labels = g_string_new(NULL);

  for (int i = 0; i < ticks.count; i++) {
    g_autofree char *label = tl_ticks_label(ticks, i);
    g_string_append_printf(labels, "%s|", label);
  }
  g_assert_cmpstr(labels->str, ==, expected);
  g_assert_cmpint(ticks.base, ==, base);
}

static void
test_ticks_are_round_and_short(void)
{
  assert_ticks((TlViewport){EPOCH - 5, 0, 160e6}, 0, "0|50 ms|100 ms|150 ms|");
  assert_ticks((TlViewport){EPOCH + 1190000000, 0, 160e6}, 0, "1.20 s|1.25 s|1.30 s|1.35 s|");
  assert_ticks((TlViewport){EPOCH + 1234567812, 0, 50}, 1234567800, "+20 ns|+40 ns|+60 ns|");
}

static void
test_labels_keep_what_tells_them_apart(void)
{
  static const char *const cases[][2] = {
      {"std::map<K, V>::find(K const&)", "std::map::find"},
      {"net::http::Request::parse", "Request::parse"},
      {"void at::(anonymous namespace)::fill<float>(int)", "fill"},
      {"java.util.HashMap.resize", "resize"},
      {"(garbage collector)", "(garbage collector)"},
      {"two\nlines", "two lines"},
  };
  g_autoptr(TlStyle) style =
      tl_style_new(tl_palette_get(false, false), TL_DEFAULT_FONT_FAMILY, 1, 1);
  const char *long_name = "Größe_of_a_very_long_name_that_ends_in_42";

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(
        tl_font_shorten(style->small, cases[i][0], tl_font_measure(style->small, cases[i][1])), ==,
        cases[i][1]);
  g_assert_true(
      g_pattern_match_simple("Größe*…*in_42", tl_font_shorten(style->small, long_name, 150)));

  for (int width = 0; width < 300; width += 3) {
    const char *label = tl_font_shorten(style->small, long_name, width);
    g_assert_true(g_utf8_validate(label, -1, NULL));
    g_assert_cmpfloat(tl_font_measure(style->small, label), <=, width);
  }
}

/* As WCAG 2 defines it. */
static double
luminance(TlColour colour)
{
  static const double weights[] = {0.0722, 0.7152, 0.2126};
  double sum = 0;

  for (int i = 0; i < 3; i++) {
    double value = (colour >> 8 * i & 0xff) / 255.0;
    sum += weights[i] * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
  }
  return sum;
}

static void
test_labels_are_readable_on_every_hue(void)
{
  for (int dark = 0; dark < 2; dark++) {
    const TlPalette *palette = tl_palette_get(dark, false);

    for (int i = 0; i < TL_N_HUES; i++) {
      double ratio = (luminance(palette->hues[i]) + 0.05) / (luminance(palette->label) + 0.05);
      g_assert_cmpfloat(fmax(ratio, 1 / ratio), >=, 4.5);
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/viewport/zoom-keeps-the-pointer-still",
                  test_zoom_keeps_the_pointer_still_down_to_nanoseconds);
  g_test_add_func("/viewport/panning-stops-at-the-bounds", test_panning_stops_at_the_bounds);
  g_test_add_func("/ruler/ticks-are-round-and-short", test_ticks_are_round_and_short);
  g_test_add_func("/labels/keep-what-tells-them-apart", test_labels_keep_what_tells_them_apart);
  g_test_add_func("/labels/are-readable-on-every-hue", test_labels_are_readable_on_every_hue);
  return g_test_run();
}
