#include "building.h"
#include "traces.h"

#define MAX_SLICES 60

typedef struct {
  gint64 ts;
  gint64 end;
  guint layer;
  guint depth;
} Slice;

static bool
comes_before(const Slice *slices, int a, int b)
{
  if (slices[a].ts != slices[b].ts)
    return slices[a].ts < slices[b].ts;
  return slices[a].end != slices[b].end ? slices[a].end > slices[b].end : a < b;
}

/* Puts a slice on the first layer where it crosses no earlier one, under those that contain it. */
static void
place_naively(Slice *slices, int count, int index)
{
  Slice *slice = &slices[index];

  for (bool crosses = true; crosses; slice->layer += crosses) {
    crosses = false;
    slice->depth = 0;
    for (int other = 0; other < count; other++) {
      if (comes_before(slices, other, index) && slices[other].layer == slice->layer &&
          slices[other].end > slice->ts) {
        crosses |= slices[other].end < slice->end;
        slice->depth++;
      }
    }
  }
}

static void
nest_naively(Slice *slices, int count)
{
  int order[MAX_SLICES];

  for (int i = 0; i < count; i++) {
    int rank = 0;
    for (int other = 0; other < count; other++)
      rank += comes_before(slices, other, i);
    order[rank] = i;
  }
  for (int rank = 0; rank < count; rank++)
    place_naively(slices, count, order[rank]);
}

static void
test_nesting_agrees_with_a_naive_reference(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);

  for (int round = 0; round < 300; round++) {
    TlBuilder *builder = test_builder_new();
    TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));
    int count = g_rand_int_range(rand, 1, MAX_SLICES);
    Slice slices[MAX_SLICES];

    for (int i = 0; i < count; i++) {
      g_autofree char *name = g_strdup_printf("%d", i);
      gint64 ts = g_rand_int_range(rand, -20, 60);
      slices[i] = (Slice){ts, ts + g_rand_int_range(rand, 0, 2 + round % 50)};
      test_add_slice(builder, track, name, ts, slices[i].end - ts);
    }
    nest_naively(slices, count);

    g_autoptr(TlTrace) trace = test_builder_finish(builder);
    g_assert_cmpuint(trace->kinds[TL_KIND_SLICE].n_rows, ==, count);
    for (int id = 0; id < count; id++) {
      TlItem item = tl_trace_item(trace, TL_KIND_SLICE, id);
      TlItem parent = tl_item_parent(item);
      Slice expected = slices[g_ascii_strtoull(
          tl_trace_string(trace, tl_item_get(item, TL_COLUMN_LABEL)), NULL, 10)];

      g_assert_cmpint(tl_item_end(item), ==, expected.end);
      g_assert_cmpuint(trace->tracks[item.lane->track].layer, ==, expected.layer);
      g_assert_cmpuint(item.lane->depth, ==, expected.depth);
      g_assert_true(!parent.lane ||
                    (tl_item_start(parent) <= expected.ts && tl_item_end(parent) >= expected.end));
    }
  }
}

/* Edge N is at time N. */
static void
test_pairing_agrees_with_a_naive_reference(void)
{
  static const char *const names[] = {"a", "b", "c", "d", NULL};

  for (int round = 0; round < 40; round++) {
    TlBuilder *builder = test_builder_new();
    TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));
    g_autoptr(GString) expected = g_string_new(NULL);
    const char *begun[MAX_SLICES] = {0};
    int durations[MAX_SLICES] = {0};

    for (int ts = 0; ts < MAX_SLICES; ts++) {
      bool begins = ts == 0 || g_test_rand_bit();
      const char *name = names[g_test_rand_int_range(0, G_N_ELEMENTS(names) - begins)];
      int closed = -1;

      test_add_edge(builder, track, begins ? TL_PHASE_BEGIN : TL_PHASE_END, name, ts);
      for (int open = 0; open < ts && !begins; open++) {
        if (durations[open] < 0 && (closed < 0 || begun[open] == name || begun[closed] != name))
          closed = open;
      }
      if (closed >= 0)
        durations[closed] = ts - closed;
      begun[ts] = name;
      durations[ts] = begins ? -1 : 0;
    }
    for (int ts = 0; ts < MAX_SLICES; ts++) {
      if (durations[ts])
        g_string_append_printf(expected, "%s%d|%d", ts ? "\n" : "", ts, durations[ts]);
    }

    g_autoptr(TlTrace) trace = test_builder_finish(builder);
    test_assert_rows(trace, "select ts, dur from slice order by ts", expected->str);
  }
}

