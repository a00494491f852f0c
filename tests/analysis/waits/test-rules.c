/* The rules of the chain, on states that are given directly. */
#include "analysis/waits/question.h"
#include "analysis/waits/summary.h"
#include "answer.h"
#include "building.h"
#include "traces.h"

#define N_THREADS 8
#define SPAN 200
#define N_SCHEDULES 300

/* A schedule as plain rows, and the rule applied to one moment at a time. */

typedef struct {
  gint64 from;
  gint64 to;
  const char *state;
  /* -1 is the idle task. */
  gint64 waker;
} Row;

typedef struct {
  Row rows[N_THREADS + 1][4 * SPAN];
  guint n_rows[N_THREADS + 1];
} Schedule;

typedef struct {
  gint64 tid;
  const char *state;
  guint depth;
} Moment;

static const Row *
row_at(const Schedule *schedule, gint64 tid, gint64 ts, const Row **next)
{
  const Row *current = NULL;

  *next = NULL;
  for (guint i = 0; i < schedule->n_rows[tid] && !*next; i++) {
    const Row *row = &schedule->rows[tid][i];

    if (row->from > ts)
      *next = row;
    else
      current = ts < row->to ? row : NULL;
  }
  return current;
}

static Moment
ask_naively(const Schedule *schedule, gint64 tid, gint64 ts)
{
  bool asked[N_THREADS + 1] = {0};

  for (guint depth = 0;; depth++) {
    const Row *next;
    const Row *row = row_at(schedule, tid, ts, &next);
    bool awake = row && row->state[0] == 'R';
    bool woken = next && next->waker > 0 && (!row || row->to >= next->from);

    asked[tid] = true;
    if (awake || !woken || asked[next->waker])
      return (Moment){tid, row ? row->state : NULL, depth};
    tid = next->waker;
  }
}

static void
add_row(Schedule *schedule, gint64 tid, Row row)
{
  schedule->rows[tid][schedule->n_rows[tid]++] = row;
}

/* Threads wake each other only while they run, as on a real machine. */
static void
make_possible(Schedule *schedule, GRand *random)
{
  for (gint64 tid = 1; tid <= N_THREADS; tid++)
    add_row(schedule, tid, (Row){0, SPAN, tid % 2 ? "S" : "Running"});

  for (gint64 ts = 0; ts < SPAN; ts += g_rand_int_range(random, 0, 3)) {
    gint64 tid = g_rand_int_range(random, 1, N_THREADS + 1);
    gint64 waker = g_rand_int_range(random, 1, N_THREADS + 1);
    Row *last = &schedule->rows[tid][schedule->n_rows[tid] - 1];
    bool runs = g_str_equal(schedule->rows[waker][schedule->n_rows[waker] - 1].state, "Running");
    Row next = {ts, SPAN, "Running"};

    if (g_str_equal(last->state, "Running"))
      next.state = (const char *[]){"S", "S", "D", "R+"}[g_rand_int_range(random, 0, 4)];
    else if (last->state[0] != 'R' && (runs || waker == tid))
      next = (Row){ts, SPAN, "R", runs ? waker : -1};
    else if (last->state[0] != 'R')
      continue;
    last->to = ts;
    add_row(schedule, tid, next);
  }
}

/* Anyone wakes anyone, itself too, so there are cycles. Rows are missing, empty and overlapping. */
static void
make_impossible(Schedule *schedule, GRand *random)
{
  static const char *const states[] = {"Running", "R", "R", "R+", "S", "S", "S", "D", "X"};

  for (gint64 tid = 1; tid < N_THREADS; tid++) {
    for (gint64 ts = g_rand_int_range(random, 0, 40); ts < SPAN;) {
      gint64 dur = g_rand_int_range(random, 0, 30);
      const char *state = states[g_rand_int_range(random, 0, G_N_ELEMENTS(states))];

      add_row(schedule, tid,
              (Row){ts, ts + dur, state, g_rand_int_range(random, -1, N_THREADS + 1)});
      ts += g_rand_int_range(random, 0, 8) ? dur : g_rand_int_range(random, 1, 30);
    }
  }
}

static TlTrace *
build(const Schedule *schedule)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 tid = 1; tid <= N_THREADS; tid++) {
    TlUtid utid = test_thread(builder, 1, tid);

    for (const Row *row = schedule->rows[tid]; row < schedule->rows[tid] + schedule->n_rows[tid];
         row++) {
      if (row->waker < 0)
        tl_builder_add_state(builder, utid, row->from, row->to - row->from,
                             tl_builder_text(builder, row->state), TL_NO_CPU,
                             tl_builder_idle_thread(builder));
      else
        test_add_state(builder, tid, row->from, row->to, row->state, row->waker);
    }
  }
  return test_builder_finish(builder);
}

