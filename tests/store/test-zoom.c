/* Holds the zoom index to a scan of the rows. */
#include "building.h"
#include "store/zoom.h"

#include <math.h>

/* Rows of very different lengths, in bursts. No two start together. */
static TlTrace *
make_trace(GRand *rand, TlKind kind, guint n_rows)
{
  TlBuilder *builder = test_builder_new();
  TlUtid utid = test_thread(builder, 1, 1);
  TlTrackId track = tl_builder_track(builder, kind == TL_KIND_COUNTER ? kind : TL_KIND_SLICE,
                                     TL_OWNER_THREAD(utid), 0);
  gint64 ts = 1700000000000000000;

  for (guint row = 0; row < n_rows; row++) {
    gint64 dur = g_rand_int_range(rand, 0, g_rand_int_range(rand, 0, 200) ? 20 : 50000);
    bool busy = g_rand_boolean(rand);

    if (kind == TL_KIND_SLICE)
      test_add_slice(builder, track, busy ? "a" : "b", ts, dur);
    else if (kind == TL_KIND_SCHED)
      tl_builder_add_sched(builder, 0, ts, dur, busy ? utid : tl_builder_idle_thread(builder), 0,
                           0);
    else if (kind == TL_KIND_STATE)
      tl_builder_add_state(builder, utid, ts, dur, tl_builder_text(builder, busy ? "Running" : "S"),
                           0, 0);
    else
      tl_builder_add_counter(builder, track, ts, g_rand_double_range(rand, -1e9, 1e9));
    ts += dur + g_rand_int_range(rand, 1, g_rand_int_range(rand, 0, 100) ? 5 : 90000);
  }
  return test_builder_finish(builder);
}

static bool
is_busy(const TlTrace *trace, TlItem item)
{
  gint64 label = tl_item_get(item, TL_COLUMN_LABEL);

  if (item.lane->kind == TL_KIND_STATE)
    return g_str_equal(tl_trace_string(trace, label), "Running");
  return item.lane->kind != TL_KIND_SCHED || label != TL_IDLE_UTID;
}

static void
check_values(const TlLane *lane, const TlSummary *summary, guint32 first, guint32 end)
{
  double least = INFINITY;
  double greatest = -INFINITY;

  for (guint32 row = first; row < end; row++) {
    least = fmin(least, tl_cell_to_real(tl_lane_get(lane, TL_COLUMN_LABEL, row)));
    greatest = fmax(greatest, tl_cell_to_real(tl_lane_get(lane, TL_COLUMN_LABEL, row)));
  }
  g_assert_cmpfloat(summary->least, ==, least);
  g_assert_cmpfloat(summary->greatest, ==, greatest);
}

static void
check_representative(const TlTrace *trace, const TlLane *lane, const TlSummary *summary,
                     guint32 first, guint32 end)
{
  gint64 longest[2] = {-1, -1};
  gint64 busy = 0;

  for (TlItem item = {lane, first}; item.row < end; item.row++) {
    gint64 dur = tl_item_get(item, TL_COLUMN_DUR);
    longest[is_busy(trace, item)] = MAX(longest[is_busy(trace, item)], dur);
    busy += is_busy(trace, item) ? dur : 0;
  }

  TlItem chosen = {lane, summary->row};
  bool any_busy = longest[true] >= 0;
  g_assert_true(chosen.row >= first && chosen.row < end);
  g_assert_cmpint(is_busy(trace, chosen), ==, any_busy);
  g_assert_cmpint(summary->rank >= 0, ==, any_busy);
  g_assert_cmpint(tl_item_get(chosen, TL_COLUMN_DUR), ==, longest[any_busy]);
  g_assert_cmpint(tl_item_get(chosen, TL_COLUMN_LABEL), ==, summary->label);
  g_assert_cmpfloat_with_epsilon(summary->busy, (double)busy, 0.5 + (double)busy * 1e-4);
}

