/* Known rows must land on the right pixels, and be found there again. */
#include "building.h"
#include "paint/picture.h"
#include "paint/timeline.h"
#include "shot.h"

#define EPOCH 1700000000000000000

static void
repaint(Shot *shot)
{
  g_auto(TlCanvas) canvas;

  memset(cairo_image_surface_get_data(shot->surface), 0,
         (gsize)cairo_image_surface_get_stride(shot->surface) *
             cairo_image_surface_get_height(shot->surface));
  tl_canvas_init(&canvas, shot->surface, WIDTH, HEIGHT, shot->style->scale);
  tl_paint_timeline(&canvas, &shot->scene);
}

static Shot
take_shot(TlBuilder *builder, gint64 from, double span, int scale)
{
  Shot shot = make_shot(test_builder_finish(builder), (TlViewport){from, 0, span}, scale);

  repaint(&shot);
  return shot;
}

static TlRows
rows_of(const Shot *shot, TlKind kind, guint32 lane)
{
  TlRows rows;

  g_assert_true(tl_scene_lane_rows(&shot->scene, &shot->trace->kinds[kind].lanes[lane], &rows));
  return rows;
}

static bool
is_blank(const Shot *shot, int column, int y)
{
  TlColour colour = pixel(shot, LEFT * shot->style->scale + column, y) & 0xffffff;

  return colour == shot->style->palette->background || colour == shot->style->palette->grid;
}

/* The runs of drawn columns on one row of pixels, as "first-last". */
static void
assert_runs(const Shot *shot, int y, const char *expected)
{
  g_autoptr(GString) runs = g_string_new(NULL);
  int n_columns = (WIDTH - LEFT) * shot->style->scale;

  for (int column = 0; column < n_columns; column++) {
    if (is_blank(shot, column, y))
      continue;
    if (column == 0 || is_blank(shot, column - 1, y))
      g_string_append_printf(runs, "%s%d-", runs->len ? " " : "", column);
    if (column == n_columns - 1 || is_blank(shot, column + 1, y))
      g_string_append_printf(runs, "%d", column);
  }
  g_assert_cmpstr(runs->str, ==, expected);
}

static guint32
colour_of(const Shot *shot, const char *name)
{
  return 0xff000000 | shot->style->palette->hues[tl_hue_of(name)];
}

static TlBuilder *
build_nested_slices(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));

  test_add_slice(builder, track, "outer", EPOCH + 1000, 4000);
  test_add_slice(builder, track, "inner", EPOCH + 2000, 500);
  test_add_slice(builder, track, "last", EPOCH + 9000, 5000);
  return builder;
}

static void
test_slices_land_on_their_pixels(void)
{
  g_auto(Shot) shot = take_shot(build_nested_slices(), EPOCH, 10000, 1);
  int outer = rows_of(&shot, TL_KIND_SLICE, 0).top;
  int inner = rows_of(&shot, TL_KIND_SLICE, 1).top;

  /* The last column of a box is the gap before the next. */
  assert_runs(&shot, outer, "100-498 900-999");
  assert_runs(&shot, inner, "200-248");
  g_assert_cmpint(inner - outer, ==, TL_LANE_HEIGHT);
  g_assert_cmphex(pixel(&shot, LEFT + 100, outer), ==, colour_of(&shot, "outer"));
  g_assert_cmphex(pixel(&shot, LEFT + 200, inner), ==, colour_of(&shot, "inner"));
  g_assert_true(tl_item_equal(tl_scene_item_at(&shot.scene, LEFT + 220, inner + 5),
                              tl_trace_item(shot.trace, TL_KIND_SLICE, 2)));
  g_assert_null(tl_scene_item_at(&shot.scene, LEFT + 300, inner + 5).lane);

  guint n_text_pixels = 0;
  for (int x = LEFT + 100; x < LEFT + 140; x++)
    n_text_pixels += pixel(&shot, x, outer + TL_LANE_HEIGHT / 2) != colour_of(&shot, "outer");
  g_assert_cmpuint(n_text_pixels, >, 5);
}

