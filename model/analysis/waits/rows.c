#include "analysis/waits/rows.h"

#include "analysis/waits/context.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>

/* Of a long chain, a row names only the nearest threads. */
#define MAX_NAMED_SLEEPERS 6

/* The steps */

enum {
  COLUMN_START,
  COLUMN_DURATION,
  COLUMN_THREAD,
  COLUMN_STATE,
  COLUMN_SLEEPERS,
  N_COLUMNS,
};

static void
append_taken(GString *out, char *text)
{
  g_string_append(out, text);
  g_free(text);
}

/* Returns NULL if the sleep has no waker, or one that can be followed. */
static const char *
name_waker(const TlTrace *trace, const TlWaitStep *sleep)
{
  if (sleep->waker == TL_WAKER_INTERRUPT)
    return sleep->interrupt ? tl_trace_string(trace, sleep->interrupt) : _("an interrupt");
  return sleep->waker == TL_WAKER_IDLE ? _("an idle CPU") : NULL;
}

static void
append_state(GString *out, const TlTrace *trace, const TlWaitStep *step)
{
  TlItem item = tl_wait_step_state(trace, step);
  const char *letters =
      item.lane ? tl_trace_string(trace, tl_item_get(item, TL_COLUMN_LABEL)) : NULL;
  const char *waker = name_waker(trace, step);

  if (step->kind == TL_WAIT_RUNNABLE && letters && *letters != 'R')
    letters = "R";
  else if (step->kind == TL_WAIT_ASLEEP && !letters)
    letters = "S";

  g_autofree char *state = letters ? tl_describe_state(letters) : g_strdup(_("Not recorded"));
  if (waker)
    g_string_append_printf(out, _("%s, woken by %s"), state, waker);
  else if (step->waker == TL_WAKER_IMPOSSIBLE)
    g_string_append_printf(out, _("%s, and events are missing"), state);
  else
    g_string_append(out, state);
}

static void
append_sleepers(GString *out, const TlWaits *waits, const TlWaitStep *step)
{
  const TlWaitStep *sleep = tl_waits_sleep(waits, step);

  for (guint i = 0; sleep && i < MAX_NAMED_SLEEPERS; i++, sleep = tl_waits_sleep(waits, sleep)) {
    g_string_append(out, i ? " → " : "");
    append_taken(out, tl_describe_thread(waits->trace, sleep->utid));
  }
  g_string_append(out, sleep ? " → …" : "");
}

static TlValue
get_cell(gconstpointer data, guint32 row, guint column, TlCellScratch *scratch)
{
  const TlWaits *waits = data;
  const TlWaitStep *step = tl_waits_step(waits, row);

  switch (column) {
  case COLUMN_START:
    return tl_value_integer(step->ts);
  case COLUMN_DURATION:
    return tl_value_integer(tl_waits_step_end(waits, row) - step->ts);
  case COLUMN_THREAD:
    append_taken(scratch->text, tl_describe_thread(waits->trace, step->utid));
    break;
  case COLUMN_STATE:
    append_state(scratch->text, waits->trace, step);
    break;
  default:
    append_sleepers(scratch->text, waits, step);
  }
  return tl_value_text(scratch->text->len ? scratch->text->str : NULL);
}

TlRowSource *
tl_wait_rows_new(TlWaits *waits)
{
  const TlRowColumn columns[N_COLUMNS] = {
      [COLUMN_START] = {_("Start"), TL_AS_TIME},
      [COLUMN_DURATION] = {_("Duration"), TL_AS_DURATION},
      [COLUMN_THREAD] = {_("Thread")},
      [COLUMN_STATE] = {_("State")},
      [COLUMN_SLEEPERS] = {_("Holds Up"), TL_AS_TEXT,
                           _("The sleeping threads, each woken by the one before it")},
  };

  /* The last column would be blank if no sleep was followed. */
  return tl_rows_new(&(TlRowSource){columns, N_COLUMNS - (waits->sleeps.size == 0),
                                    tl_waits_count(waits), get_cell, tl_waits_ref(waits),
                                    (GDestroyNotify)tl_waits_unref, waits->trace->start});
}

/* One step */

static void
add_row(TlWaitPane *pane, TlResult *result, const TlValue *row, TlItem target)
{
  tl_result_add(result, row);
  g_array_append_val(pane->targets, target);
}

/* A pane is narrow, so a module is named only for a frame that has no symbol. */
static char *
name_frame(const TlTrace *trace, const TlFrame *frame)
{
  const char *name = tl_trace_string(trace, frame->name);

  if (!name || !frame->module || !g_str_has_prefix(name, "0x"))
    return g_strdup(name);

  g_autofree char *module = g_path_get_basename(tl_trace_string(trace, frame->module));
  return g_strdup_printf("%s · %s", module, name);
}

