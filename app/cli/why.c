#include "analysis/waits/context.h"
#include "analysis/waits/question.h"
#include "analysis/waits/summary.h"
#include "loading.h"
#include "range.h"

#include <glib/gi18n-lib.h>

enum {
  COLUMN_TS,
  COLUMN_DUR,
  COLUMN_TID,
  COLUMN_THREAD,
  COLUMN_STATE,
  COLUMN_WOKEN_BY,
  COLUMN_WAKES_TID,
  /* The rest need --details. */
  COLUMN_SLEEPER_IN,
  COLUMN_WAKER_IN,
  COLUMN_CPU,
  COLUMN_HELD_BY,
  N_COLUMNS,
};

static gint64 tid = TL_NO_ID;
static gboolean details;

static gboolean
parse_tid(const char *option, const char *value, gpointer data, GError **error)
{
  return g_ascii_string_to_signed(value, 10, TL_NO_ID + 1, G_MAXINT64, &tid, NULL) ||
         tl_usage_error(error, _("--tid takes the number of a thread, not “%s”"), value);
}

static TlValue
tid_value(const TlTrace *trace, TlUtid utid)
{
  gint64 id = trace->threads[utid].tid;

  return utid && id != TL_NO_ID ? tl_value_integer(id) : (TlValue){0};
}

static TlValue
name_value(const TlTrace *trace, TlStringId name)
{
  return tl_value_text(tl_trace_string(trace, name));
}

static TlValue
label_value(const TlTrace *trace, TlItem item)
{
  return name_value(trace, item.lane ? tl_item_get(item, TL_COLUMN_LABEL) : 0);
}

/* Scripts read these, so they are not translated. */
static TlValue
waker_value(const TlTrace *trace, const TlWaitStep *step)
{
  static const char *const words[] = {
      [TL_WAKER_INTERRUPT] = "interrupt", [TL_WAKER_IDLE] = "idle", [TL_WAKER_IMPOSSIBLE] = "lost"};
  TlItem state = tl_wait_step_state(trace, step);

  if (step->kind == TL_WAIT_RUNNABLE && state.lane &&
      tl_item_get(state, TL_STATE_WAKEUP) == TL_WOKEN_EARLY)
    return tl_value_text("early");
  return step->interrupt ? name_value(trace, step->interrupt) : tl_value_text(words[step->waker]);
}

static void
fill_step(TlValue *row, const TlWaits *waits, guint32 index)
{
  const TlTrace *trace = waits->trace;
  const TlWaitStep *step = tl_waits_step(waits, index);
  const TlWaitStep *sleep = tl_waits_sleep(waits, step);

  row[COLUMN_TS] = tl_value_integer(step->ts);
  row[COLUMN_DUR] = tl_value_integer(tl_waits_step_end(waits, index) - step->ts);
  row[COLUMN_TID] = tid_value(trace, step->utid);
  row[COLUMN_THREAD] = name_value(trace, trace->threads[step->utid].name);
  row[COLUMN_STATE] = label_value(trace, tl_wait_step_state(trace, step));
  row[COLUMN_WOKEN_BY] = waker_value(trace, step);
  row[COLUMN_WAKES_TID] = tid_value(trace, sleep ? sleep->utid : 0);
}

/* The frames from the outermost, or else the open slices, joined as in a folded stack. */
static TlValue
whereabouts_value(const TlTrace *trace, const TlWhereabouts *where, GString *text)
{
  g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(TlStringId));
  TlStackId stack = tl_whereabouts_stack(where);

  for (TlStackId id = stack; id; id = trace->stacks[id].parent)
    g_array_append_val(names, trace->frames[trace->stacks[id].frame].name);
  for (TlItem slice = where->slice; !stack && slice.lane; slice = tl_item_parent(slice))
    g_array_append_vals(names, &(TlStringId){tl_item_get(slice, TL_COLUMN_LABEL)}, 1);

  g_string_truncate(text, 0);
  for (guint i = names->len; i-- > 0;) {
    const char *name = tl_trace_string(trace, g_array_index(names, TlStringId, i));

    g_string_append(text, name ? name : "");
    g_string_append(text, i ? ";" : "");
  }
  return tl_value_text(names->len ? text->str : NULL);
}

