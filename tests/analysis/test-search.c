#include "analysis/search.h"
#include "made-up.h"
#include "traces.h"

static bool
is_named(const TlTrace *trace, TlStringId name, const char *text)
{
  return g_strcmp0(tl_trace_string(trace, name), text) == 0;
}

static bool
naive_matches(const TlTrace *trace, TlItem item, const char *name)
{
  if (item.lane->kind == TL_KIND_SLICE || item.lane->kind == TL_KIND_CALL)
    return is_named(trace, tl_item_get(item, TL_COLUMN_LABEL), name);
  if (item.lane->kind != TL_KIND_SAMPLE || tl_item_get(item, TL_COLUMN_DUR) > 0)
    return false;
  for (TlStackId id = tl_item_get(item, TL_CALL_STACK); id; id = trace->stacks[id].parent) {
    if (is_named(trace, trace->frames[trace->stacks[id].frame].name, name))
      return true;
  }
  return false;
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
  return (int)(tl_item_start(*(const TlItem *)a) - tl_item_start(*(const TlItem *)b));
}

/* The sort is stable, so ties stay in the order of their lanes. */
static GArray *
list_items(const TlTrace *trace)
{
  GArray *items = g_array_new(FALSE, FALSE, sizeof(TlItem));

  for (const TlTrack *track = trace->tracks; track < trace->tracks + trace->track_limit; track++) {
    for (guint32 depth = 0; depth < track->n_lanes; depth++) {
      for (TlItem item = {&track->lanes[depth]}; item.row < item.lane->n_rows; item.row++)
        g_array_append_val(items, item);
    }
  }
  g_array_sort(items, compare_starts);
  return items;
}

static void
check_order(const TlTrace *trace, const TlSearch *search, const char *name)
{
  g_autoptr(GArray) items = list_items(trace);
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TlItem));
  bool buckets[TL_SEARCH_BUCKETS] = {0};

  for (guint i = 0; i < items->len; i++) {
    TlItem item = g_array_index(items, TlItem, i);
    gint64 bucket =
        (tl_item_start(item) - trace->start) * TL_SEARCH_BUCKETS / (trace->end - trace->start);

    if (naive_matches(trace, item, name)) {
      g_array_append_val(found, item);
      buckets[MIN(bucket, TL_SEARCH_BUCKETS - 1)] = true;
    }
  }
  g_assert_cmpuint(tl_search_count(search), ==, found->len);
  g_assert_cmpmem(tl_search_buckets(search), sizeof buckets, buckets, sizeof buckets);

  for (guint i = 0, n_before = 0; i < items->len; i++) {
    TlItem item = g_array_index(items, TlItem, i);
    bool matches = naive_matches(trace, item, name);
    TlItem next = g_array_index(found, TlItem, (n_before + matches) % found->len);
    TlItem previous = g_array_index(found, TlItem, (n_before + found->len - 1) % found->len);

    n_before += matches;
    g_assert_cmpuint(tl_search_position(search, item), ==, matches ? n_before : 0);
    g_assert_true(tl_item_equal(tl_search_step(search, item, 0, true), next));
    g_assert_true(tl_item_equal(tl_search_step(search, item, 0, false), previous));
    g_assert_true(!matches || tl_search_lane(search, item.lane));
  }
}

static void
test_order(void)
{
  for (guint round = 0; round < 5; round++) {
    g_autoptr(TlTrace) trace = made_up_trace();
    g_autoptr(TlSearch) search = tl_search_run(trace, "B", NULL);
    g_autoptr(TlTrace) other = made_up_trace();

    check_order(trace, search, "b");
    g_assert_cmpint(tl_item_start(tl_search_step(search, (TlItem){0}, 500, true)), >=, 500);
    g_assert_cmpint(tl_item_start(tl_search_step(search, (TlItem){0}, 500, false)), <, 500);
    g_assert_null(tl_search_lane(search, other->kinds[TL_KIND_SLICE].lanes));
  }
}

static TlArgsId
write_args(TlBuilder *builder)
{
  TlArgsWriter *writer = tl_builder_args_writer(builder);

  tl_args_add_string(writer, "path", 4, "/etc/Motd", 9);
  tl_args_add_integer(writer, "size", 4, TL_ARG_INT, -40961);
  tl_args_add_integer(writer, "at", 2, TL_ARG_HEX, 0xbeef);
  tl_args_add_integer(writer, "ok", 2, TL_ARG_BOOL, 1);
  tl_args_add_real(writer, "ratio", 5, 0.25);
  return tl_args_end(writer);
}

static TlTrace *
build_varied_trace(void)
{
  TlBuilder *builder = test_builder_new();
  TlUtid utid = tl_builder_thread(builder, 812);
  TlArgsId args = write_args(builder);

  tl_builder_name_thread(builder, utid, tl_builder_text(builder, "worker"), TL_NAME_DECLARED);
  tl_builder_add_sched(builder, 0, 0, 10, utid, 0, 0);
  tl_builder_add_slice(builder, tl_builder_thread_track(builder, utid),
                       &(TlSliceEvent){.dur = 5,
                                       .name = tl_builder_text(builder, "Größe ÉTÉ"),
                                       .category = tl_builder_text(builder, "disk"),
                                       .args = args,
                                       .stack = test_stack(builder, "outer;inner")});
  tl_builder_add_marked_event(builder, 7, tl_builder_text(builder, "app:tick"), 0, utid, args);
  return test_builder_finish(builder);
}

static void
test_what_matches(void)
{
  static const struct {
    const char *text;
    guint count;
  } cases[] = {
      {"été", 1},  {"GRÖSSE", 1}, {"DISK", 1},   {"outer", 1}, {"Worker", 1}, {"812", 1},
      {"tick", 1}, {"motd", 2},   {"ratio", 2},  {"-409", 2},  {"0961", 2},   {"0xBE", 2},
      {"true", 2}, {"0.25", 2},   {"absent", 0}, {"false", 0}, {"48879", 0},  {"", 0},
  };
  g_autoptr(TlTrace) trace = build_varied_trace();

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TlSearch) search = tl_search_run(trace, cases[i].text, NULL);

    g_test_message("%s", cases[i].text);
    g_assert_cmpuint(tl_search_count(search), ==, cases[i].count);
    g_assert_cmpint(tl_search_step(search, (TlItem){0}, 3, true).lane != NULL, ==,
                    cases[i].count > 0);
  }
}

static void
test_cancelled(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  g_assert_null(tl_search_run(trace, "a", cancellable));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/search/order", test_order);
  g_test_add_func("/search/what-matches", test_what_matches);
  g_test_add_func("/search/cancelled", test_cancelled);
  return g_test_run();
}
