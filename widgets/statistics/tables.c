#include "statistics/tables.h"

#include "analysis/function-statistics.h"
#include "analysis/slice-statistics.h"
#include "analysis/thread-statistics.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>

#define SLICE_SELF_COLUMN 3
#define FUNCTION_SELF_COLUMN 2

enum {
  THREAD_NAME,
  THREAD_PROCESS,
  THREAD_CPU_TIME,
  THREAD_RUNS,
  THREAD_WAKEUPS,
  THREAD_LATENCY,
  THREAD_WAIT,
  THREAD_LONGEST_WAIT,
  THREAD_RAN_INSTEAD,
  N_THREAD_COLUMNS,
};

static void
free_statistics(gpointer data)
{
  TlStatistics *statistics = data;

  g_array_unref(statistics->rows);
  g_clear_pointer(&statistics->calls, tl_calls_unref);
  tl_scope_unref(statistics->scope);
  g_free(statistics);
}

/* Takes the rows of @statistics, which are NULL if the work was cancelled. */
static TlRowSource *
new_rows(TlStatistics statistics, TlRowSource description)
{
  if (!statistics.rows)
    return NULL;

  tl_scope_ref(statistics.scope);
  if (statistics.calls)
    tl_calls_ref(statistics.calls);
  description.n_rows = statistics.rows->len;
  description.data = g_memdup2(&statistics, sizeof statistics);
  description.free_data = free_statistics;
  return tl_rows_new(&description);
}

static TlValue
get_slice_cell(gconstpointer data, guint32 index, guint column, TlCellScratch *scratch)
{
  const TlStatistics *statistics = data;
  const TlSliceStatistic *row = &g_array_index(statistics->rows, TlSliceStatistic, index);
  const TlValue cells[] = {
      tl_value_text(row->name ? tl_trace_string(statistics->scope->trace, row->name)
                              : _("(no name)")),
      tl_value_integer(row->count),
      tl_value_integer(row->total),
      tl_value_integer(row->self),
      tl_value_real(row->mean),
      tl_value_integer(row->median),
      tl_value_integer(row->percentile_99),
      tl_value_integer(row->longest),
  };

  return cells[column];
}

static TlRowSource *
slice_rows(TlScope *scope, GCancellable *cancellable)
{
  const TlRowColumn columns[] = {
      {_("Name"), TL_AS_TEXT},
      {_("Count"), TL_AS_COUNT},
      {_("Total"), TL_AS_DURATION, _("A slice inside another of the same name counts once")},
      {_("Self"), TL_AS_DURATION, _("Without the slices inside")},
      {_("Mean"), TL_AS_DURATION},
      {_("Median"), TL_AS_DURATION},
      {_("99%"), TL_AS_DURATION, _("The 99th percentile: only one slice in a hundred is longer")},
      {_("Longest"), TL_AS_DURATION},
  };

  return new_rows((TlStatistics){TL_STATISTICS_SLICES, scope, NULL,
                                 tl_slice_statistics(scope, cancellable), SLICE_SELF_COLUMN},
                  (TlRowSource){columns, G_N_ELEMENTS(columns), .get = get_slice_cell});
}

static TlValue
ratio(double part, double whole)
{
  return whole > 0 ? tl_value_real(part / whole) : (TlValue){TL_VALUE_NULL};
}

/* A file's name and its folder tell it apart, where a whole path would be cut off before them. */
static const char *
end_of_path(const char *path)
{
  const char *last = path ? strrchr(path, '/') : NULL;
  const char *before = last ? g_strrstr_len(path, last - path, "/") : NULL;

  return before ? before + 1 : path;
}

static TlValue
get_function_cell(gconstpointer data, guint32 index, guint column, TlCellScratch *scratch)
{
  const TlStatistics *statistics = data;
  const TlCalls *calls = statistics->calls;
  const TlFunctionStatistic *row = &g_array_index(statistics->rows, TlFunctionStatistic, index);
  const TlFrame *frame = tl_calls_frame(calls, row->function);
  const TlValue cells[] = {
      tl_value_text(tl_calls_name(calls, row->function)),
      tl_value_text(end_of_path(
          tl_trace_string(calls->scope->trace, frame->module ? frame->module : frame->file))),
      tl_value_real(row->self),
      ratio(row->self, calls->total),
      tl_value_real(row->total),
      ratio(row->total, calls->total),
      tl_value_integer(row->count),
  };

  return cells[column];
}

