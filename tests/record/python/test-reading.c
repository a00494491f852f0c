/* Reads structures that the test lays out in its own memory. */
#include "permission.h"
#include "record/python/chain.h"
#include "record/python/lines.h"
#include "traces.h"

#include <sys/mman.h>
#include <unistd.h>

#define PAGE ((gsize)4096)
#define ARENA_BYTES (16 * PAGE)
#define N_UNITS 40
#define OWNED_BY_GENERATOR 1
#define OWNED_BY_C_STACK 3

static guint8 *
map_pages(gsize size)
{
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void
test_memory(void)
{
  /* More pages than a plan holds, with a hole that comes and goes. */
  gsize size = 1500 * PAGE;
  guint8 *pages = map_pages(size);
  g_autoptr(TlRemote) remote = tl_remote_new();
  g_auto(TlReadPlan) plan = {0};

  for (int round = 0; round < 40; round++) {
    gsize hole = g_test_rand_int_range(0, size / PAGE) * PAGE;
    for (gsize i = 0; i < size; i += 61)
      pages[i] = i + round;
    mprotect(pages + hole, PAGE, PROT_NONE);

    tl_remote_fetch(remote, getpid(), &plan);
    for (int i = g_test_rand_int_range(0, 1000); i > 0; i--) {
      guint8 copy[2 * PAGE];
      gsize start = g_test_rand_int_range(0, size - sizeof copy);
      gsize length = g_test_rand_int_range(1, sizeof copy);
      bool is_mapped = start + length <= hole || start >= hole + PAGE;
      g_assert_cmpint(tl_remote_read(remote, (guintptr)pages + start, copy, length), ==, is_mapped);
      if (is_mapped)
        g_assert_cmpmem(copy, length, pages + start, length);
    }
    g_assert_cmpuint(tl_remote_word(remote, G_MAXUINT64 - 3), ==, 0);
    mprotect(pages + hole, PAGE, PROT_READ | PROT_WRITE);
  }
  munmap(pages, size);
}

static void
test_lines(void)
{
  static const guint8 steps[] = {0, 1, 4, 127, 0, 3, 6, 256 - 100};
  static const guint8 ranges[] = {4, 1, 2, 128, 0, 127, 2, 3, 2, 256 - 100};
  /* One line on; no line; 130 lines on; 100 lines back. */
  static const guint8 locations[] = {0xd9, 0, 0, 0xf8, 0xe8, 0x44, 4, 0xf0, 0x49, 3, 0, 0, 0};
  static const guint32 by_unit[] = {11, 11, 0, 141, 41, 0};
  static const guint32 by_step[] = {11, 11, 141, 141, 141, 41};

  for (int unit = 0; unit < 6; unit++) {
    g_assert_cmpuint(tl_python_find_line(TL_LINES_STEPS, steps, sizeof steps, 10, 2 * unit), ==,
                     by_step[unit]);
    g_assert_cmpuint(tl_python_find_line(TL_LINES_RANGES, ranges, sizeof ranges, 10, unit), ==,
                     by_unit[unit]);
    g_assert_cmpuint(tl_python_find_line(TL_LINES_LOCATIONS, locations, sizeof locations, 10, unit),
                     ==, by_unit[unit]);
  }
}

/* A made-up heap of Python 3.12. */
typedef struct {
  TlPythonLayout layout;
  TlPythonChain *chain;
  guint8 *arena;
  gsize used;
  guint64 code_type;
  guint64 entry;
} Heap;

static void
put(guint64 address, guint64 value, gsize size)
{
  memcpy((void *)address, &value, size);
}

static guint64
allocate(Heap *heap, gsize size)
{
  heap->used += size;
  return (guintptr)heap->arena + heap->used - size;
}

static guint64
add_code(Heap *heap)
{
  const TlPythonLayout *layout = &heap->layout;
  guint64 name = allocate(heap, 64);
  guint64 code = allocate(heap, layout->code.bytecode + 2 * N_UNITS);

  put(name + layout->string.state, (1 | 8 | 16) << layout->string.kind_bit, 4);
  put(name + layout->object.size, 1, 8);
  put(code + layout->object.type, heap->code_type, 8);
  put(code + layout->object.size, N_UNITS, 8);
  put(code + layout->code.name, name, 8);
  put(code + layout->code.file, name, 8);
  put(code + layout->code.lines, name, 8);
  return code;
}

/* Frames lie end to end if nothing else is added between them. */
static guint64
add_frame(Heap *heap, guint64 caller, guint64 code, bool runs_itself)
{
  const TlPythonLayout *layout = &heap->layout;
  guint64 frame = allocate(heap, layout->frame.slots);

  put(frame + layout->frame.caller, caller, 8);
  put(frame + layout->frame.code, code, 8);
  put(frame + layout->frame.instruction, code + layout->code.bytecode + 2, 8);
  put(frame + layout->frame.stack_top, runs_itself ? -1 : 0, 4);
  return frame;
}

static void
set_up(Heap *heap, gconstpointer data)
{
  tl_python_layout_find(12, false, &heap->layout);
  heap->arena = map_pages(ARENA_BYTES);
  heap->chain = g_new0(TlPythonChain, 1);
  heap->chain->frames = heap->chain->codes.heap = (TlPythonHeap){tl_remote_new(), &heap->layout};
  heap->code_type = allocate(heap, 64);
  put(heap->code_type + heap->layout.type.name, (guintptr) "code", 8);
  heap->entry = add_frame(heap, 0, 0, false);
  put(heap->entry + heap->layout.frame.owner, OWNED_BY_C_STACK, 1);
}

static void
tear_down(Heap *heap, gconstpointer data)
{
  tl_remote_free(heap->chain->frames.remote);
  g_free(heap->chain);
  munmap(heap->arena, ARENA_BYTES);
}

/* The number of frames that have code, or -1 if the stack is refused. */
static int
read_depth(Heap *heap, guint64 innermost)
{
  g_auto(TlReadPlan) plan = {0};
  int depth = 0;

  tl_python_codes_fetch(&heap->chain->codes, getpid(), &plan);
  if (!tl_python_chain_link(heap->chain, innermost) || !tl_python_chain_settle(heap->chain, 0))
    return -1;
  for (guint i = 0; i < heap->chain->length; i++)
    depth += heap->chain->items[i].is_shown;
  return depth;
}

static void
test_calls_in_between(Heap *heap, gconstpointer data)
{
  guint64 code = add_code(heap);
  guint64 outer = add_frame(heap, heap->entry, code, false);
  guint64 running = add_frame(heap, outer, code, true);
  guint64 returned = add_frame(heap, running, code, false);

  g_assert_cmpint(read_depth(heap, outer), ==, 2);
  g_assert_cmpint(read_depth(heap, running), ==, 2);
  g_assert_cmpint(read_depth(heap, returned), ==, 2);

  put(running + heap->layout.frame.stack_top, 0, 4);
  g_assert_cmpint(read_depth(heap, outer), ==, 1);
}

static void
test_changed_stacks(Heap *heap, gconstpointer data)
{
  const TlPythonLayout *layout = &heap->layout;
  guint64 code = add_code(heap);
  guint64 other_code = add_code(heap);
  guint64 outer = add_frame(heap, heap->entry, code, false);
  guint64 inner = add_frame(heap, outer, code, true);
  guint64 yielded = add_frame(heap, 0, code, false);

  put(yielded + layout->frame.owner, OWNED_BY_GENERATOR, 1);
  g_assert_cmpint(read_depth(heap, yielded), ==, -1);

  put(inner + layout->frame.code, other_code, 8);
  g_assert_cmpint(read_depth(heap, inner), ==, -1);
  put(inner + layout->frame.code, code, 8);
  g_assert_cmpint(read_depth(heap, inner), ==, 2);

  put(outer + layout->frame.caller, inner, 8);
  g_assert_cmpint(read_depth(heap, inner), ==, -1);
}

static void
test_fingerprint(Heap *heap, gconstpointer data)
{
  guint64 code = add_code(heap);
  guint64 frame = add_frame(heap, heap->entry, code, true);
  guint64 name = *(guint64 *)(code + heap->layout.code.name);

  read_depth(heap, frame);
  guint64 before = heap->chain->items[1].code.fingerprint;
  put(name + heap->layout.string.ascii_data, 'x', 1);
  read_depth(heap, frame);
  g_assert_cmpuint(heap->chain->items[1].code.fingerprint, !=, before);
}

/* Every word is a small number, a pointer into the heap, or noise. */
static void
test_garbage(Heap *heap, gconstpointer data)
{
  guint64 *words = (guint64 *)heap->arena;
  gsize n_words = ARENA_BYTES / 8;

  for (gsize i = 0; i < n_words; i++) {
    guint64 choices[] = {g_test_rand_int_range(0, 128),
                         (guintptr)&words[g_test_rand_int_range(0, n_words)],
                         (guint64)g_test_rand_int() << g_test_rand_int_range(0, 40)};
    words[i] = choices[g_test_rand_int_range(0, 3)];
  }
  for (int i = 0; i < 2000; i++) {
    guint64 address = (guintptr)&words[g_test_rand_int_range(0, n_words)];
    g_auto(TlReadPlan) plan = {0};

    tl_python_layout_find(g_test_rand_int_range(TL_PYTHON_OLDEST, TL_PYTHON_NEWEST + 1), false,
                          &heap->layout);
    g_assert_cmpint(read_depth(heap, address), <=, 0);
    tl_remote_fetch(heap->chain->frames.remote, getpid(), &plan);
    g_assert_cmpuint(tl_python_get_attribute(heap->chain->frames, address, "_name"), ==, 0);
    g_autofree char *text = tl_python_read_string(heap->chain->frames, address);
    g_assert_true(!text || g_utf8_validate(text, -1, NULL));
    g_assert_cmpuint(tl_python_find_line(i % 3, heap->arena + i, 99, G_MAXINT32 - i, i), <=,
                     G_MAXINT32);
  }
}

static void
add_heap_test(const char *path, void (*test)(Heap *, gconstpointer))
{
  if (try_reading_child())
    g_test_add_func(path, skip_refused);
  else
    g_test_add(path, Heap, NULL, set_up, test, tear_down);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/python/memory", if_permitted(test_memory));
  g_test_add_func("/python/lines", test_lines);
  add_heap_test("/python/calls-in-between", test_calls_in_between);
  add_heap_test("/python/changed-stacks", test_changed_stacks);
  add_heap_test("/python/fingerprint", test_fingerprint);
  add_heap_test("/python/garbage", test_garbage);
  return g_test_run();
}
