#include "../made-up.h"
#include "analysis/compare/describe.h"
#include "analysis/compare/tree-changes.h"
#include "stacks.h"
#include "traces.h"

#include <math.h>

/* The self weight of each whole stack, from its text to a TlChange. */
typedef GHashTable Stacks;

/* Takes @key. */
static void
add_weight(GHashTable *table, char *key, TlSide side, double weight)
{
  TlChange *change = g_hash_table_lookup(table, key);

  if (change)
    g_free(key);
  else
    g_hash_table_insert(table, key, change = g_new0(TlChange, 1));
  change->sides[side] += weight;
}

static GHashTable *
new_table(void)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void
add_slices(Stacks *stacks, const TlScope *scope, TlSide side)
{
  for (guint32 id = 0; id < scope->trace->kinds[TL_KIND_SLICE].n_rows; id++) {
    TlItem slice = tl_trace_item(scope->trace, TL_KIND_SLICE, id);

    if (naive_slice_time(scope, slice) >= 0)
      add_weight(stacks, stack_of_slice(scope->trace, slice), side,
                 (double)naive_self_time(scope, slice));
  }
}

static void
add_samples(Stacks *stacks, const TlScope *scope, TlSide side, TlStringId unit)
{
  const TlTrace *trace = scope->trace;

  for (guint32 row = 0; row < trace->samples.n_rows; row++) {
    if (tl_table_get(&trace->samples, TL_SAMPLE_UNIT, row) != unit || !naive_has_sample(scope, row))
      continue;

    TlStackId id = tl_table_get(&trace->samples, TL_SAMPLE_STACK, row);
    GString *stack = g_string_new(id ? "" : ";(no backtrace)");
    for (; id; id = trace->stacks[id].parent)
      g_string_prepend_c(
          g_string_prepend(stack,
                           tl_trace_string(trace, trace->frames[trace->stacks[id].frame].name)),
          ';');
    add_weight(stacks, g_string_free(stack, FALSE), side,
               tl_cell_to_real(tl_table_get(&trace->samples, TL_SAMPLE_WEIGHT, row)));
  }
}

typedef bool (*Selects)(const char *stack, const char *wanted);

static bool
ends_in(const char *stack, const char *name)
{
  return g_str_equal(strrchr(stack, ';') + 1, name);
}

static bool
goes_through(const char *stack, const char *name)
{
  g_auto(GStrv) names = g_strsplit(stack, ";", -1);

  return g_strv_contains((const char *const *)names, name);
}

static bool
is_at(const char *stack, const char *path)
{
  return g_str_equal(stack, path);
}

static bool
is_below(const char *stack, const char *path)
{
  return g_str_has_prefix(stack, path) && strchr(";", stack[strlen(path)]);
}

static void
assert_sum(Stacks *stacks, Selects selects, const char *wanted, TlChange actual)
{
  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    GHashTableIter iter;
    gpointer stack;
    gpointer change;
    double sum = 0;

    g_hash_table_iter_init(&iter, stacks);
    while (g_hash_table_iter_next(&iter, &stack, &change))
      sum += selects(stack, wanted) ? ((TlChange *)change)->sides[side] : 0;
    g_assert_cmpfloat(actual.sides[side], ==, sum);
  }
}

static void
check_names(const TlComparison *comparison, Stacks *stacks)
{
  g_autoptr(GHashTable) unseen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree gpointer *keys = g_hash_table_get_keys_as_array(stacks, NULL);
  const double *totals = comparison->total.sides;
  double last_size = INFINITY;

  for (gpointer *stack = keys; *stack; stack++)
    g_hash_table_add(unseen, strrchr(*stack, ';') + 1);
  assert_sum(stacks, is_below, "", comparison->total);

  for (guint i = 0; i < comparison->names->len; i++) {
    const TlNameChange *row = tl_comparison_row(comparison, i);
    const char *name = tl_comparison_name(comparison, row->function);
    double before = row->self.sides[TL_BEFORE];
    double after = row->self.sides[TL_AFTER];
    int percent = g_test_rand_int_range(0, 200);
    bool notable = (before > 0 && before * 100 >= totals[TL_BEFORE]) ||
                   (after > 0 && after * 100 >= totals[TL_AFTER]);

    g_hash_table_remove(unseen, name);
    assert_sum(stacks, ends_in, name, row->self);
    assert_sum(stacks, goes_through, name, row->total);
    g_assert_cmpint(tl_comparison_regressed(comparison, row, percent), ==,
                    notable && after * 100 > before * (100 + percent));
    g_assert_cmpfloat(fabs(after - before), <=, last_size);
    last_size = fabs(after - before);
  }
  g_assert_cmpuint(g_hash_table_size(unseen), ==, 0);
}

static char *
path_of(const TlCallTree *tree, guint32 node)
{
  GString *path = g_string_new(NULL);

  for (; node > 0; node = tree->nodes[node].parent)
    g_string_prepend_c(g_string_prepend(path, tl_call_tree_name(tree, node)), ';');
  return g_string_free(path, FALSE);
}

