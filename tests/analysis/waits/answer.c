#include "answer.h"

#include "analysis/waits/question.h"
#include "building.h"

TlWaits *
test_ask(TlTrace *trace, gint64 tid, gint64 from, gint64 to)
{
  g_autoptr(TlScope) scope = tl_scope_new(trace, from, to, NULL, 0);
  guint count;
  TlUtid utid = tl_wait_thread_by_tid(scope, tid, &count);

  g_assert_cmpuint(utid, !=, 0);
  return tl_waits_new(trace, utid, from, to, NULL);
}

char *
test_answer(TlTrace *trace, gint64 tid, gint64 from, gint64 to)
{
  static const char *const wakers[] = {
      [TL_WAKER_INTERRUPT] = "interrupt", [TL_WAKER_IDLE] = "idle", [TL_WAKER_IMPOSSIBLE] = "lost"};
  g_autoptr(TlWaits) waits = test_ask(trace, tid, from, to);
  GString *text = g_string_new(NULL);

  for (guint32 i = 0; i < tl_waits_count(waits); i++) {
    const TlWaitStep *step = tl_waits_step(waits, i);
    TlItem state = tl_wait_step_state(trace, step);
    const char *waker =
        step->interrupt ? tl_trace_string(trace, step->interrupt) : wakers[step->waker];

    g_string_append_printf(text, "%s%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", i ? ", " : "",
                           step->ts, trace->threads[step->utid].tid,
                           state.lane ? tl_trace_string(trace, tl_item_get(state, TL_COLUMN_LABEL))
                                      : "-");
    if (waker)
      g_string_append_printf(text, "/%s", waker);
  }
  return g_string_free(text, FALSE);
}

void
test_add_state(TlBuilder *builder, gint64 tid, gint64 from, gint64 to, const char *state,
               gint64 waker)
{
  TlUtid utid = test_thread(builder, 1, tid);

  tl_builder_add_state(builder, utid, from, to - from, tl_builder_text(builder, state), TL_NO_CPU,
                       waker ? test_thread(builder, 1, waker) : 0);
}
