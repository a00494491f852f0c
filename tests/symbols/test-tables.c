#include "symbols/demangle.h"
#include "symbols/kernel-symbols.h"
#include "symbols/mappings.h"
#include "symbols/range-index.h"
#include "traces.h"

#include <signal.h>
#include <unistd.h>

#define N_ADDRESSES 64
#define N_PROCESSES 3

static void
assert_demangled(const char *symbol, const char *expected)
{
  g_autofree char *name = tl_demangle(symbol, TL_DEMANGLE_PARAMETERS);

  g_assert_cmpstr(name, ==, expected);
}

static void
test_demangle(void)
{
  assert_demangled("_ZN4shop4Cart5totalEi", "shop::Cart::total(int)");
  assert_demangled("_ZN4shop5totalEv.cold", "shop::total() [clone .cold]");
  assert_demangled("_ZN4shop5total17h0123456789abcdefE", "shop::total");
  assert_demangled("_ZN4shop5total17h0123456789abcdefE.llvm.12", "shop::total");
  assert_demangled("_RNvNtCs1234_4shop4cart5total", "shop::cart::total");
  assert_demangled("_RINvCs1234_4shop3summEB2_", "shop::sum::<u32>");
  assert_demangled("_Z3sumIiET_PFS0_vE", "sum<int>(int (*)())");
  assert_demangled("main", NULL);
  assert_demangled("_Reset", NULL);
  assert_demangled("_ZN4shop", NULL);
}

static void
assert_named(const char *symbol, const char *expected)
{
  g_autofree char *name = tl_demangle(symbol, TL_DEMANGLE_NAME);

  g_assert_cmpstr(name, ==, expected);
}

static void
test_demangle_as_perf(void)
{
  assert_named("_ZNK4shop4Cart5totalEi", "shop::Cart::total");
  assert_named("_ZN4shop5totalEv.cold", "shop::total");
  assert_named("_Z3sumIiET_PFS0_vE", "sum<int>");
  assert_named("_ZN4shop5total17h0123456789abcdefE", "shop::total");
}

/* Each makes its demangler work for years, and print nothing meanwhile. */
static void
test_demangle_gives_up(void)
{
  static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  g_autoptr(GString) pack = g_string_new("_Z1fDpFv1PIiiE");
  sigset_t all;
  sigset_t blocked;

  for (gsize i = 0; digits[i]; i++)
    g_string_append_printf(pack, "S_IS%c_S%c_E", digits[i], digits[i]);
  g_string_append_c(pack, 'E');
  assert_demangled(pack->str, NULL);
  assert_named("_RNvMINtC1a1bFGzzzzzzzzzz_EuEu1f", NULL);

  /* A program inherits the signals that its parent has blocked. */
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &blocked);
  assert_demangled(pack->str, NULL);
  pthread_sigmask(SIG_SETMASK, &blocked, &all);
  g_assert_true(sigismember(&all, SIGVTALRM));
}

static void
test_demangle_near_binders(void)
{
  assert_named("_RNvMINtC1a1bFGz_EuEu1f", "<()>::f");
  assert_named("_RINvC1a1fFG0_EuE", "a::f::<for<'a, 'b> fn()>");
  assert_named("_RNvCs1FGzzzzzzz_1a12CFGBuilder_x", "a::CFGBuilder_x");
}

/* The function bakery::größe, with @count arguments that refer back to it. */
static char *
spell_repetitive_symbol(guint count)
{
  GString *symbol = g_string_new("_RINvC6bakeryu9gre_6ka8i");

  while (count--)
    g_string_append(symbol, "B0_");
  return g_string_free(g_string_append_c(symbol, 'E'), FALSE);
}

/* The limit falls within "größe", for which libiberty has allocated memory that must not leak. */
static void
test_demangle_long_names(void)
{
  g_autofree char *brief = spell_repetitive_symbol(2);
  g_autofree char *endless = spell_repetitive_symbol(1000);

  assert_named(brief, "bakery::größe::<bakery::größe, bakery::größe>");
  assert_named(endless, NULL);
}

static void
assert_kernel_symbol(TlKernelSymbols *symbols, guint64 address, const char *name,
                     const char *module)
{
  const char *found_module;

  g_assert_cmpstr(tl_kernel_symbols_find(symbols, address, &found_module), ==, name);
  g_assert_cmpstr(found_module, ==, module);
}

