#include "analysis/call-matches.h"
#include "analysis/call-tree.h"
#include "analysis/function-statistics.h"
#include "made-up.h"
#include "traces.h"

#define MAX_DEPTH 16

/* A sample, or a slice's self time, with its functions from the outermost. */
typedef struct {
  TlFunction functions[MAX_DEPTH];
  int count;
  double weight;
} Path;

static void
prepend(Path *path, TlFunction function)
{
  g_assert_cmpint(path->count, <, MAX_DEPTH);
  memmove(path->functions + 1, path->functions, path->count++ * sizeof function);
  path->functions[0] = function;
}

static void
list_slice_paths(const TlScope *scope, GArray *paths)
{
  for (guint32 id = 0; id < scope->trace->kinds[TL_KIND_SLICE].n_rows; id++) {
    TlItem slice = tl_trace_item(scope->trace, TL_KIND_SLICE, id);
    if (naive_slice_time(scope, slice) < 0)
      continue;

    Path path = {.weight = (double)naive_self_time(scope, slice)};
    for (; slice.lane; slice = tl_item_parent(slice))
      prepend(&path, tl_item_get(slice, TL_COLUMN_LABEL));
    g_array_append_val(paths, path);
  }
}

static void
list_sample_paths(const TlScope *scope, TlStringId unit, GArray *paths)
{
  const TlTrace *trace = scope->trace;

  for (guint32 row = 0; row < trace->samples.n_rows; row++) {
    TlStackId stack = tl_table_get(&trace->samples, TL_SAMPLE_STACK, row);
    Path path = {.weight = tl_cell_to_real(tl_table_get(&trace->samples, TL_SAMPLE_WEIGHT, row))};

    if (!naive_has_sample(scope, row) || tl_table_get(&trace->samples, TL_SAMPLE_UNIT, row) != unit)
      continue;
    do {
      prepend(&path, trace->functions[trace->stacks[stack].frame]);
      stack = trace->stacks[stack].parent;
    } while (stack);
    g_array_append_val(paths, path);
  }
}

static GArray *
list_paths(const TlCalls *calls)
{
  GArray *paths = g_array_new(FALSE, FALSE, sizeof(Path));

  if (calls->source.samples)
    list_sample_paths(calls->scope, calls->source.unit, paths);
  else
    list_slice_paths(calls->scope, paths);
  return paths;
}

static int
find_function(const Path *path, TlFunction function)
{
  for (int i = 0; i < path->count; i++) {
    if (path->functions[i] == function)
      return i;
  }
  return -1;
}

/* The functions that @view shows of @path, from below its root. */
static Path
as_seen(const Path *path, const TlCallView *view)
{
  int step = view->bottom_up ? -1 : 1;
  int at = view->bottom_up ? path->count - 1 : 0;
  Path seen = {.weight = path->weight};

  if (view->of_function) {
    if (find_function(path, view->function) < 0)
      return (Path){0};
    at = find_function(path, view->function) + step;
  }
  for (; at >= 0 && at < path->count; at += step)
    seen.functions[seen.count++] = path->functions[at];
  return seen;
}

static void
check_weights(const TlCallTree *tree, guint32 index, const GArray *seen_paths)
{
  g_autoptr(GArray) way = tl_call_tree_path(tree, index);
  double total = 0;
  double self = 0;

  for (guint i = 0; i < seen_paths->len; i++) {
    const Path *seen = &g_array_index(seen_paths, Path, i);

    if (seen->count < (int)way->len ||
        (way->len > 0 && memcmp(seen->functions, way->data, way->len * sizeof(TlFunction)) != 0))
      continue;
    total += seen->weight;
    self += seen->count == (int)way->len ? seen->weight : 0;
  }
  g_assert_cmpfloat(tree->nodes[index].total, ==, total);
  g_assert_cmpfloat(tree->nodes[index].self, ==, self);
  g_assert_cmpuint(tl_call_tree_find(tree, way), ==, index);
}

static void
check_children(const TlCallTree *tree, guint32 index)
{
  const TlCallNode *node = &tree->nodes[index];
  const TlCallNode *children = &tree->nodes[node->first_child];
  double start = node->start;

  g_assert_true(index >= tree->levels[node->depth] && index < tree->levels[node->depth + 1]);
  for (guint32 i = 0; i < node->n_children; i++) {
    g_assert_cmpuint(children[i].parent, ==, index);
    g_assert_cmpfloat(children[i].start, ==, start);
    g_assert_true(i == 0 || children[i].total <= children[i - 1].total);
    start += children[i].width;
  }
  if (index >= tree->zoomed && node->total >= tree->nodes[tree->zoomed].total * TL_CALL_TREE_DETAIL)
    g_assert_cmpfloat(start + node->self, ==, node->start + node->total);
}

