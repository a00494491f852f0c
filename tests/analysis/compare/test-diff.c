/* Runs the program that TRACELANE_CLI names. */
#include "traces.h"

#include <gio/gio.h>

#define HEADER "name,before,after,change\n"

static const char frames[] = "[{'ph':'X','pid':1,'tid':1,'name':'frame','ts':0,'dur':10},"
                             " {'ph':'X','pid':1,'tid':1,'name':'paint','ts':1,'dur':2},"
                             " {'ph':'X','pid':1,'tid':1,'name':'frame','ts':10,'dur':12},"
                             " {'ph':'X','pid':1,'tid':1,'name':'paint','ts':11,'dur':7}]";

static void
write_input(const char *name, const char *input)
{
  g_autofree char *text = g_strdelimit(g_strdup(input), "'", '"');

  test_write_file(name, text, -1);
}

static void
write_pair(const char *before, const char *after)
{
  write_input("old", before);
  write_input("new", after);
}

/* One sample in "work". */
static void
write_profile(const char *name, const char *unit, const char *weight)
{
  g_autofree char *text =
      g_strdup_printf("{'$schema':'https://www.speedscope.app/file-format-schema.json',"
                      "'shared':{'frames':[{'name':'work'}]},'profiles':[{'type':'sampled',"
                      "'name':'p','unit':'%s','startValue':0,'endValue':%s,'samples':[[0]],"
                      "'weights':[%s]}]}",
                      unit, weight, weight);

  write_input(name, text);
}

/* The file "old" is also piped in. @rows can be NULL, and @complaint is a pattern with * and ?. */
static void
assert_diff(const char *arguments, int status, const char *rows, const char *complaint)
{
  g_autofree char *folder = g_path_get_dirname(test_path("old"));
  g_autofree char *script =
      g_strdup_printf("cat old | \"$TRACELANE_CLI\" diff --format csv %s", arguments);
  const char *shell[] = {"/bin/sh", "-c", script, NULL};
  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  int outcome;

  g_assert_true(
      g_spawn_sync(folder, (char **)shell, NULL, 0, NULL, NULL, &output, &errors, &outcome, NULL));
  if (!g_pattern_match_simple(complaint, errors))
    g_assert_cmpstr(errors, ==, complaint);
  g_assert_cmpint(WEXITSTATUS(outcome), ==, status);
  if (rows)
    g_assert_cmpstr(output, ==, rows);
}

static void
test_rows(void)
{
  write_pair("main;gone 30\nmain;up 10\nmain;down 15\nmain;same 0.3\n",
             "main;same 0.1\nother;same 0.2\nmain;down 10\nmain;up 15\nmain;fresh 8.5\n");
  assert_diff("old new", 0,
              HEADER "gone,30,0,-30\nfresh,0,8.5,8.5\nup,10,15,5\ndown,15,10,-5\nmain,0,0,0\n"
                     "other,0,0,0\nsame,0.3,0.3,0\n",
              "");
}

static void
test_threshold(void)
{
  write_pair("main;a 1000\nmain;b 1000\n", "main;a 1001\nmain;b 1100\n");
  assert_diff("old new --fail-above 10", 0, NULL, "");
  assert_diff("old new --fail-above 9.9%", 3, HEADER "b,1000,1100,100\na,1000,1001,1\nmain,0,0,0\n",
              "tracelane-cli: b: *(+10.0%)\ntracelane-cli: 1 name grew by more than 9.9%\n");
  assert_diff("old new --fail-above 0.1", 3, NULL, "*1 name grew*");
  assert_diff("old new --fail-above 0", 3, NULL, "*: b: *: a: *2 names grew*");
  assert_diff("new old --fail-above 0", 0, NULL, "");
}

static void
test_small_names(void)
{
  write_pair("main;big 1000\nmain;small 1\n", "main;big 991\nmain;small 9\n");
  assert_diff("old new --fail-above 5", 0, NULL, "");
  write_input("new", "main;big 990\nmain;small 10\n");
  assert_diff("old new --fail-above 5", 3, NULL, "*: small: *");
  write_input("new", "main;big 990\nmain;fresh 10\n");
  assert_diff("old new --fail-above 100000", 3, NULL, "*: fresh: *(new)\n*");
  /* It had 1% before, though no longer. */
  write_pair("main;big 99\nmain;small 1\n", "main;big 400\nmain;small 2\n");
  assert_diff("old new --fail-above 50", 3, NULL, "*: big: *: small: *");
}