static void
check_step(const Schedule *schedule, const TlWaits *waits, guint32 index)
{
  const TlTrace *trace = waits->trace;
  const TlWaitStep *step = tl_waits_step(waits, index);
  TlItem item = tl_wait_step_state(trace, step);
  const char *state = item.lane ? tl_trace_string(trace, tl_item_get(item, TL_COLUMN_LABEL)) : NULL;
  guint depth = 0;

  for (const TlWaitStep *sleep = step; (sleep = tl_waits_sleep(waits, sleep));)
    depth++;
  g_assert_cmpint(step->ts, <, tl_waits_step_end(waits, index));
  for (gint64 ts = step->ts; ts < tl_waits_step_end(waits, index); ts++) {
    Moment expected = ask_naively(schedule, trace->threads[waits->utid].tid, ts);

    g_assert_cmpint(trace->threads[step->utid].tid, ==, expected.tid);
    g_assert_cmpstr(state, ==, expected.state);
    g_assert_cmpuint(depth, ==, expected.depth);
    g_assert_cmpuint(tl_waits_index_at(waits, ts), ==, index);
  }
}

static void
check_shares(const TlWaits *waits)
{
  g_autoptr(TlWaitSummary) summary = tl_wait_summary_new(waits, NULL);
  gint64 total = 0;

  for (guint i = 0; i < summary->shares->len; i++)
    total += g_array_index(summary->shares, TlWaitShare, i).time;
  g_assert_cmpint(total, ==, waits->to - waits->from);
}

static void
test_random_schedules(void)
{
  guint n_cycles = 0;
  gsize n_followed = 0;

  for (guint seed = 0; seed < N_SCHEDULES; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree Schedule *schedule = g_new0(Schedule, 1);

    (seed % 2 ? make_possible : make_impossible)(schedule, random);

    g_autoptr(TlTrace) trace = build(schedule);
    for (gint64 tid = 1; tid <= N_THREADS; tid++) {
      gint64 from = g_rand_int_range(random, -20, SPAN / 2);
      g_autoptr(TlWaits) waits =
          test_ask(trace, tid, from, from + g_rand_int_range(random, 1, SPAN));

      g_assert_cmpint(tl_waits_step(waits, 0)->ts, ==, from);
      for (guint32 i = 0; i < tl_waits_count(waits); i++) {
        check_step(schedule, waits, i);
        n_cycles += tl_waits_step(waits, i)->waker == TL_WAKER_IMPOSSIBLE;
      }
      check_shares(waits);
      n_followed += tl_buffer_count(&waits->sleeps, TlWaitStep);
    }
  }
  g_assert_cmpuint(n_cycles, >, N_SCHEDULES);
  g_assert_cmpuint(n_followed, >, N_SCHEDULES);
}

/* Particular cases */

static void
test_cycle(void)
{
  TlBuilder *builder = test_builder_new();

  test_add_state(builder, 1, 0, 10, "S", 0);
  test_add_state(builder, 1, 10, 30, "R", 2);
  test_add_state(builder, 2, 0, 20, "S", 0);
  test_add_state(builder, 2, 20, 30, "R", 1);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  test_assert_answer(trace, 1, 0, 40, "0 2 S/lost, 10 1 R, 30 1 -");
  test_assert_answer(trace, 2, 0, 30, "0 1 S/lost, 10 1 R, 20 2 R");
}

/* Each thread wakes the one before it, and none sleeps more than once. */
static void
add_relay(TlBuilder *builder, gint64 first, gint64 length, gint64 start)
{
  for (gint64 i = 0; i < length; i++) {
    gint64 woken = start + length - i;

    test_add_state(builder, first + i, 0, woken, "S", 0);
    test_add_state(builder, first + i, woken, woken + 1, "R", i + 1 < length ? first + i + 1 : 0);
  }
}

static void
test_long_chain(void)
{
  const gint64 length = 20000;
  TlBuilder *builder = test_builder_new();

  add_relay(builder, 1, length, 0);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 0, length + 1);
  g_assert_cmpint(tl_waits_count(waits), ==, length + 1);
  g_assert_cmpint(tl_buffer_count(&waits->sleeps, TlWaitStep), ==, length - 1);
  g_assert_cmpint(trace->threads[tl_waits_step(waits, 0)->utid].tid, ==, length);
}