static void
check_item(const TlCallTree *tree, guint32 index)
{
  const TlCallNode *node = &tree->nodes[index];
  const TlTrace *trace = tree->calls->scope->trace;
  TlItem item = tl_call_tree_item(tree, index);

  g_assert_cmpint(item.lane != NULL, ==, tl_call_tree_has_function(tree, index) && node->call);
  if (!item.lane || item.lane->kind == TL_KIND_SAMPLE)
    return;
  if (item.lane->kind == TL_KIND_SLICE)
    g_assert_cmpuint(tl_item_get(item, TL_COLUMN_LABEL), ==, node->function);
  else
    g_assert_cmpuint(trace->functions[trace->stacks[tl_item_get(item, TL_CALL_STACK)].frame], ==,
                     node->function);
}

static TlCallTree *
checked_tree(TlCalls *calls, const GArray *paths, const TlCallView *view)
{
  TlCallTree *tree = tl_call_tree_new(calls, view, NULL);
  g_autoptr(GArray) seen_paths = g_array_new(FALSE, FALSE, sizeof(Path));

  for (guint i = 0; i < paths->len; i++) {
    Path seen = as_seen(&g_array_index(paths, Path, i), view);
    g_array_append_val(seen_paths, seen);
  }
  for (guint32 index = 0; index < tree->n_nodes; index++) {
    check_weights(tree, index, seen_paths);
    check_children(tree, index);
    check_item(tree, index);
  }
  return tree;
}

static TlCalls *
random_calls(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlScope) scope = made_up_scope(trace);
  g_autoptr(GArray) offers = tl_call_offers(scope);

  g_assert_cmpuint(offers->len, ==, 3);
  return tl_calls_new(scope, g_array_index(offers, TlCallOffer, g_test_rand_int_range(0, 3)).source,
                      NULL);
}

static void
test_trees(void)
{
  for (guint round = 0; round < 2 * MADE_UP_ROUNDS; round++) {
    g_autoptr(TlCalls) calls = random_calls();
    g_autoptr(GArray) paths = list_paths(calls);
    TlCallView view = {.bottom_up = round & 1, .of_function = round & 2};

    if (paths->len > 0)
      view.function = g_array_index(paths, Path, g_test_rand_int_range(0, paths->len)).functions[0];

    g_autoptr(TlCallTree) tree = checked_tree(calls, paths, &view);
    g_autoptr(GArray) zoom = tl_call_tree_path(tree, g_test_rand_int_range(0, tree->n_nodes));
    guint n_found = zoom->len;

    /* A zoom that leads too far stops where it can. */
    g_array_append_vals(zoom, &(TlFunction){calls->function_limit - 1}, !calls->source.samples);
    view.zoom = (const TlFunction *)(gpointer)zoom->data;
    view.n_zoom = zoom->len;
    g_autoptr(TlCallTree) zoomed = checked_tree(calls, paths, &view);
    g_assert_cmpuint(zoomed->zoomed, >=, n_found);
    g_assert_cmpuint(zoomed->nodes[zoomed->zoomed].depth, ==, zoomed->zoomed);
  }
}

static void
check_function(const TlCalls *calls, const GArray *paths, const TlFunctionStatistic *row)
{
  TlFunctionStatistic expected = {0};

  for (guint i = 0; i < paths->len; i++) {
    const Path *path = &g_array_index(paths, Path, i);
    int outermost = find_function(path, row->function);

    expected.count += calls->source.samples ? outermost >= 0 : outermost == path->count - 1;
    expected.total += outermost >= 0 ? path->weight : 0;
    expected.self += path->functions[path->count - 1] == row->function ? path->weight : 0;
  }
  g_assert_cmpuint(row->count, ==, expected.count);
  g_assert_cmpfloat(row->total, ==, expected.total);
  g_assert_cmpfloat(row->self, ==, expected.self);
  g_assert_cmpuint(row->example->function, ==, row->function);
}

