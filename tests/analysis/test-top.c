/* Runs the program that TRACELANE_CLI names. */
#include "traces.h"

#include <gio/gio.h>

static const char slices[] = "[{'ph':'X','pid':1,'tid':1,'name':'walk','ts':1,'dur':10},"
                             " {'ph':'X','pid':1,'tid':1,'name':'walk','ts':2,'dur':8},"
                             " {'ph':'X','pid':1,'tid':1,'name':'read','ts':3,'dur':6}]";

static const char stacks[] = "main;walk;walk 0.1\nmain;walk 0.2\nmain;read 4\n";

/* Checks standard output, or after a failure that standard error has @expected in it. */
static void
assert_top(const char *input, const char *options, int status, const char *expected)
{
  g_autofree char *text = g_strdelimit(g_strdup(input), "'", '"');
  g_autofree char *program = g_shell_quote(g_getenv("TRACELANE_CLI"));
  g_autofree char *path = g_shell_quote(test_write_file("trace", text, -1));
  g_autofree char *command = g_strdup_printf("%s top %s --format csv %s", program, path, options);
  g_autofree char *output = NULL;
  g_autofree char *complaint = NULL;
  int outcome;

  g_assert_true(g_spawn_command_line_sync(command, &output, &complaint, &outcome, NULL));
  g_assert_cmpint(WEXITSTATUS(outcome), ==, status);
  if (status == 0)
    g_assert_cmpstr(output, ==, expected);
  else
    g_assert_nonnull(strstr(complaint, expected));
}

static void
test_slices(void)
{
  assert_top(slices, "", 0, "name,count,self,total\nread,1,6000,6000\nwalk,2,4000,10000\n");
  assert_top(slices, "--to 3us", 0, "name,count,self,total\nwalk,2,2000,3000\nread,1,1000,1000\n");
  assert_top(slices, "--from 10000", 0, "name,count,self,total\nwalk,1,1000,1000\n");
  assert_top(slices, "--from 1s", 0, "name,count,self,total\n");
  assert_top(slices, "--of samples", 0, "name,count,self,total\n");
}

static void
test_samples(void)
{
  assert_top(stacks, "", 0, "name,count,self,total\nread,1,4,4\nwalk,2,0.3,0.3\nmain,3,0,4.3\n");
}

static void
test_wrong_usage(void)
{
  assert_top(slices, "--of threads", 2, "slices or samples");
  assert_top(slices, "--from 2us --to 1us", 2, "later than");
  assert_top(stacks, "--from 1us", 2, "a trace with times");
  assert_top(stacks, "--unit bytes", 2, "only in: samples");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/top/slices", test_slices);
  g_test_add_func("/top/samples", test_samples);
  g_test_add_func("/top/wrong-usage", test_wrong_usage);
  return g_test_run();
}
