#include "analysis/waits/summary.h"

#include "analysis/waits/question.h"
#include "base/units.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>

#define MAX_SHARES 6
/* Only this many of the longest sums are of a single thread or interrupt. */
#define MAX_NAMED 3
#define STEPS_BETWEEN_CHECKS 65536

typedef enum {
  CAUSE_RUNNING,
  CAUSE_CPU,
  CAUSE_INTERRUPTED,
  CAUSE_DISK,
  CAUSE_INTERRUPT,
  CAUSE_ASLEEP,
  CAUSE_ENDED,
  CAUSE_UNKNOWN,
  CAUSE_OTHER,
} Cause;

typedef struct {
  Cause cause;
  gint64 time;
  guint32 longest;
  gint64 longest_time;
  /* It stands for several threads or interrupts. */
  bool merged;
} Sum;

static bool
is_timer(const TlTrace *trace, TlStringId interrupt)
{
  return interrupt && strcasestr(tl_trace_string(trace, interrupt), "timer");
}

static Cause
cause_of(const TlTrace *trace, const TlWaitStep *step)
{
  static const Cause causes[] = {
      [TL_WAIT_RUNNING] = CAUSE_RUNNING,         [TL_WAIT_RUNNABLE] = CAUSE_CPU,
      [TL_WAIT_INTERRUPTED] = CAUSE_INTERRUPTED, [TL_WAIT_BLOCKED] = CAUSE_DISK,
      [TL_WAIT_ASLEEP] = CAUSE_ASLEEP,           [TL_WAIT_ENDED] = CAUSE_ENDED,
      [TL_WAIT_UNKNOWN] = CAUSE_UNKNOWN,
  };

  /* The kernel's own delays are uninterruptible too, and have nothing to do with a disk. */
  if (step->kind == TL_WAIT_BLOCKED && is_timer(trace, step->interrupt))
    return CAUSE_INTERRUPT;
  if (step->kind == TL_WAIT_ASLEEP && step->waker == TL_WAKER_INTERRUPT)
    return CAUSE_INTERRUPT;
  return causes[step->kind];
}

/* Threads that share a name, as those of a pool do, count as one. */
static guint64
key_of(const TlTrace *trace, const TlWaitStep *step, Cause cause)
{
  TlStringId name = trace->threads[step->utid].name;

  if (cause == CAUSE_INTERRUPT)
    return tl_map_pair(cause, step->interrupt);
  if (cause != CAUSE_RUNNING && cause != CAUSE_ASLEEP && cause != CAUSE_UNKNOWN)
    return tl_map_pair(cause, 0);
  return name ? tl_map_pair(cause, name) : ~tl_map_pair(cause, step->utid);
}

static int
compare_sums(gconstpointer a, gconstpointer b)
{
  const Sum *first = a;
  const Sum *second = b;

  return (first->time < second->time) - (first->time > second->time);
}

