/* Prints how many milliseconds each kind of analysis takes on a trace, at best. */
#include "analysis/call-tree.h"
#include "analysis/function-statistics.h"
#include "analysis/search.h"
#include "analysis/slice-statistics.h"
#include "analysis/thread-statistics.h"
#include "analysis/waits/question.h"
#include "analysis/waits/summary.h"
#include "traces.h"

#include <stdio.h>

#define RUNS 3

/* The first letter that a user types matches the most, and so costs the most. */
static void
run_search(TlScope *scope)
{
  tl_search_unref(tl_search_run(scope->trace, "e", NULL));
}

static TlCalls *
default_calls(TlScope *scope)
{
  g_autoptr(GArray) offers = tl_call_offers(scope);

  return tl_calls_new(scope, tl_call_offers_default(offers), NULL);
}

static void
run_statistics(TlScope *scope)
{
  g_array_unref(tl_slice_statistics(scope, NULL));
  g_array_unref(tl_thread_statistics(scope, NULL));
  if (scope->trace->samples.n_rows > 0) {
    g_autoptr(TlCalls) calls = default_calls(scope);
    g_array_unref(tl_function_statistics(calls, TL_GROUP_BY_FUNCTION, NULL));
  }
}

static void
run_top_down(TlScope *scope)
{
  g_autoptr(TlCalls) calls = default_calls(scope);

  tl_call_tree_free(tl_call_tree_new(calls, &(TlCallView){0}, NULL));
}

static void
run_bottom_up(TlScope *scope)
{
  g_autoptr(TlCalls) calls = default_calls(scope);

  tl_call_tree_free(tl_call_tree_new(calls, &(TlCallView){.bottom_up = true}, NULL));
}

/* Of the busiest thread. */
static void
run_why(TlScope *scope)
{
  g_autoptr(GArray) threads = tl_wait_threads_in(scope, 1);
  g_autoptr(TlWaits) waits =
      tl_waits_new(scope->trace, g_array_index(threads, TlUtid, 0), scope->from, scope->to, NULL);

  tl_wait_summary_free(tl_wait_summary_new(waits, NULL));
}

static void
measure(const char *name, void (*run)(TlScope *), TlScope *scope)
{
  gint64 best = G_MAXINT64;

  for (guint i = 0; i < RUNS; i++) {
    gint64 start = g_get_monotonic_time();
    run(scope);
    gint64 elapsed = g_get_monotonic_time() - start;
    best = MIN(best, elapsed);
  }
  printf("%s\t%.1f\n", name, (double)best / 1000);
}

int
main(int argc, char **argv)
{
  if (argc != 2) {
    g_printerr("Usage: bench-analysis TRACE\n");
    return 2;
  }

  g_autoptr(TlTrace) trace = test_load_path(argv[1]);
  g_autoptr(TlScope) scope = tl_scope_new_whole(trace);
  measure("search", run_search, scope);
  measure("statistics", run_statistics, scope);
  measure("flame graph", run_top_down, scope);
  measure("flame graph, bottom-up", run_bottom_up, scope);
  if (trace->kinds[TL_KIND_STATE].n_rows > 0)
    measure("why", run_why, scope);
  return 0;
}