static void
test_an_end_closes_its_namesake_or_else_the_innermost(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));

  test_add_edge(builder, track, TL_PHASE_END, "stray", 0);
  test_add_edge(builder, track, TL_PHASE_END, NULL, 70);
  test_add_edge(builder, track, TL_PHASE_BEGIN, "a", 10);
  test_add_edge(builder, track, TL_PHASE_BEGIN, "a", 20);
  test_add_edge(builder, track, TL_PHASE_BEGIN, "b", 30);
  test_add_edge(builder, track, TL_PHASE_BEGIN, "c", 35);
  test_add_edge(builder, track, TL_PHASE_END, "a", 50);
  test_add_edge(builder, track, TL_PHASE_END, "other", 60);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace, "select name, ts, dur from slice order by ts",
                   "a|10|-1\na|20|30\nb|30|40\nc|35|25");
  test_assert_rows(trace, "select kind, count from problem", "unmatched_end|1");
}

static void
test_a_slice_with_no_end_lasts_as_long_as_its_parent(void)
{
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));

  test_add_slice(builder, track, "parent", 0, 50);
  test_add_slice(builder, track, "open", 10, TL_OPEN);
  test_add_slice(builder, track, "inside", 20, 5);
  test_add_slice(builder, track, "after", 60, 5);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace, "select name, dur, depth from slice order by ts",
                   "parent|50|0\nopen|-1|1\ninside|5|2\nafter|5|0");
  g_assert_cmpint(tl_item_end(tl_trace_item(trace, TL_KIND_SLICE, 2)), ==, 50);
}

static void
add_async(TlBuilder *builder, const char *key, const char *name, gint64 ts, gint64 end)
{
  TlSliceEvent edges[] = {{TL_PHASE_BEGIN, ts, .name = tl_builder_text(builder, name)},
                          {TL_PHASE_END, end}};

  for (int i = 0; i < 2; i++)
    tl_builder_add_async_slice(builder, tl_builder_process(builder, 1), 0,
                               tl_builder_key(builder, key, strlen(key)), &edges[i]);
}

static void
test_async_trees_share_as_few_tracks_as_they_need(void)
{
  TlBuilder *builder = test_builder_new();

  add_async(builder, "1", "get", 0, 40);
  add_async(builder, "1", "read", 10, 20);
  add_async(builder, "2", "get", 15, 30);
  add_async(builder, "3", "get", 30, 50);
  add_async(builder, "4", "get", 45, 50);
  add_async(builder, "5", "put", 0, 5);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace,
                   "select t.name, group_concat(s.ts || '@' || depth) from (select * from slice "
                   "order by ts) s join track t on t.id = track_id group by t.id",
                   "get|0@0,10@1,45@0\nget|15@0,30@0\nput|0@0");
}

static void
test_keyed_slices_end_on_any_thread(void)
{
  TlBuilder *builder = test_builder_new();
  TlKey key = tl_builder_key(builder, "k", 1);

  for (int tid = 1; tid <= 2; tid++)
    tl_builder_add_keyed_slice(builder,
                               tl_builder_thread_track(builder, test_thread(builder, 1, tid)), key,
                               &(TlSliceEvent){tid == 1 ? TL_PHASE_BEGIN : TL_PHASE_END, tid * 10});

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_rows(trace,
                   "select tid, ts, dur from slice join thread_track t on t.id = track_id join "
                   "thread using (utid)",
                   "1|10|10");
}