static void
check_view(const TlTrace *trace, const TlLane *lane, gint64 from, gint64 to, int n_pixels)
{
  g_auto(TlBuffer) buffer = {0};
  gint64 resolution = (to - from) / n_pixels;
  gsize count = tl_zoom_summarise(lane, from, to, resolution, &buffer);
  TlItem item = {lane, 0};

  for (gsize i = 0; i <= count; i++) {
    const TlSummary *summary = i < count ? &tl_buffer_items(&buffer, TlSummary)[i] : NULL;

    for (; item.row < lane->n_rows && (!summary || tl_item_start(item) < summary->start);
         item.row++)
      g_assert_true(tl_item_end(item) < from || tl_item_start(item) > to);
    if (!summary)
      break;

    guint32 first = item.row;
    g_assert_cmpint(tl_item_start(item), ==, summary->start);
    while (item.row < lane->n_rows && tl_item_start(item) <= summary->end)
      item.row++;
    g_assert_cmpint(tl_item_end((TlItem){lane, item.row - 1}), ==, summary->end);
    bool whole_leaf = first % 16 == 0 && (item.row - first == 16 || item.row == lane->n_rows);
    g_assert_true(item.row - first == 1 ||
                  summary->end - summary->start <=
                      resolution * (whole_leaf ? TL_SUMMARY_MAX_PIXELS : 1));
    if (lane->kind == TL_KIND_COUNTER)
      check_values(lane, summary, first, item.row);
    else
      check_representative(trace, lane, summary, first, item.row);
  }
  /* Any two neighbours together are wider than a pixel. */
  g_assert_cmpuint(count, <=, 2 * n_pixels + 6);
}

static void
test_summaries_agree_with_a_scan(gconstpointer kind_pointer)
{
  static const guint sizes[] = {1, 16, 17, 64, 65, 1024, 1025, 9000};
  TlKind kind = GPOINTER_TO_UINT(kind_pointer);
  g_autoptr(GRand) rand = g_rand_new_with_seed(kind + 1);

  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(TlTrace) trace = make_trace(rand, kind, sizes[i]);
    const TlLane *lane = trace->kinds[kind].lanes;
    double length = (double)(trace->end - trace->start) + 10;

    g_assert_cmpuint(lane->n_rows, ==, sizes[i]);
    g_assert_cmpint(tl_zoom_total(lane).end, ==, trace->end);
    for (int view = 0; view < 60; view++) {
      gint64 span = (gint64)pow(length * 2, view ? g_rand_double(rand) : 1);
      gint64 from = trace->start + (gint64)(g_rand_double(rand) * length) - span / 2;
      check_view(trace, lane, from, from + span, g_rand_int_range(rand, 1, 300));
    }
  }
}

static void
test_no_number_hides_no_spike(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_NONE, 0);

  for (gint64 ts = 0; ts < 100; ts++)
    tl_builder_add_counter(builder, track, ts, ts == 20 ? 9 : ts == 21 ? -9 : ts % 3 ? 1 : NAN);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  TlSummary total = tl_zoom_total(trace->kinds[TL_KIND_COUNTER].lanes);
  g_assert_cmpfloat(total.least, ==, -9);
  g_assert_cmpfloat(total.greatest, ==, 9);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/zoom/slices", GUINT_TO_POINTER(TL_KIND_SLICE),
                       test_summaries_agree_with_a_scan);
  g_test_add_data_func("/zoom/sched", GUINT_TO_POINTER(TL_KIND_SCHED),
                       test_summaries_agree_with_a_scan);
  g_test_add_data_func("/zoom/states", GUINT_TO_POINTER(TL_KIND_STATE),
                       test_summaries_agree_with_a_scan);
  g_test_add_data_func("/zoom/counters", GUINT_TO_POINTER(TL_KIND_COUNTER),
                       test_summaries_agree_with_a_scan);
  g_test_add_func("/zoom/not-a-number", test_no_number_hides_no_spike);
  return g_test_run();
}
