/* Runs the program that TRACELANE_CLI names. */
#include "traces.h"

#include <gio/gio.h>

#define SWITCH(time, from, state, to)                                                              \
  "x-" #from " [000] d..2 0.0000" #time ": sched_switch: prev_comm=t" #from " prev_pid=" #from     \
  " prev_prio=120 prev_state=" #state " ==> next_comm=t" #to " next_pid=" #to " next_prio=120\n"
#define WAKING(time, flags, by, woken)                                                             \
  "x-" #by " [000] " flags " 0.0000" #time ": sched_waking: comm=t" #woken " pid=" #woken          \
  " prio=120 target_cpu=000\n"
#define MARKER(time, by, text)                                                                     \
  "x-" #by " [000] .... 0.0000" #time ": tracing_mark_write: " text "\n"

static const char *const request[] = {
    MARKER(00, 1, "B|1|request"), SWITCH(00, 1, S, 2),
    MARKER(05, 2, "B|2|query"),   SWITCH(10, 2, D, 3),
    WAKING(17, "d.h2", 3, 2),     SWITCH(20, 3, R, 2),
    WAKING(70, "d..2", 2, 1),     SWITCH(81, 2, S, 1),
    MARKER(82, 1, "E|1"),         NULL,
};
static const char *const no_wakeups[] = {SWITCH(00, 1, S, 2), SWITCH(10, 2, S, 1), NULL};

/* The expected texts are patterns with * and ?. */
static void
assert_why(const char *const *lines, const char *options, int status, const char *output_pattern,
           const char *complaint_pattern)
{
  g_autofree char *text = g_strjoinv("", (GStrv)lines);
  g_autofree char *program = g_shell_quote(g_getenv("TRACELANE_CLI"));
  g_autofree char *path = g_shell_quote(test_write_file("trace", text, -1));
  g_autofree char *command = g_strdup_printf("%s why %s %s", program, path, options);
  g_autofree char *output = NULL;
  g_autofree char *complaint = NULL;
  int outcome;

  g_assert_true(g_spawn_command_line_sync(command, &output, &complaint, &outcome, NULL));
  if (!g_pattern_match_simple(output_pattern, output) ||
      !g_pattern_match_simple(complaint_pattern, complaint))
    g_error("%s printed\n%s\nand said\n%s", options, output, complaint);
  g_assert_cmpint(WEXITSTATUS(outcome), ==, status);
}

#define SENTENCE                                                                                   \
  "82.0 µs: 60.0 µs running in t2, 14.0 µs waiting for a CPU, 7.00 µs in disk wait, 1.00 µs " \
  "running in t1\n"

static void
test_rows(void)
{
  assert_why(request, "--tid 1 --format csv", 0,
             "ts,dur,tid,thread,state,woken_by,wakes_tid\n"
             "0,10000,2,t2,Running,,1\n10000,7000,2,t2,D,IRQ,1\n17000,3000,2,t2,R,,1\n"
             "20000,50000,2,t2,Running,,1\n70000,11000,1,t1,R,,\n81000,1000,1,t1,Running,,\n",
             "*" SENTENCE);
  assert_why(request, "--tid 1", 0, "*Running*\n\n" SENTENCE, "");
}

static void
test_ranges(void)
{
  assert_why(request, "--tid 1 --format csv --from 75us --to 100us", 0,
             "*tid\n75000,6000,1,t1,R,,\n81000,1000,1,t1,Running,,\n82000,18000,1,t1,,,\n", "*");
  assert_why(request, "--tid 1 --format json --from 5 --to 5", 0, "[]\n", "*");
}

static void
test_details(void)
{
  assert_why(request, "--tid 1 --format csv --details --from 69us --to 71us", 0,
             "*wakes_tid,sleeper_in,waker_in,cpu,held_by_tid\n"
             "69000,1000,2,t2,Running,,1,request,query,,\n70000,1000,1,t1,R,,,request,query,0,2\n",
             "*");
}

static void
test_complaints(void)
{
  assert_why(no_wakeups, "--tid 1 --format csv", 0, "*\n0,10000,1,t1,S,,\n", "*has no wakeups*");
  assert_why(request, "", 2, "", "*--tid must say*");
  assert_why(request, "--tid one", 2, "", "*not “one”*");
  assert_why(request, "--tid 9", 2, "", "*no thread has the tid 9*");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/why/rows", test_rows);
  g_test_add_func("/why/ranges", test_ranges);
  g_test_add_func("/why/details", test_details);
  g_test_add_func("/why/complaints", test_complaints);
  return g_test_run();
}