static void
check_tree(TlComparison *comparison, Stacks *stacks, TlSide side)
{
  g_autoptr(TlCallTree) tree = tl_call_tree_new(comparison->calls[side], &(TlCallView){0}, NULL);
  g_autoptr(TlTreeChanges) changes = tl_tree_changes_new(comparison, tree, NULL);

  for (guint32 node = 0; node < tree->n_nodes; node += g_test_rand_int_range(1, 20)) {
    g_autofree char *path = path_of(tree, node);

    assert_sum(stacks, is_below, path, changes->nodes[node].total);
    assert_sum(stacks, is_at, path, changes->nodes[node].self);
  }
}

static void
check_measure(TlScope *const scopes[TL_N_SIDES], const TlMeasure *measure)
{
  g_autoptr(TlComparison) comparison = tl_comparison_new(scopes, measure, NULL);
  g_autoptr(GHashTable) stacks = new_table();

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    if (measure->sources[side].samples)
      add_samples(stacks, scopes[side], side,
                  tl_trace_find_string(scopes[side]->trace, measure->unit));
    else
      add_slices(stacks, scopes[side], side);
  }
  check_names(comparison, stacks);
  check_tree(comparison, stacks, g_test_rand_bit() ? TL_BEFORE : TL_AFTER);
}

static void
test_against_naive(void)
{
  for (int round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlTrace) first = made_up_trace();
    g_autoptr(TlTrace) second = round % 4 ? made_up_trace() : tl_trace_ref(first);
    g_autoptr(TlScope) before = made_up_scope(first);
    g_autoptr(TlScope) after = made_up_scope(second);
    TlScope *const scopes[] = {before, after};
    g_autoptr(GArray) measures = tl_measures_in_common(scopes);

    g_assert_cmpuint(measures->len, ==, 3);
    for (guint i = 0; i < measures->len; i++)
      check_measure(scopes, &g_array_index(measures, TlMeasure, i));
  }
}

static TlComparison *
compare_texts(const char *before_text, const char *after_text, GCancellable *cancellable)
{
  g_autoptr(TlTrace) first = test_load_bytes(before_text, -1);
  g_autoptr(TlTrace) second = test_load_bytes(after_text, -1);
  g_autoptr(TlScope) before = tl_scope_new_whole(first);
  g_autoptr(TlScope) after = tl_scope_new_whole(second);
  TlScope *const scopes[] = {before, after};
  g_autoptr(GArray) measures = tl_measures_in_common(scopes);

  return tl_comparison_new(scopes, &g_array_index(measures, TlMeasure, 0), cancellable);
}

static double
missing_from(TlComparison *comparison, TlSide side, bool zoomed)
{
  TlCalls *calls = comparison->calls[side];
  g_autoptr(TlCallTree) whole = tl_call_tree_new(calls, &(TlCallView){0}, NULL);
  TlCallView view = {.zoom = &whole->nodes[1].function, .n_zoom = zoomed};
  g_autoptr(TlCallTree) tree = tl_call_tree_new(calls, &view, NULL);
  g_autoptr(TlTreeChanges) changes = tl_tree_changes_new(comparison, tree, NULL);

  return changes->missing;
}

static void
test_missing_stacks(void)
{
  g_autoptr(TlComparison) comparison =
      compare_texts("main;a 10\nmain;b;c 4\nmain;b 1\nidle 2\n", "main;a 10\nmain;a;b 7\n", NULL);

  g_assert_cmpfloat(missing_from(comparison, TL_AFTER, false), ==, 7);
  g_assert_cmpfloat(missing_from(comparison, TL_AFTER, true), ==, 5);
  g_assert_cmpfloat(missing_from(comparison, TL_BEFORE, false), ==, 7);
}

static void
test_cancelled(void)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  g_assert_null(compare_texts("main;a 1\n", "main;a 2\n", cancellable));
}

static void
assert_described(double before, double after, const char *expected)
{
  g_autofree char *text = tl_describe_change((TlChange){{before, after}}, "ms");

  g_assert_cmpstr(text, ==, expected);
}

static void
test_words(void)
{
  assert_described(8, 9, "8.00 ms before, 9.00 ms after: +1.00 ms (+12.5%)");
  assert_described(0, 2, "0 ns before, 2.00 ms after: +2.00 ms (new)");
  assert_described(2, 0, "2.00 ms before, 0 ns after: −2.00 ms (gone)");
  assert_described(0.3, 0.1 + 0.2, "300.0 µs before and after");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/comparison/against-naive", test_against_naive);
  g_test_add_func("/comparison/missing-stacks", test_missing_stacks);
  g_test_add_func("/comparison/cancelled", test_cancelled);
  g_test_add_func("/comparison/words", test_words);
  return g_test_run();
}