static void
test_ranges(void)
{
  static const char rows[] = HEADER "paint,2000,7000,5000\nframe,8000,5000,-3000\n";

  write_pair(frames, "main;a 1\n");
  assert_diff("old old --before-range 0us..10us --after-range 10us..22us", 0, rows, "");
  assert_diff("- - --before-range ..10us --after-range 10000..", 0, rows, "");
  assert_diff("- /dev/stdin --before-range ..0.01ms --after-range 0.01ms..", 0, rows, "");
  assert_diff("old old --shift 1=1ms --before-range ..10000 --after-range 1010000..", 0, rows, "");
  assert_diff("old old --after-range 1s..2s", 0,
              HEADER "frame,13000,0,-13000\npaint,9000,0,-9000\n", "*range after has nothing*");
  assert_diff("old old --after-range 2us..1us", 2, "", "*--after-range: the start is later*");
  assert_diff("new new --before-range 0..1", 2, "", "*--before-range needs a trace with times*");
}

static void
test_units(void)
{
  write_profile("old", "milliseconds", "1.1");
  write_profile("new", "nanoseconds", "1100000");
  write_profile("heap", "bytes", "64");
  assert_diff("old old", 0, HEADER "work,1.1,1.1,0\n", "");
  assert_diff("old new --fail-above 0", 0, HEADER "work,1100000,1100000,0\n", "*are in ns\n");
  assert_diff("old heap", 1, "",
              "*cannot compare: old has samples in ms; heap has samples in bytes\n");
  assert_diff("heap heap --unit ms", 1, "", "*cannot compare*");
}

static void
test_slices_against_samples(void)
{
  write_input("old", frames);
  write_profile("new", "nanoseconds", "5");
  write_input("empty", "{'traceEvents':[]}");
  assert_diff("old new", 1, "", "*cannot compare: old has slices; new has samples in ns\n");
  assert_diff("old old --of samples", 1, "", "*cannot compare*");
  assert_diff("old empty --fail-above 5", 1, "", "*empty has no slices or samples\n");
}

static void
test_addresses(void)
{
  write_pair("app 1 1.0: 5 cycles:\n\t1000 [unknown] (/a/libz.so)\n\t10 main (/a/app)\n\n"
             "app 1 2.0: 7 cycles:\n\t2000 [unknown] (/a/app)\n\t10 main (/a/app)\n\n",
             "app 2 1.0: 3 cycles:\n\t2000 [unknown] (/b/libz.so)\n\t20 main (/b/app)\n\n"
             "app 2 2.0: 2 cycles:\n\t3000 [unknown] (/b/libz.so)\n\t20 main (/b/app)\n\n"
             "app 2 3.0: 6 cycles:\n\t1000 [unknown] (/b/app)\n\t20 main (/b/app)\n\n");
  assert_diff("old new --fail-above 0", 0,
              HEADER "(no symbol in app),7,6,-1\n(no symbol in libz.so),5,5,0\nmain,0,0,0\n",
              "*Addresses with no symbol (2 before, 3 after)*");
  write_pair("main;read+0x1c 5\n", "main;read+0x20 4\nmain;read 1\n");
  assert_diff("old new", 0, HEADER "main,0,0,0\nread,5,5,0\n", "");
}

static void
test_wrong_usage(void)
{
  write_pair(frames, frames);
  assert_diff("old", 2, "", "*two traces*");
  assert_diff("old new old", 2, "", "*two traces*");
  assert_diff("old new --fail-above=-5", 2, "", "*a percentage*");
  assert_diff("old new --fail-above nan", 2, "", "*a percentage*");
  assert_diff("old new --before-range 1s", 2, "", "*is not a range*");
  assert_diff("old absent", 1, "", "*absent*");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/diff/rows", test_rows);
  g_test_add_func("/diff/threshold", test_threshold);
  g_test_add_func("/diff/small-names", test_small_names);
  g_test_add_func("/diff/ranges", test_ranges);
  g_test_add_func("/diff/units", test_units);
  g_test_add_func("/diff/slices-against-samples", test_slices_against_samples);
  g_test_add_func("/diff/addresses", test_addresses);
  g_test_add_func("/diff/wrong-usage", test_wrong_usage);
  return g_test_run();
}