static double
naive_matched_weight(const TlCalls *calls, const GArray *paths, const char *name)
{
  double weight = 0;

  for (guint i = 0; i < paths->len; i++) {
    const Path *path = &g_array_index(paths, Path, i);
    bool found = false;

    for (int at = 0; at < path->count; at++)
      found |= g_str_equal(tl_calls_name(calls, path->functions[at]), name);
    weight += found ? path->weight : 0;
  }
  return weight;
}

static void
test_functions(void)
{
  for (guint round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlCalls) calls = random_calls();
    g_autoptr(GArray) paths = list_paths(calls);
    g_autoptr(GArray) rows = tl_function_statistics(calls, TL_GROUP_BY_FUNCTION, NULL);
    g_autofree TlCallMatches *matches = tl_call_matches_new(calls, "A", NULL);
    double self = 0;

    for (guint i = 0; i < rows->len; i++) {
      const TlFunctionStatistic *row = &g_array_index(rows, TlFunctionStatistic, i);

      g_assert_true(i == 0 || row->self <= row[-1].self);
      check_function(calls, paths, row);
      self += row->self;
    }
    g_assert_cmpfloat(self, ==, calls->total);
    g_assert_cmpfloat(matches->weight, ==, naive_matched_weight(calls, paths, "a"));
  }
}

static void
test_names_as_sql(void)
{
  g_autoptr(TlTrace) trace = made_up_trace();
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GArray) offers = tl_call_offers(scope);
  g_autoptr(TlCalls) calls = tl_calls_new(scope, tl_call_offers_default(offers), NULL);
  g_autoptr(GArray) rows = tl_function_statistics(calls, TL_GROUP_BY_NAME, NULL);

  g_assert_cmpstr(tl_trace_string(trace, calls->source.unit), ==, "ns");
  for (guint i = 0; i < rows->len; i++) {
    const TlFunctionStatistic *row = &g_array_index(rows, TlFunctionStatistic, i);
    g_autofree char *sql = g_strdup_printf(
        "with recursive below(id) as ("
        "  select stack.id from stack join frame on frame.id = frame_id where name = '%s'"
        "  union select stack.id from below join stack on parent_id = below.id) "
        "select count(*), cast(sum(weight) as int) from sample "
        "where unit = 'ns' and stack_id in below",
        tl_calls_name(calls, row->function));
    g_autofree char *expected = g_strdup_printf("%u|%.0f", row->count, row->total);

    if (row->function)
      test_assert_rows(trace, sql, expected);
  }
}

static TlCalls *
calls_of(TlBuilder *builder)
{
  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  g_autoptr(GArray) offers = tl_call_offers(scope);

  return tl_calls_new(scope, tl_call_offers_default(offers), NULL);
}

static void
test_deep(void)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 depth = 0; depth < 5000; depth++)
    made_up_slice(builder, 1, "again", depth, 2 * (5000 - depth));

  g_autoptr(TlCalls) calls = calls_of(builder);
  g_autoptr(TlCallTree) down = tl_call_tree_new(calls, &(TlCallView){0}, NULL);
  g_autoptr(TlCallTree) up = tl_call_tree_new(calls, &(TlCallView){.bottom_up = true}, NULL);
  g_autoptr(GArray) rows = tl_function_statistics(calls, TL_GROUP_BY_FUNCTION, NULL);

  g_assert_cmpuint(down->n_levels, ==, 5001);
  g_assert_cmpuint(up->n_levels, ==, TL_MAX_CALLER_LEVELS + 1);
  g_assert_cmpfloat(g_array_index(rows, TlFunctionStatistic, 0).total, ==, 10000);
}

static void
add_untimed(TlBuilder *builder, gint64 tid, const char *frames, double weight)
{
  tl_builder_add_sample(builder, &(TlSample){TL_NO_TIME, tl_builder_thread(builder, tid), TL_NO_CPU,
                                             weight, .stack = test_stack(builder, frames)});
}

