#include "base/parallel.h"

#define N_PIECES 500

static void
count_call(gsize index, gpointer calls)
{
  g_atomic_int_inc((int *)calls + index);
}

static void
test_loop_calls_each_index_once(void)
{
  int calls[N_PIECES] = {0};

  g_setenv("TRACELANE_THREADS", "5", TRUE);
  tl_parallel_for(N_PIECES, count_call, calls);
  for (int i = 0; i < N_PIECES; i++)
    g_assert_cmpint(calls[i], ==, 1);
}

typedef struct {
  int n_taken;
  int n_committed;
  int last_wanted;
} Squares;

static gpointer
new_number(gpointer data)
{
  return g_new(int, 1);
}

static bool
take_number(gpointer worker, gpointer data)
{
  Squares *squares = data;

  *(int *)worker = squares->n_taken++;
  return *(int *)worker < N_PIECES;
}

static void
square_number(gpointer worker)
{
  if (*(int *)worker % 7 == 0)
    g_thread_yield();
  *(int *)worker *= *(int *)worker;
}

static bool
commit_square(gpointer worker, gpointer data)
{
  Squares *squares = data;

  g_assert_cmpint(*(int *)worker, ==, squares->n_committed * squares->n_committed);
  return squares->n_committed++ != squares->last_wanted;
}

static void
test_pipeline_commits_in_order_until_told_to_stop(void)
{
  static const TlPipeline pipeline = {new_number, g_free, take_number, square_number,
                                      commit_square};
  static const char *const thread_counts[] = {"1", "2", "9"};

  for (gsize i = 0; i < G_N_ELEMENTS(thread_counts); i++) {
    Squares all = {.last_wanted = -1};
    Squares some = {.last_wanted = 40};

    g_setenv("TRACELANE_THREADS", thread_counts[i], TRUE);
    tl_pipeline_run(&pipeline, &all);
    tl_pipeline_run(&pipeline, &some);
    g_assert_cmpint(all.n_committed, ==, N_PIECES);
    g_assert_cmpint(some.n_committed, ==, 41);
  }
}

static int n_settled;

static void
settle_square(gpointer worker)
{
  g_assert_cmpint(*(int *)worker, ==, n_settled * n_settled);
  n_settled++;
}

static void
test_pipeline_settles_every_piece_in_order(void)
{
  static const TlPipeline pipeline = {new_number,    g_free,        take_number,
                                      square_number, commit_square, .settle = settle_square};

  for (char threads[] = "1"; *threads <= '5'; ++*threads) {
    n_settled = 0;
    g_setenv("TRACELANE_THREADS", threads, TRUE);
    tl_pipeline_run(&pipeline, &(Squares){.last_wanted = -1});
    g_assert_cmpint(n_settled, ==, N_PIECES);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/parallel/loop-calls-each-index-once", test_loop_calls_each_index_once);
  g_test_add_func("/parallel/pipeline-commits-in-order-until-told-to-stop",
                  test_pipeline_commits_in_order_until_told_to_stop);
  g_test_add_func("/parallel/pipeline-settles-every-piece-in-order",
                  test_pipeline_settles_every_piece_in_order);
  return g_test_run();
}
