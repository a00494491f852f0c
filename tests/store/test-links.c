#include "store/links.h"
#include "traces.h"

/* At 2 s, waker wakes sleeper, which gets CPU 1 at 3 s. */
static const char wakeup[] =
    "<idle>-0 [000] 1.0: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
    "next_comm=waker next_pid=7 next_prio=120\n"
    "waker-7 [000] 2.0: sched_waking: comm=sleeper pid=8 prio=120 target_cpu=001\n"
    "<idle>-0 [001] 3.0: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
    "next_comm=sleeper next_pid=8 next_prio=120\n"
    "waker-7 [000] 4.0: sched_switch: prev_comm=waker prev_pid=7 prev_prio=120 prev_state=S ==> "
    "next_comm=swapper next_pid=0 next_prio=120\n";

static void
assert_one_link(const TlTrace *trace, TlItem item, TlLink expected)
{
  g_autoptr(GArray) links = tl_links_of(trace, item);

  g_assert_cmpuint(links->len, ==, 1);
  TlLink link = g_array_index(links, TlLink, 0);
  g_assert_true(tl_item_equal(link.from, expected.from));
  g_assert_true(tl_item_equal(link.to, expected.to));
  g_assert_cmpint(link.from_ts, ==, expected.from_ts);
  g_assert_cmpint(link.to_ts, ==, expected.to_ts);
}

static void
test_a_wakeup_links_both_ways(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(wakeup, -1);
  TlItem waker = tl_trace_running_at(trace, 0, 2000000000);
  TlItem sleeper = tl_trace_running_at(trace, 1, 3500000000);
  TlLink on_cpus = {waker, 2000000000, sleeper, 3000000000};

  assert_one_link(trace, waker, on_cpus);
  assert_one_link(trace, sleeper, on_cpus);

  TlItem wait = tl_wait_before(trace, sleeper);
  TlItem waker_state = {trace->threads[tl_item_get(waker, TL_COLUMN_LABEL)].states, 0};
  g_assert_cmpint(tl_item_get(wait, TL_COLUMN_DUR), ==, 1000000000);
  assert_one_link(trace, wait, (TlLink){waker_state, 2000000000, wait, 2000000000});
  g_assert_null(tl_trace_running_at(trace, 1, 2000000000).lane);
}

static void
test_a_flow_links_both_ways(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "[{\"ph\":\"X\",\"tid\":1,\"ts\":1,\"dur\":2,\"bind_id\":1,\"flow_out\":true},"
      " {\"ph\":\"X\",\"tid\":2,\"ts\":9,\"dur\":1,\"bind_id\":1,\"flow_in\":true}]",
      -1);
  TlLink link = {tl_trace_item(trace, TL_KIND_SLICE, 0), 3000,
                 tl_trace_item(trace, TL_KIND_SLICE, 1), 9000};

  assert_one_link(trace, link.from, link);
  assert_one_link(trace, link.to, link);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/links/a-wakeup-links-both-ways", test_a_wakeup_links_both_ways);
  g_test_add_func("/links/a-flow-links-both-ways", test_a_flow_links_both_ways);
  return g_test_run();
}
