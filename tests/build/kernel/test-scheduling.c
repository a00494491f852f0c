#include "script.h"
#include "traces.h"

#define SCHED_ROWS                                                                                 \
  "select cpu, ts, dur, tid, end_state from sched join thread using (utid) order by cpu, ts"
#define STATE_ROWS                                                                                 \
  "select t.tid, ts, dur, state, w.tid from thread_state s join thread t using (utid) "            \
  "left join thread w on w.utid = waker_utid order by t.tid, ts"
#define EVENT_THREADS "select ts, tid from event left join thread using (utid) order by event.id"

static void
test_states_by_dialect(void)
{
  static const struct {
    TlTracer tracer;
    gint64 bits;
    const char *state;
  } cases[] = {
      {{TL_TRACER_LTTNG_KERNEL, "3.6.0", {2, 1, 0}}, 512, "R+"},
      {{TL_TRACER_LTTNG_KERNEL, "3.10.0", {2, 4, 0}}, 512, "P"},
      {{TL_TRACER_LTTNG_KERNEL, "3.10.0", {2, 4, 0}}, 2048, "R+"},
      {{TL_TRACER_LTTNG_KERNEL, "4.4.0", {2, 8, 0}}, 130, "DK"},
      {{TL_TRACER_LTTNG_KERNEL, "4.4.0", {2, 8, 0}}, 1026, "I"},
      {{TL_TRACER_LTTNG_KERNEL, "4.4.0", {2, 12, 0}}, 64, "x"},
      {{TL_TRACER_LTTNG_KERNEL, "4.15.0-65-generic", {2, 10, 11}}, 258, "DK"},
      {{TL_TRACER_LTTNG_KERNEL, "4.15.0", {2, 10, 11}}, 128, "x"},
      {{TL_TRACER_LTTNG_KERNEL, "4.15.0", {2, 10, 12}}, 128, "I"},
      {{TL_TRACER_LTTNG_KERNEL, "4.15.0", {2, 9, 14}}, 128, "x"},
      {{TL_TRACER_LTTNG_KERNEL, "4.15.0", {2, 9, 15}}, 128, "I"},
      {{TL_TRACER_LTTNG_KERNEL, "6.1.0", {2, 13, 9}}, 256, "R+"},
      {{TL_TRACER_PERF, "5.4.0"}, 32, "Z"},
      {{TL_TRACER_FTRACE}, 2048, "R+"},
      {{TL_TRACER_FTRACE}, 64, "x"},
      {{TL_TRACER_LTT_0}, 16, "Z"},
      {{TL_TRACER_LTT_0}, 65, "S"},
      {{TL_TRACER_LTT_0}, 128, "x"},
      {{TL_TRACER_LTT_2}, 130, "DK"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *lines =
        g_strdup_printf("1 0 sched_switch prev_pid=0 prev_state=0 next_pid=7\n"
                        "2 0 sched_switch prev_pid=7 prev_state=%" G_GINT64_FORMAT " next_pid=0\n",
                        cases[i].bits);
    g_autoptr(TlTrace) trace = test_run_scripts(&(TestScript){cases[i].tracer, lines}, 1);

    test_assert_rows(trace, "select end_state from sched where ts = 1", cases[i].state);
  }
}

static void
test_priority(void)
{
  const char *lines = "1 0 sched_switch prev_tid=0 next_tid=7 next_prio=20\n";
  g_autoptr(TlTrace) lttng = test_run_script(TL_TRACER_LTTNG_KERNEL, lines);
  g_autoptr(TlTrace) ftrace = test_run_script(TL_TRACER_FTRACE, lines);
  g_autoptr(TlTrace) ltt = test_run_script(TL_TRACER_LTT_0, "1 0 process.schedchange out=0 in=7\n");

  test_assert_rows(lttng, "select priority from sched", "120");
  test_assert_rows(ftrace, "select priority from sched", "20");
  test_assert_rows(ltt, "select priority from sched", "NULL");
}

static void
test_compact_records(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_FTRACE, "5 0 sched_waking pid=7 comm=a\n"
                                        "10 0 sched_switch prev_state=0 next_pid=7 next_comm=a\n"
                                        "15 0 sched_waking pid=8 comm=b\n"
                                        "20 0 sched_switch prev_state=1 next_pid=8 next_comm=b\n");

  test_assert_rows(trace, SCHED_ROWS, "0|10|10|7|S\n0|20|-1|8|NULL");
  test_assert_rows(trace, STATE_ROWS,
                   "7|5|5|R|NULL\n7|10|10|Running|NULL\n7|20|-1|S|NULL\n"
                   "8|15|5|R|7\n8|20|-1|Running|NULL");
  test_assert_rows(trace, EVENT_THREADS, "5|NULL\n10|NULL\n15|7\n20|7");
}