static void
test_kernel_symbols(void)
{
  g_autoptr(TlKernelSymbols) symbols =
      tl_kernel_symbols_new(test_write_file("kallsyms",
                                            "ffffffffc0000000 t ext4_read\t[ext4]\n"
                                            "ffffffff81000000 T schedule\n"
                                            "ffffffff81000100 D jiffies\n",
                                            -1));
  g_autoptr(TlKernelSymbols) hidden =
      tl_kernel_symbols_new(test_write_file("hidden", "0000000000000000 T schedule\n", -1));
  g_autoptr(TlKernelSymbols) missing = tl_kernel_symbols_new(test_path("missing"));

  assert_kernel_symbol(symbols, 0xffffffff810000ff, "schedule", "[kernel]");
  assert_kernel_symbol(symbols, 0xffffffff81000100, NULL, "[kernel]");
  assert_kernel_symbol(symbols, 0xffffffffc0000010, "ext4_read", "[ext4]");
  assert_kernel_symbol(symbols, 0xffffffffd0000000, NULL, "[kernel]");
  assert_kernel_symbol(hidden, 0x10, NULL, "[kernel]");
  assert_kernel_symbol(missing, 0xffffffff81000000, NULL, "[kernel]");
}

static void
test_range_index(void)
{
  for (int round = 0; round < 200; round++) {
    TlRangeIndex index = {0};
    TlIndexedRange innermost[N_ADDRESSES] = {0};

    for (guint64 value = 1; value < 12; value++) {
      guint64 start = g_test_rand_int_range(0, N_ADDRESSES);
      guint64 end = g_test_rand_int_range((gint32)start, N_ADDRESSES);

      tl_range_index_add(&index, start, end, value);
      for (TlIndexedRange *best = &innermost[start]; best < &innermost[end]; best++)
        if (!best->value || start > best->start || (start == best->start && end <= best->end))
          *best = (TlIndexedRange){start, end, value};
    }
    tl_range_index_sort(&index);
    for (guint64 address = 0; address < N_ADDRESSES; address++) {
      const TlIndexedRange *range = tl_range_index_find(&index, address);
      g_assert_cmpuint(range ? range->value : 0, ==, innermost[address].value);
    }
    tl_range_index_clear(&index);
  }
}

/* @tags has the tag of the mapping at each address of each process. */
static void
change_mappings(TlMappings *mappings, guint32 tags[N_PROCESSES][N_ADDRESSES], guint32 tag)
{
  int pid = g_test_rand_int_range(0, N_PROCESSES);
  int choice = g_test_rand_int_range(0, 20);

  if (choice == 0) {
    tl_mappings_forget(mappings, pid);
    memset(tags[pid], 0, sizeof tags[pid]);
  } else if (choice == 1) {
    tl_mappings_fork(mappings, (pid + 1) % N_PROCESSES, pid);
    memcpy(tags[pid], tags[(pid + 1) % N_PROCESSES], sizeof tags[pid]);
  } else {
    int start = g_test_rand_int_range(0, N_ADDRESSES);
    int end = g_test_rand_int_range(start, MIN(start + 20, N_ADDRESSES));

    tl_mappings_add(mappings, pid, &(TlMapping){start, end, .path = "file", .tag = tag});
    while (start < end)
      tags[pid][start++] = tag;
  }
}

static void
test_mappings(void)
{
  g_autoptr(TlMappings) mappings = tl_mappings_new();
  guint32 tags[N_PROCESSES][N_ADDRESSES] = {0};

  for (guint32 tag = 1; tag < 2000; tag++) {
    change_mappings(mappings, tags, tag);
    for (int i = 0; i < N_PROCESSES * N_ADDRESSES; i++) {
      const TlMapping *found = tl_mappings_find(mappings, i / N_ADDRESSES, i % N_ADDRESSES);
      g_assert_cmpuint(found ? found->tag : 0, ==, tags[i / N_ADDRESSES][i % N_ADDRESSES]);
    }
  }
}

static void
add_mapping(const TlMapping *mapping, gpointer mappings)
{
  tl_mappings_add(mappings, 1, mapping);
}

static void
test_process_maps(void)
{
  g_autoptr(TlMappings) mappings = tl_mappings_new();
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

  g_assert_true(tl_read_process_maps(getpid(), add_mapping, mappings, NULL));
  g_assert_false(tl_read_process_maps(-1, add_mapping, mappings, NULL));

  const TlMapping *code = tl_mappings_find(mappings, 1, GPOINTER_TO_SIZE(test_process_maps));
  g_assert_cmpstr(code->path, ==, program);
  g_assert_true(code->executable);
  g_assert_false(tl_mappings_find(mappings, 1, GPOINTER_TO_SIZE(program))->executable);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/symbols/demangle", test_demangle);
  g_test_add_func("/symbols/demangle-as-perf", test_demangle_as_perf);
  g_test_add_func("/symbols/demangle-gives-up", test_demangle_gives_up);
  g_test_add_func("/symbols/demangle-near-binders", test_demangle_near_binders);
  g_test_add_func("/symbols/demangle-long-names", test_demangle_long_names);
  g_test_add_func("/symbols/kernel", test_kernel_symbols);
  g_test_add_func("/symbols/range-index", test_range_index);
  g_test_add_func("/symbols/mappings", test_mappings);
  g_test_add_func("/symbols/process-maps", test_process_maps);
  return g_test_run();
}