static void
fill_holder(TlValue *row, const TlWaits *waits, guint32 index)
{
  g_auto(TlLabelTimes) holders = {0};
  gint32 cpu = tl_wait_cpu_holders(waits, index, &holders, NULL);
  gsize count;
  const TlLabelTime *times = tl_label_times_finish(&holders, &count);

  row[COLUMN_CPU] = cpu == TL_NO_CPU ? (TlValue){0} : tl_value_integer(cpu);
  row[COLUMN_HELD_BY] = tid_value(waits->trace, count ? times[0].label : 0);
}

static bool
write_steps(const TlWaits *waits, const TlInvocation *invocation, GError **error)
{
  const char *columns[N_COLUMNS + 1] = {"ts",       "dur",      "tid",        "thread",
                                        "state",    "woken_by", "wakes_tid",  "sleeper_in",
                                        "waker_in", "cpu",      "held_by_tid"};

  columns[details ? N_COLUMNS : COLUMN_SLEEPER_IN] = NULL;

  g_autoptr(TlRowWriter) writer =
      tl_row_writer_new(invocation->output, invocation->format, columns, NULL);
  g_autoptr(TlThreadTracks) tracks = details ? tl_thread_tracks_new(waits->trace) : NULL;
  g_autoptr(GString) sleeper = g_string_new(NULL);
  g_autoptr(GString) waker = g_string_new(NULL);
  for (guint32 index = 0; index < tl_waits_count(waits); index++) {
    TlValue row[N_COLUMNS];

    fill_step(row, waits, index);
    if (details) {
      TlWaitContext context = tl_wait_context(waits, index, tracks);

      row[COLUMN_SLEEPER_IN] = whereabouts_value(waits->trace, &context.sleeper, sleeper);
      row[COLUMN_WAKER_IN] = whereabouts_value(waits->trace, &context.waker, waker);
      fill_holder(row, waits, index);
    }
    if (!tl_row_writer_add(writer, row, error))
      return false;
  }
  return tl_row_writer_finish(writer, error);
}

/* It comes last, where a terminal still shows it after any number of rows. */
static bool
write_summary(const TlWaits *waits, const TlInvocation *invocation, GError **error)
{
  g_autoptr(TlWaitSummary) summary = tl_wait_summary_new(waits, NULL);
  g_autoptr(GString) text = g_string_new("\n");

  if (summary->caveat)
    tl_report("%s", summary->caveat);
  if (invocation->format != TL_ROWS_TABLE) {
    tl_report("%s", summary->sentence);
    return true;
  }
  tl_append_printable(text, summary->sentence);
  g_string_append_c(text, '\n');
  return g_output_stream_write_all(invocation->output, text->str, text->len, NULL, NULL, error);
}

static TlUtid
choose_thread(const TlScope *scope, GError **error)
{
  g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, tid);
  guint count;
  TlUtid utid = tl_wait_thread_by_tid(scope, tid, &count);

  if (!utid)
    tl_usage_error(error, _("no thread has the tid %s"), number);
  else if (count > 1)
    tl_report(_("several threads had the tid %s; this is the one that lived longest between --from "
                "and --to"),
              number);
  return utid;
}

static bool
run_why(const TlInvocation *invocation, GError **error)
{
  if (tid == TL_NO_ID)
    return tl_usage_error(error, _("--tid must say which thread to ask about"));

  g_autoptr(TlTrace) trace = tl_invocation_load(invocation, error);
  g_autoptr(TlScope) scope = trace ? tl_range_scope(trace, error) : NULL;
  TlUtid utid = scope ? choose_thread(scope, error) : 0;
  if (!utid)
    return false;

  g_autoptr(TlWaits) waits = tl_waits_new(trace, utid, scope->from, scope->to, NULL);
  return (write_steps(waits, invocation, error) && write_summary(waits, invocation, error)) ||
         tl_output_error(error);
}

static const GOptionEntry options[] = {
    {"tid", 0, 0, G_OPTION_ARG_CALLBACK, parse_tid, N_("The thread to ask about"), "TID"},
    {"details", 0, 0, G_OPTION_ARG_NONE, &details,
     N_("Add where the sleeper and the waker were, and what held the CPU")},
    G_OPTION_ENTRY_NULL,
};

const TlCommand tl_command_why = {
    .name = "why",
    .arguments = N_("TRACE… --tid TID"),
    .summary = N_("List what a thread was really waiting for"),
    .prints_rows = true,
    .takes_range = true,
    .options = options,
    .run = run_why,
};