static void
test_late_wakeup_only_stands_in(void)
{
  g_autoptr(TlTrace) alone = test_run_script(TL_TRACER_FTRACE, "2 0 sched_wakeup @tid=3 pid=7\n");
  g_autoptr(TlTrace) both = test_run_script(TL_TRACER_FTRACE, "2 0 sched_wakeup @tid=3 pid=7\n"
                                                              "4 0 sched_waking @tid=3 pid=8\n");

  test_assert_rows(alone, STATE_ROWS, "7|2|-1|R|3");
  test_assert_rows(both, STATE_ROWS, "8|4|-1|R|3");
}

static void
test_before_the_first_switch(void)
{
  for (guint overwritten = 0; overwritten < 2; overwritten++) {
    const TestScript scripts[] = {
        {{TL_TRACER_LTT_2}, "1 0 fs.open\n6 0 fs.open\n7 1 fs.open\n"},
        {{TL_TRACER_LTT_2, .overwritten = overwritten},
         "5 0 kernel.timer\n9 0 kernel.sched_schedule prev_pid=3 next_pid=4\n"},
        {{TL_TRACER_LTT_2}, "8 -1 user.a @tid=3\n10 -1 user.a @tid=3\n11 -1 user.a @tid=4\n"},
    };
    g_autoptr(TlTrace) trace = test_run_scripts(scripts, G_N_ELEMENTS(scripts));

    test_assert_rows(trace,
                     "select tid from event e left join thread using (utid) "
                     "where e.name = 'fs.open' order by ts",
                     overwritten ? "NULL\n3\nNULL" : "3\n3\nNULL");
    test_assert_rows(trace, "select cpu from event where name = 'user.a'", "0\nNULL\n0");
  }
}

static void
test_unusable_records(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_FTRACE, "-9223372036854775807 0 sched_switch next_pid=5\n"
                                        "1 0 sched_switch prev_pid=0 next_pid=7\n"
                                        "2 0 sched_switch prev_pid=7 next_pid=text\n"
                                        "3 -1 sched_switch prev_pid=7 next_pid=8\n");

  test_assert_rows(trace, SCHED_ROWS, "0|1|-1|7|NULL");
  test_assert_rows(trace, "select kind, count from problem order by kind",
                   "time_out_of_range|1\nunusable_switches|2");
}

static void
test_counters(void)
{
  g_autoptr(TlTrace) trace =
      test_run_script(TL_TRACER_LTTNG_KERNEL, "1 0 power_cpu_frequency state=800 cpu_id=2\n"
                                              "2 0 cpu_idle state=4294967295 cpu_id=1\n");

  test_assert_rows(trace,
                   "select name, cpu, cast(value as integer) from counter "
                   "join track on track.id = track_id order by ts",
                   "cpufreq|2|800\ncpuidle|1|4294967295");
}