/* A thread that sleeps throughout ends each of many sleeps, and has a long chain behind it. */
static void
test_work_is_bounded(void)
{
  const gint64 count = 2000;
  TlBuilder *builder = test_builder_new();

  for (gint64 i = 0; i < count; i++) {
    test_add_state(builder, 1, 2 * i, 2 * i + 1, "S", 0);
    test_add_state(builder, 1, 2 * i + 1, 2 * i + 2, "R", 2);
  }
  add_relay(builder, 2, count, 2 * count);

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 0, 2 * count);
  g_assert_cmpint(tl_waits_count(waits), ==, 2 * count);
  g_assert_cmpint(tl_buffer_count(&waits->sleeps, TlWaitStep), <, 40 * count);
  g_assert_cmpint(tl_waits_step(waits, 0)->waker, ==, TL_WAKER_IMPOSSIBLE);
}

static TlTrace *
build_hand_over(const char *waker_state, bool with_loss)
{
  TlBuilder *builder = test_builder_new();

  test_add_state(builder, 1, 0, 30, "S", 0);
  test_add_state(builder, 1, 30, 40, "R", 2);
  test_add_state(builder, 1, 40, 50, "Running", 0);
  test_add_state(builder, 2, 0, 25, "Running", 0);
  test_add_state(builder, 2, 25, 35, waker_state, 0);
  if (with_loss)
    tl_builder_mark_loss(builder, 28, 0);
  return test_builder_finish(builder);
}

static void
test_interrupted_waker(void)
{
  g_autoptr(TlTrace) trace = build_hand_over("Interrupted", false);

  test_assert_answer(trace, 1, 0, 40, "0 1 S/interrupt, 30 1 R");
  test_assert_answer(trace, 2, 0, 35, "0 2 Running, 25 2 Interrupted");
}

/* A loss after the range counts if it comes before the wakeup that the answer rests on. */
static void
test_losses(void)
{
  g_autoptr(TlTrace) trace = build_hand_over("Running", true);
  g_autoptr(TlWaits) before = test_ask(trace, 1, 0, 10);
  g_autoptr(TlWaits) after = test_ask(trace, 1, 30, 50);
  g_autoptr(TlWaitSummary) summary = tl_wait_summary_new(before, NULL);

  g_assert_nonnull(strstr(summary->caveat, "lost events"));
  g_assert_false(after->has_losses);
}

static void
test_question_of_a_run(void)
{
  g_autoptr(TlTrace) trace = build_hand_over("Running", false);
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 0, 0);
  const TlLane *states = trace->threads[waits->utid].states;
  TlWaitQuestion of_run = tl_wait_question_of_item(trace, (TlItem){states, 2});
  TlWaitQuestion of_sleep = tl_wait_question_of_item(trace, (TlItem){states, 0});

  g_assert_cmpuint(tl_waits_count(waits), ==, 0);
  g_assert_true(of_run.utid == waits->utid && of_run.from == 0 && of_run.to == 40);
  g_assert_true(of_sleep.utid == waits->utid && of_sleep.from == 0 && of_sleep.to == 30);
}

static void
test_sentence_of_many_threads(void)
{
  TlBuilder *builder = test_builder_new();

  for (gint64 i = 0; i < 10; i++) {
    test_add_state(builder, 1, 100 * i, 100 * i + 90 - i, "S", 0);
    test_add_state(builder, 1, 100 * i + 90 - i, 100 * i + 100, "R", 2 + i);
    test_add_state(builder, 2 + i, 0, 1000, "Running", 0);
  }

  g_autoptr(TlTrace) trace = test_builder_finish(builder);
  g_autoptr(TlWaits) waits = test_ask(trace, 1, 0, 1000);
  g_autoptr(TlWaitSummary) summary = tl_wait_summary_new(waits, NULL);
  g_assert_true(
      g_pattern_match_simple("1.00 µs: 676 ns running in *4 and other threads, 145 ns waiting "
                             "for a CPU, 90 ns running in *2, 89 ns running in *3",
                             summary->sentence));
}

static void
test_cancelling(void)
{
  g_autoptr(TlTrace) trace = build_hand_over("Running", false);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  g_assert_null(tl_waits_new(trace, trace->thread_limit - 1, 0, 50, cancellable));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/waits/random-schedules", test_random_schedules);
  g_test_add_func("/waits/cycle", test_cycle);
  g_test_add_func("/waits/long-chain", test_long_chain);
  g_test_add_func("/waits/work-is-bounded", test_work_is_bounded);
  g_test_add_func("/waits/interrupted-waker", test_interrupted_waker);
  g_test_add_func("/waits/losses", test_losses);
  g_test_add_func("/waits/question-of-a-run", test_question_of_a_run);
  g_test_add_func("/waits/sentence-of-many-threads", test_sentence_of_many_threads);
  g_test_add_func("/waits/cancelling", test_cancelling);
  return g_test_run();
}
