#include "analysis/call-matches.h"

#include "analysis/matcher.h"

static bool
function_matches(const TlCalls *calls, const TlMatcher *matcher, TlFunction function)
{
  const TlTrace *trace = calls->scope->trace;
  const TlFrame *frame = tl_calls_frame(calls, function);

  return tl_matcher_test(matcher, tl_calls_name(calls, function)) ||
         tl_matcher_test(matcher, tl_trace_string(trace, frame->module)) ||
         tl_matcher_test(matcher, tl_trace_string(trace, frame->file));
}

TlCallMatches *
tl_call_matches_new(const TlCalls *calls, const char *text, GCancellable *cancellable)
{
  g_autofree TlCallMatches *matches = g_malloc0(sizeof *matches + calls->function_limit);
  g_auto(TlMatcher) matcher;
  TlCallWalk walk = {calls};

  tl_matcher_init(&matcher, text);
  for (TlFunction function = 1; function < calls->function_limit; function++)
    matches->functions[function] = function_matches(calls, &matcher, function);

  for (bool found = false; tl_call_walk_next(&walk, !found);) {
    if (g_cancellable_is_cancelled(cancellable))
      return NULL;
    found = matches->functions[walk.call->function];
    if (found)
      matches->weight += walk.call->total;
  }
  return g_steal_pointer(&matches);
}