static void
test_flows_bind_to_the_slices_that_they_ask_for(void)
{
  static const struct {
    TlBinding binding;
    gint64 ts;
    const char *name;
    const char *expected;
  } cases[] = {
      {TL_BIND_ENCLOSING, 20, NULL, "inner"},
      {TL_BIND_ENCLOSING, 25, NULL, "outer"},
      {TL_BIND_ENCLOSING, 35, NULL, "inner"},
      {TL_BIND_NEXT, 11, NULL, "later"},
      {TL_BIND_STARTING, 10, "outer", "outer"},
      {TL_BIND_ENDING, 30, NULL, "outer"},
      {TL_BIND_NEXT, 41, NULL, ""},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    TlBuilder *builder = test_builder_new();
    TlTrackId source = tl_builder_thread_track(builder, test_thread(builder, 1, 1));
    TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 2));
    TlKey key = tl_builder_key(builder, "k", 1);

    test_add_slice(builder, source, "source", 0, 1);
    test_add_slice(builder, track, "inner", 10, 10);
    test_add_slice(builder, track, "outer", 10, 20);
    test_add_slice(builder, track, "later", 40, 5);
    tl_builder_add_flow(builder, track,
                        &(TlFlowEvent){cases[i].ts, cases[i].binding,
                                       tl_builder_text(builder, cases[i].name), TL_FLOW_ARRIVES,
                                       key});
    tl_builder_add_flow(builder, source, &(TlFlowEvent){.role = TL_FLOW_LEAVES, .key = key});

    g_autoptr(TlTrace) trace = test_builder_finish(builder);
    test_assert_rows(trace, "select name from flow join slice on slice.id = slice_in",
                     cases[i].expected);
    g_assert_cmpuint(trace->n_problems, ==, !*cases[i].expected);
  }
}

static void
test_async_slices_that_all_overlap_get_a_layer_each(void)
{
  const gint64 count = 70000;
  TlBuilder *builder = test_builder_new();

  for (gint64 i = 0; i < count; i++) {
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, i);

    add_async(builder, key, "get", i, count + i);
    add_async(builder, key, "read", i + 1, i + 1);
  }

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_assert_cmpuint(trace->track_limit, ==, count + 1);
  for (guint32 layer = 0; layer < count; layer++) {
    const TlTrack *track = &trace->tracks[layer + 1];

    g_assert_true(track->layer == layer && track->n_lanes == 2);
    g_assert_cmpint(tl_item_end((TlItem){&track->lanes[0]}), ==, count + layer);
    g_assert_cmpint(tl_item_start((TlItem){&track->lanes[1]}), ==, layer + 1);
  }
}

static void
test_flows_reach_slices_on_any_layer(void)
{
  const gint64 count = 5000;
  TlBuilder *builder = test_builder_new();
  TlTrackId track = tl_builder_thread_track(builder, test_thread(builder, 1, 1));
  TlFlowEvent flow = {.binding = TL_BIND_STARTING,
                      .role = TL_FLOW_ARRIVES | TL_FLOW_LEAVES | TL_FLOW_MAY_START,
                      .key = tl_builder_key(builder, "k", 1)};

  for (gint64 i = 0; i < count; i++) {
    flow.ts = 2 * i;
    test_add_slice(builder, track, "long", flow.ts, 10 * count);
    tl_builder_add_flow(builder, track, &flow);
    test_add_slice(builder, track, "short", flow.ts + 1, 10 * count - 1);
  }

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_assert_cmpuint(trace->tracks[trace->track_limit - 1].layer, ==, count - 1);
  test_assert_rows(trace, "select name, depth, count(distinct track_id) from slice group by 1, 2",
                   "long|0|5000\nshort|1|5000");
  test_assert_rows(
      trace,
      "select b.ts - a.ts, b.name, count(*) from flow join slice a on a.id = slice_out "
      "join slice b on b.id = slice_in group by 1, 2",
      "2|long|4999");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/slices/nesting-agrees-with-a-naive-reference",
                  test_nesting_agrees_with_a_naive_reference);
  g_test_add_func("/slices/pairing-agrees-with-a-naive-reference",
                  test_pairing_agrees_with_a_naive_reference);
  g_test_add_func("/slices/an-end-closes-its-namesake",
                  test_an_end_closes_its_namesake_or_else_the_innermost);
  g_test_add_func("/slices/no-end-lasts-as-long-as-the-parent",
                  test_a_slice_with_no_end_lasts_as_long_as_its_parent);
  g_test_add_func("/slices/async-trees-share-tracks",
                  test_async_trees_share_as_few_tracks_as_they_need);
  g_test_add_func("/slices/keyed-slices-end-on-any-thread", test_keyed_slices_end_on_any_thread);
  g_test_add_func("/slices/flows-bind", test_flows_bind_to_the_slices_that_they_ask_for);
  g_test_add_func("/slices/many-async-layers", test_async_slices_that_all_overlap_get_a_layer_each);
  g_test_add_func("/slices/flows-on-any-layer", test_flows_reach_slices_on_any_layer);
  return g_test_run();
}