/* Each record's field is its number in the input. */
static void
assert_merged(TlTrace *trace, guint count)
{
  g_autofree char *expected = g_strdup_printf("%u|0", count);

  test_assert_rows(trace,
                   "select count(*), sum(step <= 0) from (select ts * 1000000 + int_value - "
                   "lag(ts * 1000000 + int_value) over (order by e.id) as step "
                   "from event e join args using (arg_set_id))",
                   expected);
}

/* Equal times keep the order of their streams, and then their order in the stream. */
static void
test_merge_of_long_disordered_streams(void)
{
  g_autoptr(GString) many = g_string_new(NULL);

  for (guint i = 0; i < 150000; i++)
    g_string_append_printf(many, "%d 0 a n=%u\n", g_test_rand_int_range(0, 5000), i);

  const TestScript scripts[] = {{{TL_TRACER_OTHER}, many->str},
                                {{TL_TRACER_OTHER}, ""},
                                {{TL_TRACER_OTHER}, "0 0 b n=150000\n2500 0 b n=150001\n"}};
  g_autoptr(TlTrace) trace = test_run_scripts(scripts, G_N_ELEMENTS(scripts));

  assert_merged(trace, 150002);
}

/* Batches end inside runs of equal times, and some streams are far busier than others. */
static void
test_merge_of_many_uneven_streams(void)
{
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  TestScript scripts[90];
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS(scripts); i++) {
    GString *lines = g_string_new(NULL);
    int ts = g_test_rand_int_range(0, 40);

    for (int left = g_test_rand_int_range(1, i % 9 ? 200 : 3000); left > 0; left--) {
      ts += g_test_rand_int_range(0, 1 + (int)i * 10) == 0;
      g_string_append_printf(lines, "%d 0 a n=%u\n", ts, count++);
    }
    scripts[i] = (TestScript){{TL_TRACER_OTHER}, lines->str};
    g_ptr_array_add(texts, g_string_free(lines, FALSE));
  }

  g_autoptr(TlTrace) trace = test_run_scripts(scripts, G_N_ELEMENTS(scripts));
  assert_merged(trace, count);
}

/* Random schedules, against rows that are worked out by searching the whole list for each. */

#define N_CPUS 3
#define N_TIDS 6
#define N_STEPS 300

/* Step N happens at time N. */
typedef struct {
  bool is_switch;
  guint cpu;
  guint former;
  guint state;
  /* Switched in, or woken. */
  guint subject;
} Step;

static const char *const state_names[] = {"R", "S", "D"};

static void
invent_steps(Step *steps, GString *const *streams)
{
  guint running[N_CPUS] = {0};

  for (guint ts = 0; ts < N_STEPS; ts++) {
    Step *step = &steps[ts];
    bool follows_loss = g_test_rand_int_range(0, 10) == 0;

    *step = (Step){.is_switch = g_test_rand_bit(),
                   .cpu = g_test_rand_int_range(0, N_CPUS),
                   .state = g_test_rand_int_range(0, G_N_ELEMENTS(state_names))};
    step->former = follows_loss ? (guint)g_test_rand_int_range(0, N_TIDS) : running[step->cpu];
    step->subject = (step->former + g_test_rand_int_range(1, N_TIDS)) % N_TIDS;
    if (step->is_switch) {
      running[step->cpu] = step->subject;
      g_string_append_printf(streams[step->cpu],
                             "%u %u sched_switch prev_tid=%u prev_state=%u next_tid=%u\n", ts,
                             step->cpu, step->former, step->state, step->subject);
    } else {
      g_string_append_printf(streams[step->cpu], "%u %u sched_waking tid=%u\n", ts, step->cpu,
                             step->subject);
    }
  }
}

/* The nearest switch on the same CPU in that direction, or -1. */
static int
find_switch(const Step *steps, int from, int direction)
{
  for (int ts = from + direction; ts >= 0 && ts < N_STEPS; ts += direction)
    if (steps[ts].is_switch && steps[ts].cpu == steps[from].cpu)
      return ts;
  return -1;
}

