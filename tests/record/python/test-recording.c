/* Records real programs with the interpreter in TRACELANE_TEST_PYTHON, or else with Debian's. */
#include "permission.h"
#include "record/scripts.h"

#include <gio/gio.h>

/* A row for each stack: its functions, and those with file and line, from the outermost. */
#define PATHS                                                                                      \
  "with recursive step as (select stack.id, parent_id, name, "                                     \
  "  replace(name, rtrim(name, replace(name, '.', '')), '') || ':' || file || ':' || line place "  \
  "  from stack join frame on frame.id = frame_id), "                                              \
  "path as (select id, name names, place places from step where parent_id is null union all "      \
  "  select step.id, names || ';' || name, places || ';' || place "                                \
  "  from step join path on path.id = parent_id), "                                                \
  "seen as (select sample.*, thread.name thread, tid, upid, names, places "                        \
  "  from sample join thread using (utid) join path on path.id = stack_id), "                      \
  "usual as (select thread, tid, names, places, max(n) from "                                      \
  "  (select *, count(*) n from seen group by utid, stack_id) group by utid) "

#define ENDED_UNSAMPLED "The program ended before a sample"

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

typedef struct {
  int status;
  char *output;
  char *errors;
  TlTrace *trace;
} Run;

static void
run_clear(Run *run)
{
  g_free(run->output);
  g_free(run->errors);
  g_clear_pointer(&run->trace, tl_trace_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static const char *
python(void)
{
  const char *chosen = g_getenv("TRACELANE_TEST_PYTHON");
  return chosen ? chosen : "/usr/bin/python3";
}

static const char *
program(const char *name)
{
  return g_test_get_filename(G_TEST_DIST, "programs", name, NULL);
}

static Run
spawn(const char *const *words)
{
  Run run = {0};
  g_autoptr(GError) error = NULL;

  g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &run.output,
               &run.errors, &run.status, &error);
  g_assert_no_error(error);
  g_strchomp(run.output);
  return run;
}

static Run
try_recording(const char *const *target)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  test_write_file("trace", "", 0);
  g_strv_builder_add_many(builder, g_getenv("TRACELANE_CLI"), "record", "--python", "-o",
                          test_path("trace"), NULL);
  g_strv_builder_addv(builder, (const char **)target);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return spawn((const char *const *)words);
}

static Run
record(const char *const *target)
{
  Run run = try_recording(target);

  if (run.status != 0)
    g_error("The recording failed: %s", run.errors);
  run.trace = test_load_path(test_path("trace"));
  return run;
}

static bool
has_gil(void)
{
  g_auto(Run) run = spawn(
      WORDS(python(), "-c", "import sys; print(getattr(sys, '_is_gil_enabled', lambda: True)())"));

  return g_str_equal(run.output, "True");
}

static void
assert_stack_ends(TlTrace *trace, const char *thread, const char *ending)
{
  g_autofree char *sql = g_strdup_printf(
      PATHS "select substr(names, -length('%s')) from usual where thread = '%s'", ending, thread);

  test_assert_rows(trace, sql, ending);
}

static void
test_names(void)
{
  g_auto(Run) run = record(WORDS("--", python(), program("names.py")));

  test_assert_rows(run.trace,
                   PATHS "select thread, tid, places from usual where thread != 'MainThread' "
                         "order by thread",
                   run.output);
  assert_stack_ends(run.trace, "methods",
                    "Thread.run;main.<locals>.<lambda>;Base.inherited;Cart.total;Cart.make;"
                    "Cart.helper;park");
  assert_stack_ends(run.trace, "decorated", "wrapper;Cart.checked;park");
  assert_stack_ends(run.trace, "constructor",
                    "hot_constructor;Base.__init__;Base.__init__.<locals>.<lambda>;park");
  assert_stack_ends(run.trace, "generator", "Thread.run;generator;Cart.items;park");
  assert_stack_ends(run.trace, "coroutine", "Handle._run;coroutine;Cart.fetch;park");
  assert_stack_ends(run.trace, "wide é計𠀀", "größe;計算;𠀀;<module>;park");
}