/* The backtrace and then the open slices, each from the innermost. */
static void
list_whereabouts(TlWaitPane *pane, const TlTrace *trace, const TlWhereabouts *where)
{
  TlStackId stack = tl_whereabouts_stack(where);
  const char *title = where->sampled_earlier ? _("Last Sampled In") : _("Backtrace");
  if (!stack && !where->slice.lane) {
    pane->placeholder = _("No backtrace or open slice");
    return;
  }

  TlResult *result = tl_result_new(stack ? (const char *[]){title, NULL}
                                         : (const char *[]){_("Inside"), _("Duration"), NULL});
  for (TlStackId id = stack; id; id = trace->stacks[id].parent) {
    g_autofree char *name = name_frame(trace, &trace->frames[trace->stacks[id].frame]);

    add_row(pane, result, (TlValue[]){tl_value_text(name)},
            where->sample.lane ? where->sample : where->slice);
  }
  for (TlItem slice = where->slice; slice.lane; slice = tl_item_parent(slice)) {
    g_autofree char *name = tl_describe_item(trace, slice);
    g_autofree char *text = g_strjoin(" ", name, stack ? _("(open slice)") : NULL, NULL);

    add_row(pane, result,
            (TlValue[]){tl_value_text(text), tl_value_integer(tl_item_get(slice, TL_COLUMN_DUR))},
            slice);
  }
  pane->rows = tl_rows_of_result(result, (TlShownAs[]){TL_AS_LINK, TL_AS_DURATION}, trace->start);
}

static void
describe_sleeper(TlWaitPane *pane, const TlTrace *trace, const TlWaitContext *context)
{
  g_autofree char *thread = tl_describe_thread(trace, context->sleeper.utid);
  bool sleeps = context->sleep.utid && context->sleep.kind < TL_WAIT_ENDED;

  pane->title = sleeps ? g_strdup_printf(_("Sleeper: %s"), thread) : g_steal_pointer(&thread);
  list_whereabouts(pane, trace, &context->sleeper);
}

static void
describe_waker(TlWaitPane *pane, const TlTrace *trace, const TlWaitContext *context)
{
  const TlWaitStep *sleep = &context->sleep;
  const char *name = name_waker(trace, sleep);
  g_autofree char *thread =
      context->waker.utid ? tl_describe_thread(trace, context->waker.utid) : NULL;

  if (thread) {
    name = thread;
    list_whereabouts(pane, trace, &context->waker);
  } else if (sleep->waker == TL_WAKER_INTERRUPT) {
    pane->placeholder = _("No thread is to blame");
  } else if (name) {
    pane->placeholder = _("An interrupt that was not recorded");
  } else if (sleep->utid && sleep->kind < TL_WAIT_ENDED) {
    name = _("unknown");
    pane->placeholder = _("The trace has no wakeup for this sleep");
  }
  pane->title = name ? g_strdup_printf(_("Waker: %s"), name) : NULL;
}

static void
describe_cpu(TlWaitPane *pane, const TlWaits *waits, guint32 index, GCancellable *cancellable)
{
  g_auto(TlLabelTimes) holders = {0};
  gint32 cpu = tl_wait_cpu_holders(waits, index, &holders, cancellable);
  if (cpu == TL_NO_CPU)
    return;

  gsize count;
  const TlLabelTime *times = tl_label_times_finish(&holders, &count);
  TlResult *result = tl_result_new((const char *[]){_("Thread"), _("Time"), NULL});
  for (gsize i = 0; i < count; i++) {
    g_autofree char *name = tl_describe_thread(waits->trace, times[i].label);

    add_row(pane, result, (TlValue[]){tl_value_text(name), tl_value_real(times[i].time)},
            times[i].longest);
  }
  pane->title = g_strdup_printf(_("What held CPU %d"), cpu);
  pane->placeholder = _("Not recorded");
  pane->rows = tl_rows_of_result(result, (TlShownAs[]){TL_AS_LINK, TL_AS_DURATION}, 0);
}

TlWaitDetails *
tl_wait_details_new(const TlWaits *waits, guint32 index, GCancellable *cancellable)
{
  TlWaitDetails *details = g_new0(TlWaitDetails, 1);
  g_autoptr(TlThreadTracks) tracks = tl_thread_tracks_new(waits->trace);
  TlWaitContext context = tl_wait_context(waits, index, tracks);

  for (TlWaitPaneKind kind = 0; kind < TL_N_WAIT_PANES; kind++)
    details->panes[kind].targets = g_array_new(FALSE, FALSE, sizeof(TlItem));
  describe_sleeper(&details->panes[TL_WAIT_PANE_SLEEPER], waits->trace, &context);
  describe_waker(&details->panes[TL_WAIT_PANE_WAKER], waits->trace, &context);
  describe_cpu(&details->panes[TL_WAIT_PANE_CPU], waits, index, cancellable);
  return details;
}

void
tl_wait_details_free(TlWaitDetails *details)
{
  for (TlWaitPane *pane = details->panes; pane < details->panes + TL_N_WAIT_PANES; pane++) {
    g_clear_pointer(&pane->rows, tl_rows_unref);
    g_array_unref(pane->targets);
    g_free(pane->title);
  }
  g_free(details);
}