static void
test_double_scale_has_twice_the_pixels(void)
{
  g_auto(Shot) shot = take_shot(build_nested_slices(), EPOCH, 10000, 2);

  assert_runs(&shot, 2 * rows_of(&shot, TL_KIND_SLICE, 1).top, "400-497");
}

static void
test_nanoseconds_since_1970_are_exact(void)
{
  g_auto(Shot) shot = take_shot(build_nested_slices(), EPOCH + 2493, 10, 1);

  assert_runs(&shot, rows_of(&shot, TL_KIND_SLICE, 0).top, "0-999");
  assert_runs(&shot, rows_of(&shot, TL_KIND_SLICE, 1).top, "0-698");
}

static void
test_nothing_vanishes_when_zoomed_out(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));
  TlTrackId counter =
      tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_NONE, tl_builder_text(builder, "c"));

  test_add_slice(builder, track, "lone", 700500000, 1);
  for (gint64 i = 0; i < 100000; i++) {
    test_add_slice(builder, track, i == 50500 ? "long" : "short", i * 1000, i == 50500 ? 999 : 900);
    tl_builder_add_counter(builder, counter, i * 10000, i == 31234 ? 100 : 1);
  }

  g_auto(Shot) shot = take_shot(builder, 0, 1e9, 1);
  int top = rows_of(&shot, TL_KIND_SLICE, 0).top;
  assert_runs(&shot, top, "0-99 700-700");
  g_assert_cmpint(tl_item_start(tl_scene_item_at(&shot.scene, LEFT + 702, top)), ==, 700500000);

  guint n_long = 0;
  for (int x = LEFT + 49; x <= LEFT + 51; x++)
    n_long += pixel(&shot, x, top) == colour_of(&shot, "long");
  g_assert_cmpuint(n_long, >, 0);

  int half_way = rows_of(&shot, TL_KIND_COUNTER, 0).top + 18;
  g_assert_true(!is_blank(&shot, 311, half_way) || !is_blank(&shot, 312, half_way));
  g_assert_true(is_blank(&shot, 309, half_way) && is_blank(&shot, 314, half_way));
}

static TlBuilder *
build_schedule(void)
{
  static const char *const states[] = {"Running", "S", "R", "D"};
  TlBuilder *builder = test_builder_new();
  TlUtid first = test_thread(builder, 1, 1);

  for (gint64 i = 0; i < 4; i++)
    tl_builder_add_state(builder, first, i * 100, 100, tl_builder_text(builder, states[i]),
                         i ? TL_NO_CPU : 0, 0);
  tl_builder_add_sched(builder, 0, 0, 100, first, 0, 0);
  tl_builder_add_sched(builder, 0, 100, 400, tl_builder_idle_thread(builder), 0, 0);
  tl_builder_add_sched(builder, 0, 500, 100, test_thread(builder, 2, 2), 0, 0);
  return builder;
}

static void
test_cpu_lanes_have_the_colours_of_processes(void)
{
  g_auto(Shot) shot = take_shot(build_schedule(), 0, 1000, 1);
  int top = rows_of(&shot, TL_KIND_SCHED, 0).top;

  assert_runs(&shot, top, "0-98 500-598");
  g_assert_cmphex(pixel(&shot, LEFT + 550, top), ==, colour_of(&shot, "process-2"));
  g_assert_null(tl_scene_item_at(&shot.scene, LEFT + 300, top).lane);

  shot.scene.picked_thread =
      tl_lane_get(shot.trace->kinds[TL_KIND_SCHED].lanes, TL_COLUMN_LABEL, 0);
  repaint(&shot);
  g_assert_cmphex(pixel(&shot, LEFT + 50, top), ==, colour_of(&shot, "process-1"));
  g_assert_cmphex(pixel(&shot, LEFT + 550, top), !=, colour_of(&shot, "process-2"));
}