static TlRowSource *
function_rows(TlScope *scope, TlCallSource source, GCancellable *cancellable)
{
  const TlRowColumn columns[] = {
      {_("Function"), TL_AS_TEXT},
      {_("Module or File"), TL_AS_TEXT},
      {_("Self"), TL_AS_WEIGHT, _("Without the functions that it called")},
      {_("Self Share"), TL_AS_SHARE},
      {_("Total"), TL_AS_WEIGHT, _("With the functions that it called; recursion counts once")},
      {_("Total Share"), TL_AS_SHARE},
      {_("Samples"), TL_AS_COUNT, _("How many have it in their backtrace")},
  };
  g_autoptr(TlCalls) calls = tl_calls_new(scope, source, cancellable);
  GArray *rows = calls ? tl_function_statistics(calls, TL_GROUP_BY_FUNCTION, cancellable) : NULL;

  return new_rows((TlStatistics){TL_STATISTICS_FUNCTIONS, scope, calls, rows, FUNCTION_SELF_COLUMN},
                  (TlRowSource){columns, G_N_ELEMENTS(columns), .get = get_function_cell,
                                .unit = tl_trace_string(scope->trace, source.unit)});
}

gpointer
tl_statistics_by_name(TlScope *scope, TlCallSource source, GCancellable *cancellable)
{
  return source.samples ? function_rows(scope, source, cancellable)
                        : slice_rows(scope, cancellable);
}

/* Takes @text. */
static TlValue
made_text(TlCellScratch *scratch, char *text)
{
  g_string_append(scratch->text, text);
  g_free(text);
  return tl_value_text(scratch->text->str);
}

static TlValue
get_thread_cell(gconstpointer data, guint32 index, guint column, TlCellScratch *scratch)
{
  const TlStatistics *statistics = data;
  const TlTrace *trace = statistics->scope->trace;
  const TlThreadStatistic *row = &g_array_index(statistics->rows, TlThreadStatistic, index);
  TlUpid upid = trace->threads[row->utid].upid;
  const TlValue none = {TL_VALUE_NULL};
  const TlValue numbers[N_THREAD_COLUMNS] = {
      [THREAD_CPU_TIME] = tl_value_integer(row->cpu_time),
      [THREAD_RUNS] = tl_value_integer(row->n_runs),
      [THREAD_WAKEUPS] = tl_value_integer(row->n_wakeups),
      [THREAD_LATENCY] = ratio((double)row->wakeup_time, row->n_wakeups),
      [THREAD_WAIT] = row->longest_wait_item.lane ? tl_value_integer(row->wait_time) : none,
      [THREAD_LONGEST_WAIT] =
          row->longest_wait_item.lane ? tl_value_integer(row->longest_wait) : none,
  };

  if (column == THREAD_NAME)
    return made_text(scratch, tl_describe_thread(trace, row->utid));
  if (column == THREAD_PROCESS && upid)
    return made_text(scratch, tl_describe_process(trace, upid));
  if (column == THREAD_RAN_INSTEAD && row->ran_instead.lane)
    return made_text(scratch, tl_describe_item(trace, row->ran_instead));
  return numbers[column];
}

gpointer
tl_statistics_by_thread(TlScope *scope, TlCallSource source, GCancellable *cancellable)
{
  const TlRowColumn columns[] = {
      {_("Thread"), TL_AS_TEXT},
      {_("Process"), TL_AS_TEXT},
      {_("CPU Time"), TL_AS_DURATION},
      {_("Runs"), TL_AS_COUNT, _("How often it got a CPU")},
      {_("Wakeups"), TL_AS_COUNT},
      {_("Mean Latency"), TL_AS_DURATION, _("From a wakeup until it got a CPU")},
      {_("Total Wait"), TL_AS_DURATION, _("For a CPU, after waking or being preempted")},
      {_("Longest Wait"), TL_AS_DURATION, _("For a CPU, after waking or being preempted")},
      {_("Ran Instead"), TL_AS_TEXT,
       _("For most of the longest wait, on the CPU that it then got")},
  };

  return new_rows((TlStatistics){TL_STATISTICS_THREADS, scope, NULL,
                                 tl_thread_statistics(scope, cancellable), THREAD_CPU_TIME},
                  (TlRowSource){columns, G_N_ELEMENTS(columns), .get = get_thread_cell});
}

guint32
tl_statistics_subject(const TlStatistics *statistics, guint32 row)
{
  switch (statistics->kind) {
  case TL_STATISTICS_SLICES:
    return g_array_index(statistics->rows, TlSliceStatistic, row).name;
  case TL_STATISTICS_FUNCTIONS:
    return g_array_index(statistics->rows, TlFunctionStatistic, row).function;
  default:
    return g_array_index(statistics->rows, TlThreadStatistic, row).utid;
  }
}

TlItem
tl_statistics_item(const TlStatistics *statistics, guint32 row)
{
  if (statistics->kind == TL_STATISTICS_SLICES)
    return g_array_index(statistics->rows, TlSliceStatistic, row).longest_item;
  if (statistics->kind == TL_STATISTICS_FUNCTIONS) {
    const TlCall *call = g_array_index(statistics->rows, TlFunctionStatistic, row).example;
    return tl_calls_item(statistics->calls, call, call);
  }

  const TlThreadStatistic *thread = &g_array_index(statistics->rows, TlThreadStatistic, row);
  return thread->longest_wait_item.lane ? thread->longest_wait_item : thread->longest_run;
}