static void
test_zoom_opens_narrow_nodes(void)
{
  TlBuilder *builder = test_builder_new();

  add_untimed(builder, 1, "wide", 1e6);
  add_untimed(builder, 2, "narrow;inside", 1);

  g_autoptr(TlCalls) calls = calls_of(builder);
  g_autoptr(TlCallTree) whole = tl_call_tree_new(calls, &(TlCallView){0}, NULL);
  g_autoptr(TlCallTree) zoomed =
      tl_call_tree_new(calls, &(TlCallView){.zoom = &whole->nodes[2].function, .n_zoom = 1}, NULL);

  g_assert_cmpuint(whole->n_nodes, ==, 3);
  g_assert_cmpstr(tl_call_tree_name(zoomed, 2), ==, "inside");
  g_assert_null(tl_call_tree_item(zoomed, 2).lane);

  TlTrace *trace = calls->scope->trace;
  g_autoptr(TlScope) thread = tl_scope_new_thread(trace, trace->thread_limit - 1);
  g_autoptr(TlCalls) of_thread = tl_calls_new(thread, calls->source, NULL);
  g_assert_cmpfloat(of_thread->total, ==, 1);
}

static void
test_negative_weights(void)
{
  TlBuilder *builder = test_builder_new();

  add_untimed(builder, 1, "main;allocate", 10);
  add_untimed(builder, 1, "main;release", -4);

  g_autoptr(TlCalls) calls = calls_of(builder);
  g_autoptr(TlCallTree) tree = tl_call_tree_new(calls, &(TlCallView){0}, NULL);

  g_assert_cmpuint(tree->n_nodes, ==, 3);
  g_assert_cmpfloat(tree->nodes[2].total, ==, 10);
  g_assert_cmpfloat(tree->nodes[2].width, ==, 6);
}

static void
test_cancelled(void)
{
  g_autoptr(TlCalls) calls = random_calls();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  g_assert_null(tl_calls_new(calls->scope, calls->source, cancellable));
  g_assert_null(tl_call_tree_new(calls, &(TlCallView){0}, cancellable));
  g_assert_null(tl_function_statistics(calls, TL_GROUP_BY_NAME, cancellable));
}

/* Enough calls for the tree to be cut into branches, among few enough paths to check each. */
static void
test_branches(void)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 tid = 1; tid <= 6000; tid++) {
    gint32 function = g_test_rand_int_range(0, 20);

    for (gint64 depth = 0; depth < 4; depth++) {
      function = (function + g_test_rand_int_range(0, 2)) % 20;
      made_up_slice(builder, tid, (char[]){(char)('a' + function), '\0'}, depth, 100 - 10 * depth);
    }
  }

  g_autoptr(TlCalls) calls = calls_of(builder);
  g_autoptr(GArray) paths = list_paths(calls);
  g_autoptr(TlCallTree) tree = checked_tree(calls, paths, &(TlCallView){.bottom_up = true});
  g_assert_cmpuint(tree->n_levels, ==, 5);
}

static void
test_sample_stands_for_a_call_that_is_not_charted(void)
{
  TlBuilder *builder = test_builder_new();
  TlSample sample = {0, tl_builder_thread(builder, 1), TL_NO_CPU, 10,
                     tl_builder_text(builder, "ns")};
  TlFrameId frame = tl_builder_frame(builder, &(TlFrame){tl_builder_text(builder, "again")});

  /* Many tracks leave each a small share of the spare calls. */
  for (guint i = 0; i < 4096; i++) {
    tl_builder_new_track(builder, TL_KIND_COUNTER, TL_OWNER_NONE, 0);
    sample.stack = tl_builder_stack(builder, sample.stack, frame);
  }
  tl_builder_add_sample(builder, &sample);

  g_autoptr(TlCalls) calls = calls_of(builder);
  g_autoptr(TlCallTree) tree = tl_call_tree_new(calls, &(TlCallView){0}, NULL);
  g_assert_cmpuint(calls->scope->trace->kinds[TL_KIND_CALL].n_rows, ==, 0);
  g_assert_true(tl_item_equal(tl_call_tree_item(tree, tree->n_nodes - 1),
                              tl_trace_item(calls->scope->trace, TL_KIND_SAMPLE, 0)));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/calls/trees", test_trees);
  g_test_add_func("/calls/functions", test_functions);
  g_test_add_func("/calls/names-as-sql", test_names_as_sql);
  g_test_add_func("/calls/deep", test_deep);
  g_test_add_func("/calls/zoom-opens-narrow-nodes", test_zoom_opens_narrow_nodes);
  g_test_add_func("/calls/negative-weights", test_negative_weights);
  g_test_add_func("/calls/cancelled", test_cancelled);
  g_test_add_func("/calls/branches", test_branches);
  g_test_add_func("/calls/chart-that-ends-early",
                  test_sample_stands_for_a_call_that_is_not_charted);
  return g_test_run();
}
