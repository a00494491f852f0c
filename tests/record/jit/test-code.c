#include "describe.h"
#include "jitdump-writer.h"
#include "record/jit/code-map.h"
#include "record/jit/parser.h"
#include "traces.h"

#define N_ADDRESSES 96

static void
assert_at(TlCodeMap *map, guint64 address, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);
  const char *module;

  describe_frames(text, tl_code_map_resolve(map, address, &module));
  g_assert_cmpstr(text->str, ==, expected);
}

static TlCodeMap *
parse(TlCodeFormat format, const char *bytes, gsize size, TlJitFaults *faults)
{
  g_autofree char *copy = g_memdup2(bytes, size);
  g_auto(TlCodeParser) parser = {format, faults};
  TlCodeMap *map = tl_code_map_new();
  TlCodeEvent event;
  gsize used = 1;

  *faults = (TlJitFaults){0};
  for (gsize offset = 0; offset < size && used; offset += used) {
    used = tl_code_parser_read(&parser, copy + offset, size - offset, true, &event);
    faults->counts[TL_JIT_SKIPPED_RECORD] += !tl_code_map_apply(map, &event);
  }
  return map;
}

static void
test_perf_map(void)
{
  const char *text = "100 40 JS:*fib /a b.js:1\r\n0x110 0x10 later\nhalf a name\n\n200 8 _Z1fv";
  TlJitFaults faults;
  g_autoptr(TlCodeMap) map = parse(TL_CODE_PERF_MAP, text, strlen(text), &faults);

  assert_at(map, 0x100, "JS:*fib /a b.js:1");
  assert_at(map, 0x11f, "later");
  assert_at(map, 0x13f, "JS:*fib /a b.js:1");
  assert_at(map, 0x140, "?");
  assert_at(map, 0x207, "f");
  g_assert_cmpuint(faults.counts[TL_JIT_SKIPPED_RECORD], ==, 1);
}

static void
test_jitdump_lines(void)
{
  for (guint64 bias = 0; bias <= 64; bias += 64) {
    g_autoptr(GString) dump = dump_new(0);
    TlJitFaults faults;

    dump_lines(dump, 1, 1000,
               (DumpLine[]){{bias, 1, "a.c"}, {bias + 9, 2, "\xff"}, {bias + 70, 3, "b.c"}, {0}});
    dump_load(dump, 2, 1000, 80, "first");
    dump_lines(dump, 3, 2000, (DumpLine[]){{bias + 66, 7, "a.c"}, {0}});
    dump_load(dump, 4, 2000, 80, "late");
    dump_lines(dump, 5, 3000, (DumpLine[]){{bias, 1, "a.c"}, {500, 2, "a.c"}, {0}});
    dump_load(dump, 6, 3000, 80, "wild");
    dump_move(dump, 7, 1000, 4000, 80);

    g_autoptr(TlCodeMap) map = parse(TL_CODE_JITDUMP, dump->str, dump->len, &faults);
    assert_at(map, 1000, "?");
    assert_at(map, 4008, "first:a.c:1");
    assert_at(map, 4009, "first:a.c:2");
    assert_at(map, 4079, "first:b.c:3");
    assert_at(map, 2065, "late");
    assert_at(map, 2066, "late:a.c:7");
    assert_at(map, 3000, "wild");
    g_assert_cmpuint(faults.counts[TL_JIT_SKIPPED_LINES], ==, 1);
  }
}

static void
test_jitdump_cuts(void)
{
  g_autoptr(GString) dump = dump_new(0);
  gsize ends[4] = {dump->len};

  dump_load(dump, 1, 1000, 8, "first");
  ends[1] = dump->len;
  dump_lines(dump, 2, 2000, (DumpLine[]){{0, 1, "a.c"}, {0}});
  ends[2] = dump->len;
  dump_load(dump, 3, 2000, 8, "second");
  ends[3] = dump->len;
  for (gsize size = 1; size <= dump->len; size++) {
    TlJitFaults faults;
    g_autoptr(TlCodeMap) map = parse(TL_CODE_JITDUMP, dump->str, size, &faults);
    bool is_whole = size == ends[0] || size == ends[1] || size == ends[2] || size == ends[3];

    assert_at(map, 1000, size >= ends[1] ? "first" : "?");
    assert_at(map, 2000, size >= ends[3] ? "second:a.c:1" : "?");
    g_assert_cmpuint(faults.counts[TL_JIT_DAMAGED_FILE], ==, !is_whole);
  }
}

static void
test_jitdump_clocks(void)
{
  g_autoptr(GString) ticks = dump_new(1);
  g_autoptr(GString) wall = dump_new(0);
  GString *dumps[] = {ticks, wall};

  dump_load(ticks, 1, 1000, 8, "name");
  dump_load(wall, g_get_real_time() * 1000, 1000, 8, "name");
  for (gsize i = 0; i < G_N_ELEMENTS(dumps); i++) {
    TlJitFaults faults;
    g_autoptr(TlCodeMap) map = parse(TL_CODE_JITDUMP, dumps[i]->str, dumps[i]->len, &faults);

    assert_at(map, 1000, "name");
    g_assert_cmpuint(faults.counts[TL_JIT_UNTIMED_FILE], ==, 1);
  }
}