static void
test_states_differ_in_shape(void)
{
  g_auto(Shot) shot = take_shot(build_schedule(), 0, 1000, 1);
  int top = rows_of(&shot, TL_KIND_STATE, 0).top;

  assert_runs(&shot, top, "0-99 300-399");
  assert_runs(&shot, top + 2, "0-99 200-299");
  assert_runs(&shot, top + 4, "0-399");
}

static void
test_search_dims_what_does_not_match(void)
{
  g_auto(Shot) shot = take_shot(build_nested_slices(), EPOCH, 10000, 1);
  g_autoptr(TlSearch) search = tl_search_run(shot.trace, "last", NULL);
  int top = rows_of(&shot, TL_KIND_SLICE, 0).top;

  shot.scene.search = search;
  repaint(&shot);
  assert_runs(&shot, top, "100-498 900-999");
  g_assert_cmphex(pixel(&shot, LEFT + 950, top), ==, colour_of(&shot, "last"));
  g_assert_cmphex(pixel(&shot, LEFT + 150, top), !=, colour_of(&shot, "outer"));
}

static void
test_every_pixel_is_painted_at_any_scroll(void)
{
  TlBuilder *builder = build_schedule();

  for (gint64 tid = 10; tid < 40; tid++)
    test_add_slice(builder, tl_builder_thread_track(builder, test_thread(builder, tid / 4, tid)),
                   "work", tid, 300);

  g_auto(Shot) shot = take_shot(builder, 0, 1000, 1);
  ((TlBand *)shot.layout->bands->pdata[1])->pinned = true;
  ((TlBand *)shot.layout->headings->pdata[2])->folded = true;
  tl_layout_arrange(shot.layout);
  for (; shot.scene.scroll < shot.layout->scrolling_height; shot.scene.scroll += 11) {
    repaint(&shot);
    for (int y = 0; y < HEIGHT; y++)
      g_assert_cmphex(pixel(&shot, 1, y) & pixel(&shot, LEFT, y) & pixel(&shot, WIDTH - 1, y), >=,
                      0xff000000);
  }
}

static void
test_pictures_are_files_of_their_format(void)
{
  static const char *const starts[] = {
      [TL_PICTURE_PNG] = "\x89PNG", [TL_PICTURE_SVG] = "<?xm", [TL_PICTURE_PDF] = "%PDF"};
  g_autoptr(TlTrace) trace = test_builder_finish(build_nested_slices());
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);

  for (TlPictureFormat format = 0; format < G_N_ELEMENTS(starts); format++) {
    g_autoptr(GBytes) bytes =
        tl_picture_render(&(TlPicture){format, TL_PICTURE_TIMELINE, 400, 200}, scope, NULL);
    g_assert_cmpmem(g_bytes_get_data(bytes, NULL), 4, starts[format], 4);
    /* A vector picture must not have fallen back to an image. */
    g_assert_null(memmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "<image", 6));
    g_assert_null(memmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "/Image", 6));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pictures/slices-land-on-their-pixels", test_slices_land_on_their_pixels);
  g_test_add_func("/pictures/double-scale", test_double_scale_has_twice_the_pixels);
  g_test_add_func("/pictures/nanoseconds-since-1970-are-exact",
                  test_nanoseconds_since_1970_are_exact);
  g_test_add_func("/pictures/nothing-vanishes-when-zoomed-out",
                  test_nothing_vanishes_when_zoomed_out);
  g_test_add_func("/pictures/cpu-lanes", test_cpu_lanes_have_the_colours_of_processes);
  g_test_add_func("/pictures/states-differ-in-shape", test_states_differ_in_shape);
  g_test_add_func("/pictures/search-dims", test_search_dims_what_does_not_match);
  g_test_add_func("/pictures/every-pixel-is-painted", test_every_pixel_is_painted_at_any_scroll);
  g_test_add_func("/pictures/formats", test_pictures_are_files_of_their_format);
  return g_test_run();
}
