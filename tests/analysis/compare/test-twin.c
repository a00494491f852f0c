#include "../made-up.h"
#include "analysis/compare/twin.h"
#include "stacks.h"
#include "traces.h"

#define SLICES_A_ROUND 10

static TlItem
random_slice(const TlTrace *trace)
{
  return tl_trace_item(trace, TL_KIND_SLICE,
                       g_test_rand_int_range(0, (int)trace->kinds[TL_KIND_SLICE].n_rows));
}

static GHashTable *
list_stacks(const TlScope *scope)
{
  GHashTable *stacks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 id = 0; id < scope->trace->kinds[TL_KIND_SLICE].n_rows; id++) {
    TlItem slice = tl_trace_item(scope->trace, TL_KIND_SLICE, id);

    if (naive_slice_time(scope, slice) >= 0)
      g_hash_table_add(stacks, stack_of_slice(scope->trace, slice));
  }
  return stacks;
}

static void
check_twin(const TlScope *own, TlItem slice, const TlScope *other, GHashTable *other_stacks)
{
  g_autofree char *stack = stack_of_slice(own->trace, slice);
  TlItem twin = tl_find_twin(own, slice, other, NULL);

  g_assert_true(tl_item_equal(tl_find_twin(own, slice, own, NULL), slice));
  g_assert_cmpint(twin.lane != NULL, ==, g_hash_table_contains(other_stacks, stack));
  if (twin.lane) {
    g_autofree char *twin_stack = stack_of_slice(other->trace, twin);
    g_assert_cmpstr(twin_stack, ==, stack);
    g_assert_cmpint(naive_slice_time(other, twin), >=, 0);
  }
}

static void
test_against_naive(void)
{
  for (int round = 0; round < MADE_UP_ROUNDS; round++) {
    g_autoptr(TlTrace) first = made_up_trace();
    g_autoptr(TlTrace) second = round % 2 ? made_up_trace() : tl_trace_ref(first);
    g_autoptr(TlScope) own = tl_scope_new_whole(first);
    g_autoptr(TlScope) other = made_up_scope(second);
    g_autoptr(GHashTable) stacks = list_stacks(other);

    for (int i = 0; i < SLICES_A_ROUND; i++) {
      TlItem slice = random_slice(first);
      if (tl_item_get(slice, TL_COLUMN_LABEL))
        check_twin(own, slice, other, stacks);
    }
  }
}

/* A thread's name, and the number of "layout" slices in each of its frames. Frames are 100 apart,
 * and layouts 10. */
typedef struct {
  const char *name;
  const char *layouts;
} Thread;

static TlScope *
make_run(const Thread *threads, gint64 first_tid, const char *frame)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 tid = first_tid; threads->name; threads++, tid++) {
    tl_builder_name_thread(builder, tl_builder_thread(builder, tid),
                           tl_builder_text(builder, threads->name), TL_NAME_DECLARED);
    for (gint64 i = 0; threads->layouts[i]; i++) {
      made_up_slice(builder, tid, frame, i * 100, 90);
      for (gint64 j = 0; j < threads->layouts[i] - '0'; j++)
        made_up_slice(builder, tid, "layout", i * 100 + j * 10, 5);
    }
  }

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  return tl_scope_new_whole(trace);
}

static gint64
tid_of(const TlTrace *trace, TlItem item)
{
  return trace->threads[trace->tracks[item.lane->track].owner.utid].tid;
}

/* @expected is the twin's "tid@ts". */
static void
assert_twin(TlScope *own, gint64 tid, guint32 depth, gint64 ts, TlScope *other,
            const char *expected)
{
  TlItem item = {0};

  for (guint32 id = 0; !item.lane || tid_of(own->trace, item) != tid || item.lane->depth != depth ||
                       tl_item_start(item) != ts;
       id++)
    item = tl_trace_item(own->trace, TL_KIND_SLICE, id);

  TlItem twin = tl_find_twin(own, item, other, NULL);
  g_autofree char *found = twin.lane ? g_strdup_printf("%d@%d", (int)tid_of(other->trace, twin),
                                                       (int)tl_item_start(twin))
                                     : NULL;
  g_assert_cmpstr(found, ==, expected);
}

static void
test_turns(void)
{
  g_autoptr(TlScope) before = make_run((Thread[]){{"main", "12231"}, {0}}, 1, "frame");
  g_autoptr(TlScope) after = make_run((Thread[]){{"main", "3021"}, {0}}, 7, "frame");

  assert_twin(before, 1, 1, 210, after, "7@210");
  /* The nearest, where a frame has fewer layouts or none, and where there are fewer frames. */
  assert_twin(before, 1, 1, 320, after, "7@300");
  assert_twin(before, 1, 1, 100, after, "7@200");
  assert_twin(before, 1, 0, 400, after, "7@300");
}

static void
test_threads(void)
{
  g_autoptr(TlScope) before =
      make_run((Thread[]){{"main", "1"}, {"worker", "1"}, {"worker", "1"}, {0}}, 1, "frame");
  g_autoptr(TlScope) after =
      make_run((Thread[]){{"worker", "1"}, {"worker", "1"}, {"main", "1"}, {0}}, 1, "frame");

  assert_twin(before, 1, 1, 0, after, "3@0");
  assert_twin(before, 2, 1, 0, after, "1@0");
  assert_twin(before, 3, 1, 0, after, "2@0");
}

static void
test_range(void)
{
  g_autoptr(TlScope) whole = make_run((Thread[]){{"main", "2222"}, {0}}, 1, "frame");
  g_autoptr(TlScope) before = tl_scope_new(whole->trace, 0, 200, NULL, 0);
  g_autoptr(TlScope) after = tl_scope_new(whole->trace, 200, 400, NULL, 0);

  assert_twin(before, 1, 1, 110, after, "1@310");
  assert_twin(after, 1, 0, 200, before, "1@0");
}

static void
test_addresses(void)
{
  const Thread threads[] = {{"main", "11"}, {0}};
  g_autoptr(TlScope) before = make_run(threads, 1, "0x1000");
  g_autoptr(TlScope) moved = make_run(threads, 1, "0x2000");
  g_autoptr(TlScope) named = make_run(threads, 1, "frame");

  assert_twin(before, 1, 0, 100, before, NULL);
  assert_twin(before, 1, 1, 100, moved, "1@100");
  assert_twin(before, 1, 1, 100, named, NULL);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/twin/against-naive", test_against_naive);
  g_test_add_func("/twin/turns", test_turns);
  g_test_add_func("/twin/threads", test_threads);
  g_test_add_func("/twin/range", test_range);
  g_test_add_func("/twin/addresses", test_addresses);
  return g_test_run();
}