static GArray *
add_up(const TlWaits *waits, GCancellable *cancellable)
{
  GArray *sums = g_array_new(FALSE, FALSE, sizeof(Sum));
  g_auto(TlMap) places = {0};

  for (guint32 i = 0; i < tl_waits_count(waits); i++) {
    const TlWaitStep *step = tl_waits_step(waits, i);
    Cause cause = cause_of(waits->trace, step);
    guint32 *place = tl_map_slot(&places, key_of(waits->trace, step, cause));
    gint64 time = tl_waits_step_end(waits, i) - step->ts;

    if (i % STEPS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    if (!*place)
      *place = g_array_append_vals(sums, &(Sum){cause}, 1)->len;

    Sum *sum = &g_array_index(sums, Sum, *place - 1);
    sum->time += time;
    if (time > sum->longest_time) {
      sum->longest = i;
      sum->longest_time = time;
    }
  }
  g_array_sort(sums, compare_sums);
  return sums;
}

/* Leaves one sum of each cause after those that are named, and one for all that is left. */
static void
merge_small_sums(GArray *sums)
{
  Sum *items = (Sum *)(gpointer)sums->data;
  Sum *by_cause[CAUSE_OTHER] = {0};
  guint count = MAX_NAMED;

  for (guint i = MAX_NAMED; i < sums->len; i++) {
    Sum *same = by_cause[items[i].cause];

    if (same) {
      same->time += items[i].time;
      same->merged = true;
    } else {
      items[count] = items[i];
      by_cause[items[i].cause] = &items[count++];
    }
  }
  g_array_set_size(sums, MIN(count, sums->len));
  g_array_sort(sums, compare_sums);

  for (; sums->len > MAX_SHARES; g_array_set_size(sums, sums->len - 1)) {
    g_array_index(sums, Sum, MAX_SHARES - 1).cause = CAUSE_OTHER;
    g_array_index(sums, Sum, MAX_SHARES - 1).time += g_array_index(sums, Sum, sums->len - 1).time;
  }
}

static char *
describe_interrupt(const char *time, const char *name, bool merged)
{
  if (merged)
    return g_strdup_printf(_("%s waiting for various interrupts"), time);
  if (g_strcmp0(name, "timer") == 0)
    return g_strdup_printf(_("%s waiting for a timer"), time);
  return name ? g_strdup_printf(_("%s waiting for %s"), time, name)
              : g_strdup_printf(_("%s waiting for an interrupt"), time);
}

static char *
name_threads(const TlTrace *trace, TlUtid foremost, bool has_others)
{
  const char *name = tl_trace_string(trace, trace->threads[foremost].name);
  g_autofree char *thread = name ? g_strdup(name) : tl_describe_thread(trace, foremost);

  /* Translators: %s is a thread. It follows "running in", "asleep in" and "unrecorded in". */
  return has_others ? g_strdup_printf(_("%s and other threads"), thread) : g_steal_pointer(&thread);
}

static char *
describe_sum(const TlWaits *waits, const Sum *sum)
{
  const TlTrace *trace = waits->trace;
  const TlWaitStep *step = tl_waits_step(waits, sum->longest);
  g_autofree char *thread = name_threads(trace, step->utid, sum->merged);
  TlQuantity time = tl_format_duration((double)sum->time);

  switch (sum->cause) {
  case CAUSE_RUNNING:
    return g_strdup_printf(_("%s running in %s"), time.text, thread);
  case CAUSE_CPU:
    return g_strdup_printf(_("%s waiting for a CPU"), time.text);
  case CAUSE_INTERRUPTED:
    return g_strdup_printf(_("%s interrupted"), time.text);
  case CAUSE_DISK:
    return g_strdup_printf(_("%s in disk wait"), time.text);
  case CAUSE_INTERRUPT:
    return describe_interrupt(time.text, tl_trace_string(trace, step->interrupt), sum->merged);
  case CAUSE_ASLEEP:
    return g_strdup_printf(_("%s asleep in %s"), time.text, thread);
  case CAUSE_ENDED:
    return g_strdup_printf(_("%s after the thread ended"), time.text);
  case CAUSE_UNKNOWN:
    return g_strdup_printf(_("%s unrecorded in %s"), time.text, thread);
  default:
    return g_strdup_printf(_("%s otherwise"), time.text);
  }
}

/* Only an interrupt wakes a thread on an idle CPU, so the trace hides those on busy CPUs too. */
static bool
hides_interrupts(const TlWaits *waits)
{
  for (guint32 i = 0; i < tl_waits_count(waits); i++) {
    if (tl_waits_step(waits, i)->waker == TL_WAKER_IDLE)
      return true;
  }
  return false;
}

static const char *
find_caveat(const TlWaits *waits, GCancellable *cancellable)
{
  if (!waits->trace->threads[waits->utid].states)
    return _("The trace does not say when this thread ran. Record the scheduler’s switches and "
             "wakeups too, or add a kernel trace of the same run.");
  if (waits->sleeps.size == 0 && !tl_trace_has_wakeups(waits->trace, cancellable))
    return _("This trace has no wakeups, so no sleep can be followed. Record sched_waking as well "
             "as sched_switch.");
  if (waits->has_losses)
    return _("The tracer lost events in this time, so parts of the answer may be wrong.");
  if (waits->sleeps.size > 0 && hides_interrupts(waits))
    return _("Not all interrupts and timers were recorded, so their wakeups may be blamed on the "
             "threads that they interrupted.");
  return NULL;
}

static void
clear_share(gpointer share)
{
  g_free(((TlWaitShare *)share)->text);
}

TlWaitSummary *
tl_wait_summary_new(const TlWaits *waits, GCancellable *cancellable)
{
  TlWaitSummary *summary = g_new0(TlWaitSummary, 1);
  g_autoptr(GArray) sums = add_up(waits, cancellable);
  GString *sentence = g_string_new(tl_format_duration((double)(waits->to - waits->from)).text);

  merge_small_sums(sums);
  summary->shares = g_array_new(FALSE, FALSE, sizeof(TlWaitShare));
  g_array_set_clear_func(summary->shares, clear_share);
  for (guint i = 0; i < sums->len; i++) {
    const Sum *sum = &g_array_index(sums, Sum, i);
    TlWaitKind kind =
        sum->cause == CAUSE_OTHER ? TL_WAIT_UNKNOWN : tl_waits_step(waits, sum->longest)->kind;
    TlWaitShare share = {kind, describe_sum(waits, sum), sum->time, sum->longest};

    g_string_append_printf(sentence, "%s %s", i ? "," : ":", share.text);
    g_array_append_val(summary->shares, share);
  }
  summary->sentence = g_string_free(sentence, FALSE);
  summary->caveat = find_caveat(waits, cancellable);
  return summary;
}

void
tl_wait_summary_free(TlWaitSummary *summary)
{
  g_array_unref(summary->shares);
  g_free(summary->sentence);
  g_free(summary);
}