static char *
expected_sched(const Step *steps)
{
  GString *rows = g_string_new(NULL);

  for (guint cpu = 0; cpu < N_CPUS; cpu++) {
    for (int ts = 0; ts < N_STEPS; ts++) {
      if (!steps[ts].is_switch || steps[ts].cpu != cpu)
        continue;

      int end = find_switch(steps, ts, 1);
      bool is_known = end >= 0 && steps[end].former == steps[ts].subject;
      g_string_append_printf(rows, "%u|%d|%d|%u|%s\n", cpu, ts, end < 0 ? -1 : end - ts,
                             steps[ts].subject, is_known ? state_names[steps[end].state] : "NULL");
    }
  }
  return g_strchomp(g_string_free(rows, FALSE));
}

/* The state that the step puts the thread in, or NULL if it changes nothing. */
static const char *
state_after(const Step *step, guint tid, const char *state)
{
  if (step->is_switch && step->former == tid)
    return state_names[step->state];
  if (step->subject != tid)
    return NULL;
  if (step->is_switch)
    return "Running";
  return state[0] == 'R' ? NULL : "R";
}

static void
append_waker(GString *rows, const Step *steps, int ts)
{
  int before = find_switch(steps, ts, -1);
  int after = find_switch(steps, ts, 1);

  if (steps[ts].is_switch || (before < 0 && after < 0))
    g_string_append(rows, "NULL\n");
  else
    g_string_append_printf(rows, "%u\n", before >= 0 ? steps[before].subject : steps[after].former);
}

static char *
expected_states(const Step *steps)
{
  GString *rows = g_string_new(NULL);

  for (guint tid = 1; tid < N_TIDS; tid++) {
    const char *state = "";

    for (int ts = 0; ts < N_STEPS; ts++) {
      const char *next = state_after(&steps[ts], tid, state);
      int end = ts + 1;

      if (!next)
        continue;
      state = next;
      while (end < N_STEPS && !state_after(&steps[end], tid, state))
        end++;
      g_string_append_printf(rows, "%u|%d|%d|%s|", tid, ts, end < N_STEPS ? end - ts : -1, state);
      append_waker(rows, steps, ts);
    }
  }
  return g_strchomp(g_string_free(rows, FALSE));
}

static void
test_random_schedules(void)
{
  for (guint round = 0; round < 40; round++) {
    Step steps[N_STEPS];
    GString *streams[N_CPUS];
    TestScript scripts[N_CPUS];

    for (guint cpu = 0; cpu < N_CPUS; cpu++)
      streams[cpu] = g_string_new(NULL);
    invent_steps(steps, streams);
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
      scripts[cpu] = (TestScript){{TL_TRACER_LTTNG_KERNEL}, streams[cpu]->str};

    g_autoptr(TlTrace) trace = test_run_scripts(scripts, N_CPUS);
    g_autofree char *sched = expected_sched(steps);
    g_autofree char *states = expected_states(steps);
    test_assert_rows(trace, SCHED_ROWS, sched);
    test_assert_rows(trace, STATE_ROWS, states);
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
      g_string_free(streams[cpu], TRUE);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/scheduling/states-by-dialect", test_states_by_dialect);
  g_test_add_func("/scheduling/priority", test_priority);
  g_test_add_func("/scheduling/compact-records", test_compact_records);
  g_test_add_func("/scheduling/late-wakeup", test_late_wakeup_only_stands_in);
  g_test_add_func("/scheduling/before-the-first-switch", test_before_the_first_switch);
  g_test_add_func("/scheduling/unusable-records", test_unusable_records);
  g_test_add_func("/scheduling/counters", test_counters);
  g_test_add_func("/scheduling/merge", test_merge_of_long_disordered_streams);
  g_test_add_func("/scheduling/random", test_random_schedules);
  g_test_add_func("/scheduling/merge-of-many-uneven-streams", test_merge_of_many_uneven_streams);
  return g_test_run();
}