static void
test_gil_and_idleness(void)
{
  g_auto(Run) run = record(WORDS("--", python(), program("gil.py")));

  test_assert_rows(run.trace,
                   PATHS "select thread, round(avg(extract_arg(arg_set_id, 'holds_gil'))), "
                         "round(avg(extract_arg(arg_set_id, 'idle'))) from seen "
                         "where thread != 'MainThread' group by 1 order by 1",
                   has_gil() ? "compute|1.0|0.0\nrest|0.0|1.0" : "compute|NULL|0.0\nrest|NULL|1.0");
  test_assert_rows(run.trace,
                   "select track.name, slice.name, min(dur) >= 0 from slice join track on track.id "
                   "= track_id where slice.name != 'MainThread' group by 1, 2 "
                   "order by sum(dur) desc limit 1",
                   has_gil() ? "GIL|compute|1" : "");
}

/* Each sample weighs the time since the one before, however late it is. */
static void
test_weights(void)
{
  g_auto(Run) run = record(WORDS("--", python(), program("family.py"), "executed"));

  test_assert_rows(run.trace,
                   "select unit, avg(weight = gap) > 0.8 from (select unit, weight, "
                   "ts - lag(ts) over (order by ts) gap from sample) group by unit",
                   "ns|1");
}

static void
test_reused_addresses(void)
{
  g_auto(Run) run = record(WORDS("--", python(), program("reuse.py")));

  /* A free-threaded build is slow to free code. */
  if (has_gil())
    g_assert_cmpint(g_ascii_strtoll(run.output, NULL, 10), <, 50);
  test_assert_rows(run.trace,
                   "select count(distinct callee.name) > 10, "
                   "sum(callee.name != 'made_' || caller.line) from stack s "
                   "join frame callee on callee.id = s.frame_id join stack p on p.id = s.parent_id "
                   "join frame caller on caller.id = p.frame_id where callee.name like 'made%'",
                   "1|0");
}

static void
test_family(void)
{
  g_auto(Run) run = record(WORDS("--", "sh", "-c", "sleep 0.1; exec \"$@\"", "sh", python(),
                                 program("family.py"), "main"));

  test_assert_rows(
      run.trace,
      "select count(distinct frame.name), count(distinct upid), min(tid = pid) "
      "from sample join stack on stack.id = stack_id join frame on frame.id = frame_id "
      "join thread using (utid) join process using (upid) "
      "where frame.name in ('forked', 'spawned', 'grandchild', 'executed')",
      "4|4|1");
}

static void
test_returning_thread(void)
{
  g_auto(Run) run = record(WORDS("--", python(), program("visitor.py")));

  test_assert_rows(run.trace, "select name from thread where name != 'MainThread'", "visitor");
}

static void
test_beside_native(void)
{
  if (skip_unless_sampling())
    return;

  g_auto(Run) run = record(WORDS("--jit", "--", python(), program("visitor.py")));
  test_assert_rows(run.trace,
                   "select name, utid in (select utid from sched) from thread where tid > 0 "
                   "order by 1",
                   "MainThread|1\nvisitor|1");
}

static void
test_status_of_failure(void)
{
  g_auto(Run) run = try_recording(WORDS("--", "sh", "-c", "exit 3"));

  g_assert_nonnull(strstr(run.errors, ENDED_UNSAMPLED));
  g_assert_cmpint(WEXITSTATUS(run.status), ==, 3);
}

/* A tick may find the interpreter absent, half loaded or ready, which must make no difference. */
static void
test_no_code(void)
{
  for (int round = 0; round < 5; round++) {
    g_auto(Run) run = try_recording(WORDS("--rate", "20000", "--", python(), "--version"));

    g_assert_nonnull(strstr(run.errors, ENDED_UNSAMPLED));
    g_assert_cmpint(WEXITSTATUS(run.status), ==, 1);
  }
}

static void
test_virtual_environment(void)
{
  g_auto(Run) made =
      spawn(WORDS(python(), "-m", "venv", "--without-pip", "--copies", test_path("environment")));
  g_assert_cmpint(made.status, ==, 0);

  g_auto(Run) run =
      record(WORDS("--", test_path("environment/bin/python"), program("family.py"), "executed"));
  assert_stack_ends(run.trace, "MainThread", "<module>;executed");
}