static void
apply(TlCodeMap *map, TlCodeEvent event)
{
  g_assert_true(tl_code_map_apply(map, &event));
}

static void
test_inlines_in_any_order(void)
{
  static const TlCodeLine lines[] = {{10, 1}, {100, 2}};
  const TlCodeEvent events[] = {
      {TL_CODE_LOAD, 0, 1, 0, 100, 100, .name = "top", .lines = lines, .n_lines = 2},
      {TL_CODE_INLINE, 0, 2, 1, 120, 50, .name = "middle", .lines = lines, .n_lines = 2},
      {TL_CODE_INLINE, 0, 3, 2, 130, 5, .name = "leaf", .file = "leaf.c"},
      {TL_CODE_INLINE, 0, 4, 1, 180, 5, .name = "other"},
  };

  for (int round = 0; round < 100; round++) {
    g_autoptr(TlCodeMap) map = tl_code_map_new();

    apply(map, (TlCodeEvent){TL_CODE_LOAD, 0, 9, 0, 90, 200, .name = "old"});
    for (guint done = 0; done != 0xf;) {
      int i = g_test_rand_int_range(0, G_N_ELEMENTS(events));

      if (!(done >> i & 1))
        apply(map, events[i]);
      done |= 1U << i;
    }
    assert_at(map, 109, "top:1");
    assert_at(map, 129, "top:2 middle:1");
    assert_at(map, 130, "top:2 middle:2 leaf:leaf.c");
    assert_at(map, 180, "top:2 other");

    apply(map, (TlCodeEvent){TL_CODE_UPDATE, 0, 1, 0, 160, 15, .lines = lines, .n_lines = 1});
    assert_at(map, 130, "top:2");
    assert_at(map, 160, "top:1");
    assert_at(map, 170, "top");
    assert_at(map, 180, "top:2 other");

    apply(map, (TlCodeEvent){TL_CODE_LOAD, 0, 5, 0, 199, 1, .name = "new"});
    assert_at(map, 180, "?");
  }
}

/* Every load so far, which is the naive form of a TlCodeMap. */
typedef struct {
  TlCodeEvent load;
  /* The number of the first load of its method. */
  guint method;
  bool is_alive;
} NaiveRegion;

/* Returns the number of the method that has @id, or G_MAXUINT. */
static guint
naive_method(const NaiveRegion *regions, guint count, guint32 id)
{
  guint method = G_MAXUINT;

  for (guint i = 0; i < count; i++)
    if (regions[i].load.id == id && regions[i].method == i)
      method = i;
  for (guint i = 0; i < count; i++)
    if (regions[i].is_alive && regions[i].method == method)
      return method;
  return G_MAXUINT;
}

static void
naive_apply(NaiveRegion *regions, guint count, const TlCodeEvent *event)
{
  guint method = naive_method(regions, count, event->id);
  bool is_load = event->change == TL_CODE_LOAD;

  for (guint i = 0; i < count; i++) {
    const TlCodeEvent *old = &regions[i].load;
    bool overlaps =
        old->address < event->address + event->size && event->address < old->address + old->size;

    if (is_load ? overlaps : regions[i].method == method)
      regions[i].is_alive = false;
  }
  if (method == G_MAXUINT || regions[method].load.name != event->name)
    method = count;
  if (is_load)
    regions[count] = (NaiveRegion){*event, method, true};
}

static void
test_against_list(void)
{
  static const char *const names[] = {"a", "b", "c"};
  g_autoptr(TlCodeMap) map = tl_code_map_new();
  NaiveRegion regions[600] = {0};

  for (guint count = 0; count < G_N_ELEMENTS(regions); count++) {
    TlCodeEvent event = {g_test_rand_int_range(0, 4) ? TL_CODE_LOAD : TL_CODE_UNLOAD,
                         .id = g_test_rand_int_range(1, 5),
                         .address = g_test_rand_int_range(1, N_ADDRESSES),
                         .size = g_test_rand_int_range(1, 12),
                         .name = names[g_test_rand_int_range(0, G_N_ELEMENTS(names))]};

    apply(map, event);
    naive_apply(regions, count, &event);
    for (guint64 address = 0; address < N_ADDRESSES; address++) {
      const char *expected = "?";

      for (guint i = 0; i <= count; i++)
        if (regions[i].is_alive && address - regions[i].load.address < regions[i].load.size)
          expected = regions[i].load.name;
      assert_at(map, address, expected);
    }
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/jit/perf-map", test_perf_map);
  g_test_add_func("/jit/jitdump/lines", test_jitdump_lines);
  g_test_add_func("/jit/jitdump/cuts", test_jitdump_cuts);
  g_test_add_func("/jit/jitdump/clocks", test_jitdump_clocks);
  g_test_add_func("/jit/code/inlines-in-any-order", test_inlines_in_any_order);
  g_test_add_func("/jit/code/against-list", test_against_list);
  return g_test_run();
}
