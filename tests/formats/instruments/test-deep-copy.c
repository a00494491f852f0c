#include "formats/instruments/quantity.h"
#include "queries.h"
#include "support/cuts.h"

#define WEIGHTS                                                                                    \
  WITH_PATHS "select text, cast(weight as int), unit from sample join path using (stack_id) "      \
             "order by text"

static const char recent[] = "Weight\tSelf Weight\tSymbol Names\n"
                             "2.45 s\u2007 100.0%\t0 s\t demo server (500)\n"
                             "2.00 s  81.6%\t-\t  Main Thread  0x1001\n"
                             "2.00 s   0.0%\t250.50 ms\t   run(int, char**)\n"
                             "1.75 s   0.0%\t1.75 s\t    worker  0x2\n"
                             "450.00 ms  18.4%\t450.00 ms\t  start (2)\n";

static void
test_owners(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(recent, -1);

  test_assert_rows(trace, WEIGHTS,
                   "run(int, char**)|250500000|ns\nrun(int, char**);worker  0x2|1750000000|ns\n"
                   "start (2)|450000000|ns");
  test_assert_rows(trace,
                   "select ts, tid, t.name, pid, p.name from sample join thread t using (utid) "
                   "join process p using (upid) order by weight limit 2",
                   "NULL|4097|Main Thread|500|demo server\nNULL|NULL|NULL|500|demo server");
  test_assert_rows(trace, PROBLEMS, "");
}

static void
test_unit_in_title(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("Running Time\tSelf (ms)\t\tSymbol Name\r\n"
                                             "7.0ms   99.9%\t2\t \tstart\r\n"
                                             "5.0ms   70.0%\t5\t \t main",
                                             -1);

  test_assert_rows(trace, WEIGHTS, "start|2000000|ns\nstart;main|5000000|ns");

  g_autoptr(TlTrace) untitled =
      test_load_bytes("Running Time\tSelf\t\tSymbol Name\n7.0ms  100.0%\t2.5\t \tstart\n", -1);
  test_assert_rows(untitled, WEIGHTS, "start|2500000|ns");
}

static void
test_no_self_column(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("Bytes Used\tCount\t\tSymbol Name\n"
                                             " 3.00 KB  100.0%\t3\t \tstart\n"
                                             " 2.00 KB   66.0%\t2\t \t a\n"
                                             " 2.00 KB   66.0%\t2\t \t  malloc\n"
                                             " 24 Bytes   1.0%\t1\t \t b\n",
                                             -1);

  test_assert_rows(trace, WEIGHTS, "start|1000|bytes\nstart;a;malloc|2048|bytes\nstart;b|24|bytes");
}

static void
test_quantities(void)
{
  static const struct {
    const char *text;
    double amount;
  } cases[] = {
      {"12.50 Gc   25.0%", 12.5e9}, {"1.5 µs", 1500},         {"2 min", 120e9},
      {"4,93 s", 4.93e9},           {"1,234.5 ms", 1234.5e6}, {"1.234,5 ms", 1234.5e6},
      {"1,234 ns", 1234},           {"17  3.0%", 17},
  };
  TlXctraceQuantity quantity;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_true(tl_xctrace_parse_quantity(tl_span(cases[i].text), tl_span("Weight"), &quantity));
    g_assert_cmpfloat(quantity.amount, ==, cases[i].amount);
  }
  g_assert_false(tl_xctrace_parse_quantity(tl_span("3 parsecs"), tl_span("Weight"), &quantity));
}

static void
test_bad_lines(void)
{
  g_autoptr(TlTrace) trace =
      test_load_bytes("Weight\tSymbol Names\n3 ns\ta\nsoon\t b\n1 ns\t  c\n", -1);

  test_assert_rows(trace, WEIGHTS, "a|2|ns\na;b;c|1|ns");
  test_assert_rows(trace, "select count from problem where message like '%line 3%'", "1");
  test_assert_refused(test_write_file("titles.txt", "Weight\tSymbol Name\n", -1), "line 2");
}

/* Nothing marks the end of a deep copy, so only a cut before a line's name can be noticed. */
static void
test_cut_at_every_offset(void)
{
  /* Nothing marks the end of a name. */
  test_cut_everywhere(&(TestCuts){recent, -1, .looks_whole = "(\n|\t +[^\t\n ][^\t\n]*)$",
                                  .last_value_can_be_short = true});
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/instruments/deep-copy/owners", test_owners);
  g_test_add_func("/instruments/deep-copy/unit-in-title", test_unit_in_title);
  g_test_add_func("/instruments/deep-copy/no-self-column", test_no_self_column);
  g_test_add_func("/instruments/deep-copy/quantities", test_quantities);
  g_test_add_func("/instruments/deep-copy/bad-lines", test_bad_lines);
  g_test_add_func("/instruments/deep-copy/cut-at-every-offset", test_cut_at_every_offset);
  return g_test_run();
}