static void
test_by_pid(void)
{
  /* It ends once the recorder has a sample, which is when the file gets its name. */
  const char *code = "import os, sys, time\n"
                     "def wait():\n"
                     "  print(os.getpid(), flush=True)\n"
                     "  while not os.path.getsize(sys.argv[1]): time.sleep(0.1)\n"
                     "wait()";
  g_autoptr(GSubprocess) child =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, python(), "-c", code,
                       test_write_file("trace", "", 0), NULL);
  g_autofree char *pid = g_strdup_printf("%d", read_number(child));
  g_auto(Run) run = spawn(WORDS(g_getenv("TRACELANE_CLI"), "record", "--python", "-o",
                                test_path("trace"), "--pid", pid));

  g_subprocess_force_exit(child);
  g_subprocess_wait(child, NULL, NULL);
  if (strstr(run.errors, "ptrace_scope")) {
    g_test_skip("This system lets a process read only its descendants");
    return;
  }
  run.trace = test_load_path(test_path("trace"));
  assert_stack_ends(run.trace, "MainThread", "<module>;wait");
}

static void
test_deep_stack(void)
{
  const char *code = "import sys, time\n"
                     "sys.setrecursionlimit(9000)\n"
                     "def down(n): down(n - 1) if n else time.sleep(0.4)\n"
                     "down(5000)";
  g_auto(Run) run = record(WORDS("--", python(), "-c", code));

  test_assert_rows(run.trace, "select max(depth) from stack", "4096");
  test_assert_rows(run.trace,
                   "select depth from stack join frame on frame.id = frame_id "
                   "where name = '[truncated]'",
                   "0");
}

static void
test_refusals(void)
{
  static const char *const cases[][3] = {
      {"impostor-plain", "030f00f0", "Cannot record Python 3.15:"},
      {"impostor-plain", "040c00f0", "Cannot record Python 4.12:"},
      {"impostor-plain", "030e00a3", "a preview of Python 3.14"},
      {"impostor-plain", "030b02f0", "this build of Python 3.11"},
      {"impostor-plain", "030d00f0", "this build of Python 3.13"},
      {"impostor-plain", "0", ENDED_UNSAMPLED},
      {"impostor-debug", "030c00f0", "a debug build"},
      {"impostor-pypy", "0", "PyPy"},
      {"impostor-old", "0", "older than 3.6"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Run) run = try_recording(
        WORDS("--", g_test_get_filename(G_TEST_BUILT, cases[i][0], NULL), cases[i][1]));
    g_test_message("%s", run.errors);
    g_assert_cmpint(run.status, !=, 0);
    g_assert_nonnull(strstr(run.errors, cases[i][2]));
  }
}

static void
test_refused_child(void)
{
  g_auto(Run) run =
      record(WORDS("--", python(), "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])",
                   g_test_get_filename(G_TEST_BUILT, "impostor-plain", NULL), "030f00f0"));

  test_assert_rows(run.trace, "select kind from problem where message like '%3.15%'",
                   "unknown_python");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/python/names", if_permitted(test_names));
  g_test_add_func("/python/gil-and-idleness", if_permitted(test_gil_and_idleness));
  g_test_add_func("/python/weights", if_permitted(test_weights));
  g_test_add_func("/python/reused-addresses", if_permitted(test_reused_addresses));
  g_test_add_func("/python/family", if_permitted(test_family));
  g_test_add_func("/python/returning-thread", if_permitted(test_returning_thread));
  g_test_add_func("/python/beside-native", if_permitted(test_beside_native));
  g_test_add_func("/python/status-of-failure", if_permitted(test_status_of_failure));
  g_test_add_func("/python/no-code", if_permitted(test_no_code));
  g_test_add_func("/python/virtual-environment", if_permitted(test_virtual_environment));
  g_test_add_func("/python/by-pid", if_permitted(test_by_pid));
  g_test_add_func("/python/deep-stack", if_permitted(test_deep_stack));
  g_test_add_func("/refusal/target", if_permitted(test_refusals));
  g_test_add_func("/refusal/child", if_permitted(test_refused_child));
  return g_test_run();
}
