/* Busy time is summed in advance into buckets of a few rows each. A view whose columns are wider
 * than a bucket reads the sums; a closer one has few enough rows in it to read the lanes. */
#include "paint/activity.h"

#include "store/zoom.h"

#include <math.h>

#define ROWS_PER_BUCKET 16
#define MAX_BUCKETS (1 << 22)
/* More lanes than this take too long to read for each frame, however few rows are in view. Their
 * closer views are drawn from the sums too, of which there are then at least so many. */
#define MAX_LANES_READ 8192
#define BUCKETS_FOR_MANY_LANES (1 << 17)
/* The peak, which is drawn at full height, is that of a view this wide of the whole trace. */
#define PEAK_COLUMNS 512
/* What a row adds even if it has no length. */
#define PRESENCE 1e-4F

struct TlActivity {
  GPtrArray *lanes;
  TlViewport whole;
  int n_buckets;
  /* The sum of the buckets before each, and of them all. */
  double *sums;
  float peak;
};

/* Sets each level to the average number of lanes that are busy. */
static void
measure_lanes(const GPtrArray *lanes, TlViewport view, float *levels, int n_columns)
{
  /* Columns that a row covers whole are counted by where they start and stop. */
  gsize steps_size = (n_columns + 1) * sizeof(int);
  int *steps = tl_memory_alloc(steps_size);
  g_auto(TlBuffer) buffer = {0};
  gint64 from = tl_viewport_time(view, 0) - 1;
  gint64 to = tl_viewport_time(view, 1) + 1;
  double column_time = view.span / n_columns;

  memset(levels, 0, n_columns * sizeof *levels);
  for (guint i = 0; i < lanes->len; i++) {
    gsize count = tl_zoom_summarise(lanes->pdata[i], from, to, (gint64)column_time, &buffer);
    const TlSummary *summaries = tl_buffer_items(&buffer, TlSummary);

    for (const TlSummary *summary = summaries; summary < summaries + count; summary++) {
      double left = MAX(tl_viewport_position(view, summary->start) * n_columns, 0);
      double right = MIN(tl_viewport_position(view, summary->end), 1) * n_columns;
      if (summary->rank < 0 || left >= n_columns || right < 0)
        continue;

      int first = (int)left;
      int last = MIN((int)right, n_columns - 1);
      float density =
          summary->busy > 0 ? summary->busy / (float)(summary->end - summary->start) : 0;
      levels[first] += PRESENCE + density * (float)(MIN(right, first + 1) - left);
      if (last > first) {
        levels[last] += density * (float)(right - last);
        steps[first + 1]++;
        steps[last]--;
      }
    }
  }
  for (int column = 0, covering = 0; column < n_columns; column++) {
    covering += steps[column];
    levels[column] += (float)covering;
  }
  tl_memory_free(steps, steps_size);
}

static double
sum_before(const TlActivity *activity, double bucket)
{
  bucket = CLAMP(bucket, 0, activity->n_buckets);

  int index = MIN((int)bucket, activity->n_buckets - 1);
  return activity->sums[index] +
         (activity->sums[index + 1] - activity->sums[index]) * (bucket - index);
}

static void
measure(const TlActivity *activity, TlViewport view, float *levels, int n_columns)
{
  double buckets_per_column = view.span / activity->whole.span * activity->n_buckets / n_columns;

  if (buckets_per_column < 1 && activity->lanes->len <= MAX_LANES_READ) {
    measure_lanes(activity->lanes, view, levels, n_columns);
    return;
  }

  double first = tl_viewport_position(activity->whole, view.start) * activity->n_buckets;
  double before = sum_before(activity, first);
  for (int column = 0; column < n_columns; column++) {
    double after = sum_before(activity, first + (column + 1) * buckets_per_column);
    levels[column] = (float)((after - before) / buckets_per_column);
    before = after;
  }
}

static gsize
sums_size(int n_buckets)
{
  return (n_buckets + 1) * sizeof(double);
}

TlActivity *
tl_activity_new(GPtrArray *lanes, TlViewport whole)
{
  TlActivity *activity = g_new(TlActivity, 1);
  guint64 n_rows = 0;

  for (guint i = 0; i < lanes->len; i++)
    n_rows += ((const TlLane *)lanes->pdata[i])->n_rows;

  guint least = lanes->len > MAX_LANES_READ ? BUCKETS_FOR_MANY_LANES : 1;
  int n_buckets = CLAMP(n_rows / ROWS_PER_BUCKET, least, MAX_BUCKETS);
  g_auto(TlBuffer) buffer = {0};
  float *levels = tl_buffer_extend(&buffer, MAX(n_buckets, PEAK_COLUMNS) * sizeof *levels);
  *activity = (TlActivity){lanes, whole, n_buckets, tl_memory_alloc(sums_size(n_buckets)), 1};
  measure_lanes(lanes, whole, levels, n_buckets);
  for (int i = 0; i < n_buckets; i++)
    activity->sums[i + 1] = activity->sums[i] + levels[i];

  measure(activity, whole, levels, PEAK_COLUMNS);
  activity->peak = PRESENCE;
  for (int i = 0; i < PEAK_COLUMNS; i++)
    activity->peak = MAX(activity->peak, levels[i]);
  return activity;
}

void
tl_activity_free(TlActivity *activity)
{
  g_ptr_array_unref(activity->lanes);
  tl_memory_free(activity->sums, sums_size(activity->n_buckets));
  g_free(activity);
}

void
tl_activity_measure(const TlActivity *activity, TlViewport view, float *levels, int n_columns)
{
  measure(activity, view, levels, n_columns);
  for (int column = 0; column < n_columns; column++)
    levels[column] = MIN(levels[column] / activity->peak, 1);
}
