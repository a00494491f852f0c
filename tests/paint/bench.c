/* Prints the CPU time of painting a trace at 1920x1080, in milliseconds. The frames are at random
 * places, on every scale from the whole trace down to a microsecond, so none finds a warm cache. */
#include "load/load.h"
#include "paint/timeline.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define WIDTH 1920
#define HEIGHT 1080
#define N_FRAMES 400

static double
cpu_milliseconds(void)
{
  struct timespec now;

  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double
time_frame(cairo_surface_t *surface, const TlScene *scene)
{
  double start = cpu_milliseconds();
  TlCanvas canvas;

  tl_canvas_init(&canvas, surface, WIDTH, TL_OVERVIEW_HEIGHT, 1);
  tl_paint_overview(&canvas, scene);
  tl_canvas_clear(&canvas);
  tl_canvas_init(&canvas, surface, WIDTH, HEIGHT, 1);
  tl_paint_timeline(&canvas, scene);
  tl_canvas_clear(&canvas);
  return cpu_milliseconds() - start;
}

/* Around a random row, since a random moment is often in a gap. It is scrolled into view. */
static void
aim_at_random(TlScene *scene, GRand *rand)
{
  const TlLayout *layout = scene->layout;
  const TlBand *band = layout->bands->pdata[g_rand_int_range(rand, 0, (gint32)layout->bands->len)];
  const TlLane *lane = tl_band_strip(band->members ? band->members->pdata[0] : band, 0)->lane;
  gint64 ts = tl_lane_get(lane, TL_COLUMN_TS, g_rand_int(rand) % lane->n_rows);
  double span = 1000 * pow(2 * layout->whole.span / 1000, g_rand_double(rand));

  scene->view = tl_viewport_clamp(tl_viewport_pan((TlViewport){ts, 0, span}, -0.5), layout->whole);
  scene->scroll =
      g_rand_boolean(rand) ? 0 : MAX(MIN(band->y, layout->scrolling_height - HEIGHT), 0);
}

static int
compare_times(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int
main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TlTrace) trace =
      argc == 2 ? tl_load(&(TlLoadInput){argv[1]}, 1, NULL, NULL, &error) : NULL;
  if (!trace) {
    g_printerr("%s\n", error ? error->message : "usage: bench-frames TRACE");
    return EXIT_FAILURE;
  }

  g_autoptr(TlLayout) layout = tl_layout_new(trace);
  if (layout->bands->len == 0)
    return EXIT_SUCCESS;

  g_autoptr(TlStyle) style =
      tl_style_new(tl_palette_get(false, false), TL_DEFAULT_FONT_FAMILY, 1, 1);
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  TlScene scene = {layout, style, WIDTH, HEIGHT, layout->whole};
  double times[N_FRAMES];

  /* The first frame also faults in the image and renders the glyphs. */
  time_frame(surface, &scene);
  for (int frame = 0; frame < N_FRAMES; frame++) {
    times[frame] = time_frame(surface, &scene);
    aim_at_random(&scene, rand);
  }
  cairo_surface_destroy(surface);

  qsort(times, N_FRAMES, sizeof *times, compare_times);
  printf("median frame\t%.2f\n", times[N_FRAMES / 2]);
  printf("99th percentile frame\t%.2f\n", times[N_FRAMES * 99 / 100]);
  printf("slowest frame\t%.2f\n", times[N_FRAMES - 1]);
  return EXIT_SUCCESS;
}
