#include "analysis/inspect/query-examples.h"

#include <glib/gi18n-lib.h>

typedef enum {
  ALWAYS,
  SLICES,
  FLOWS,
  SCHEDULING,
  STATES,
  COUNTERS,
  SAMPLES,
  EVENTS,
  N_NEEDS,
} Need;

static const struct {
  Need need;
  TlQueryExample example;
} examples[] = {
    {SLICES,
     {N_("Longest Slices"), "SELECT id, ts, dur, name\n"
                            "FROM selected_slice\n"
                            "ORDER BY dur DESC\n"
                            "LIMIT 100"}},
    {SLICES,
     {N_("Slices by Name"), "SELECT name, count(*) AS count,\n"
                            "  sum(dur) AS total_dur,\n"
                            "  max(dur) AS longest_dur,\n"
                            "  id AS slice_id\n"
                            "FROM selected_slice\n"
                            "WHERE dur >= 0\n"
                            "GROUP BY name\n"
                            "ORDER BY total_dur DESC"}},
    {SLICES,
     {N_("Slices with Their Arguments"), "SELECT id, ts, dur, name, key,\n"
                                         "  coalesce(string_value, int_value,\n"
                                         "           real_value) AS value\n"
                                         "FROM selected_slice\n"
                                         "JOIN args USING (arg_set_id)\n"
                                         "LIMIT 1000"}},
    {FLOWS,
     {N_("Slowest Flows"), "SELECT a.name AS source, b.name AS target,\n"
                           "  a.ts, b.ts - a.ts AS dur,\n"
                           "  b.id AS slice_id\n"
                           "FROM flow\n"
                           "JOIN selected_slice a ON a.id = slice_out\n"
                           "JOIN slice b ON b.id = slice_in\n"
                           "ORDER BY dur DESC\n"
                           "LIMIT 100"}},
    {STATES,
     {N_("Longest Waits for a CPU"), "SELECT id, ts, dur, name, tid, state\n"
                                     "FROM selected_thread_state\n"
                                     "JOIN thread USING (utid)\n"
                                     "WHERE state IN ('R', 'R+')\n"
                                     "ORDER BY dur DESC\n"
                                     "LIMIT 100"}},
    {STATES,
     {N_("Time in Each State"), "SELECT name, tid, state,\n"
                                "  sum(dur) AS total_dur\n"
                                "FROM selected_thread_state\n"
                                "JOIN thread USING (utid)\n"
                                "WHERE dur >= 0\n"
                                "GROUP BY utid, state\n"
                                "ORDER BY total_dur DESC"}},
    {SCHEDULING,
     {N_("CPU Time by Thread"), "SELECT name, tid, count(*) AS runs,\n"
                                "  sum(dur) AS total_dur\n"
                                "FROM selected_sched\n"
                                "JOIN thread USING (utid)\n"
                                "WHERE utid != 0 AND dur >= 0\n"
                                "GROUP BY utid\n"
                                "ORDER BY total_dur DESC"}},
    {SAMPLES,
     {N_("Hottest Functions"), "SELECT name, module, unit,\n"
                               "  sum(weight) AS self, min(ts) AS ts, utid\n"
                               "FROM selected_sample\n"
                               "JOIN stack ON stack.id = stack_id\n"
                               "JOIN frame ON frame.id = frame_id\n"
                               "GROUP BY name, module, unit\n"
                               "ORDER BY self DESC"}},
    {COUNTERS,
     {N_("Counter Peaks"), "SELECT name, max(value) AS peak, ts, track_id\n"
                           "FROM selected_counter\n"
                           "JOIN counter_track t ON t.id = track_id\n"
                           "GROUP BY track_id"}},
    {EVENTS,
     {N_("Events by Name"), "SELECT name, count(*) AS count,\n"
                            "  min(ts) AS ts, utid, cpu\n"
                            "FROM selected_event\n"
                            "GROUP BY name\n"
                            "ORDER BY count DESC"}},
    {ALWAYS,
     {N_("Threads"), "SELECT utid, tid, thread.name,\n"
                     "  pid, process.name AS process\n"
                     "FROM thread\n"
                     "LEFT JOIN process USING (upid)"}},
    {ALWAYS,
     {N_("Tables and Their Columns"), "SELECT t.name,\n"
                                      "  group_concat(c.name, ', ') AS columns\n"
                                      "FROM (SELECT name FROM sqlite_schema UNION\n"
                                      "      SELECT name FROM sqlite_temp_schema) t,\n"
                                      "  pragma_table_info(t.name) c\n"
                                      "GROUP BY t.name"}},
};

GArray *
tl_query_examples(const TlTrace *trace)
{
  const guint32 counts[N_NEEDS] = {
      [ALWAYS] = 1,
      [SLICES] = trace->kinds[TL_KIND_SLICE].n_rows,
      [FLOWS] = trace->flows.n_rows,
      [SCHEDULING] = trace->kinds[TL_KIND_SCHED].n_rows,
      [STATES] = trace->kinds[TL_KIND_STATE].n_rows,
      [COUNTERS] = trace->kinds[TL_KIND_COUNTER].n_rows,
      [SAMPLES] = trace->samples.n_rows,
      [EVENTS] = trace->events.n_rows,
  };
  GArray *suited = g_array_new(FALSE, FALSE, sizeof(TlQueryExample));

  for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
    TlQueryExample example = {_(examples[i].example.title), examples[i].example.sql};

    if (counts[examples[i].need] > 0)
      g_array_append_val(suited, example);
  }
  return suited;
}
