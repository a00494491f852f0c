#include "formats/perf/scheduling.h"

#include "formats/ftrace/payload.h"

/* Lost events leave gaps too, but fewer than one for so many switches. */
#define SWITCHES_A_GAP 10

void
tl_perf_scheduling_clear(TlPerfScheduling *scheduling)
{
  if (scheduling->records) {
    tl_records_free(scheduling->records);
    g_string_free(scheduling->scratch, TRUE);
  }
  tl_map_clear(&scheduling->running);
}

static bool
strip_subsystem(TlSpan *event)
{
  static const char *const subsystems[] = {
      "sched:", "task:", "irq:", "irq_vectors:", "ipi:", "timer:"};

  for (gsize i = 0; i < G_N_ELEMENTS(subsystems); i++) {
    if (tl_span_strip_prefix(event, subsystems[i]))
      return true;
  }
  return false;
}

/* It ends in "next_pid=TID next_prio=PRIO", or in "NAME:TID [PRIO]". */
static void
follow_switch(TlPerfScheduling *scheduling, const TlPerfHeading *heading)
{
  guint32 *running = tl_map_slot(&scheduling->running, heading->cpu);
  TlSpan rest = heading->rest;
  TlSpan word = {0};
  guint64 next;

  scheduling->n_switches++;
  scheduling->n_gaps += *running && heading->tid >= 0 && *running - 1 != heading->tid;
  if (tl_span_split_last(rest, "next_pid=", &word, &rest) ||
      tl_span_split_last(rest, ":", &word, &rest))
    tl_span_next_word(&rest, &word);
  *running = tl_span_to_uint(word, &next) ? (guint32)next + 1 : 0;
}

void
tl_perf_scheduling_add(TlPerfScheduling *scheduling, TlBuilder *builder,
                       const TlPerfHeading *heading)
{
  TlSpan event = heading->event;

  if (heading->ts == TL_NO_TIME || heading->cpu == TL_NO_CPU || heading->rest.size == 0 ||
      !strip_subsystem(&event))
    return;
  if (tl_span_is(event, "sched_switch"))
    follow_switch(scheduling, heading);
  if (!scheduling->records) {
    scheduling->records = tl_records_new(builder);
    scheduling->stream =
        tl_records_new_stream(scheduling->records, &(TlTracer){.kind = TL_TRACER_FTRACE});
    scheduling->scratch = g_string_new(NULL);
  }

  /* From the event's own name on, perf prints it as ftrace does. */
  TlRecordStream *stream = scheduling->stream;
  TlArgsWriter *args = tl_record_stream_args(stream);
  TlSpan name = tl_ftrace_payload_read(tl_span_between(event.text, tl_span_end(heading->rest)),
                                       args, scheduling->scratch);
  tl_record_stream_add(stream,
                       &(TlRecord){.ts = heading->ts,
                                   .type = tl_record_stream_type(stream, name.text, name.size),
                                   .cpu = heading->cpu,
                                   .tid = heading->tid >= 0 ? heading->tid : TL_NO_ID,
                                   .pid = heading->pid > 0 ? heading->pid : TL_NO_ID,
                                   .args = tl_args_end(args)});
}

bool
tl_perf_scheduling_finish(TlPerfScheduling *scheduling, GCancellable *cancellable, GError **error)
{
  bool is_whole = scheduling->n_gaps * SWITCHES_A_GAP < scheduling->n_switches;

  return !is_whole || tl_records_finish(scheduling->records, cancellable, error);
}
