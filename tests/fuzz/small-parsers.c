#include "small-parsers.h"

#include "base/time-text.h"
#include "analysis/inspect/event-filter.h"
#include "load/load.h"

static gpointer
load_events(gpointer data)
{
  static const char text[] = "# tracer: nop\n"
                             "sh-7 [000] .... 1.0: sched_wakeup: comm=Ünï pid=8 target_cpu=001\n"
                             "cat-8 [001] .... 1.5: kfree: call_site=0xff10 bytes=-4 part=0.5\n";
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(text, sizeof text - 1, NULL);

  return tl_load(&(TlLoadInput){"events", 0, stream}, 1, NULL, NULL, NULL);
}

void
fuzz_event_filter(const FuzzTarget *target, const char *text, gsize size)
{
  static GOnce once = G_ONCE_INIT;
  const TlTrace *trace = g_once(&once, load_events, NULL);

  /* GTK's entries hold nothing else. */
  if (!g_utf8_validate_len(text, size, NULL))
    return;

  g_autoptr(TlEventFilter) filter = tl_event_filter_new(trace, text);
  for (guint32 event = 0; filter && event < trace->events.n_rows; event++) {
    bool before_it_remembers = tl_event_filter_test(filter, event);
    g_assert_true(tl_event_filter_test(filter, event) == before_it_remembers);
  }
}

void
fuzz_time(const FuzzTarget *target, const char *text, gsize size)
{
  g_autoptr(GError) error = NULL;
  TlTime time;

  if (tl_time_parse(text, &time, &error))
    g_assert_cmpint(ABS(time.nanoseconds), <=, TL_MAX_TIME);
  else
    g_assert_nonnull(error);
}
