/* The scheduling as ftrace's text, inside a JSON string. */
#include "export/replay.h"
#include "export/to-json.h"

#define NANOSECONDS 1000000000
#define USUAL_PRIORITY 120

static void
append_number(GString *text, const char *before, gint64 number)
{
  g_string_append(text, before);
  tl_json_append_decimal(text, number, 0);
}

/* Threads have their true names in the metadata, so here it only must not pass for syntax. */
static void
append_word(GString *text, const char *before, const char *word)
{
  g_string_append(text, before);
  for (; word && *word; word++)
    g_string_append_c(text, g_ascii_isalnum(*word) || strchr(" ()+-./:[]", *word) ? *word : '_');
}

static void
begin_line(GString *text, TlPerfettoCause cause, const char *event)
{
  char fraction[] = ".000000000: ";
  gint64 rest = cause.ts % NANOSECONDS;

  for (char *digit = strchr(fraction, ':') - 1; rest; rest /= 10)
    *digit-- = (char)('0' + rest % 10);
  append_number(text, cause.tid ? "<...>-" : "<idle>-", cause.tid);
  append_number(text, cause.cpu < 10 ? " [00" : cause.cpu < 100 ? " [0" : " [", cause.cpu);
  append_number(text, cause.in_interrupt ? "] ..h. " : "] .... ", cause.ts / NANOSECONDS);
  g_string_append_c(g_string_append(g_string_append(text, fraction), event), ':');
}

static void
write_switch(gpointer text, const TlPerfettoSwitch *change)
{
  begin_line(text, (TlPerfettoCause){change->ts, change->cpu, change->former_tid}, "sched_switch");
  append_word(text, " prev_comm=", change->former_name);
  append_number(text, " prev_pid=", change->former_tid);
  append_word(text, " prev_prio=" G_STRINGIFY(USUAL_PRIORITY) " prev_state=", change->former_state);
  append_word(text, " ==> next_comm=", change->next_name);
  append_number(text, " next_pid=", change->next_tid);
  /* Perfetto drops a switch that has no number here, so even TL_NO_PRIORITY is written. */
  append_number(text, " next_prio=", change->next_priority);
  g_string_append(text, "\\n");
}

static void
write_wakeup(gpointer text, TlPerfettoCause waker, gint32 tid, const char *name)
{
  begin_line(text, waker, "sched_waking");
  append_word(text, " comm=", name);
  append_number(text, " pid=", tid);
  append_number(text, " prio=" G_STRINGIFY(USUAL_PRIORITY) " target_cpu=", waker.cpu);
  g_string_append(text, "\\n");
}

static void
write_record(gpointer text, TlPerfettoCause cause, const char *name, const TlArg *args,
             gsize n_args)
{
  begin_line(text, cause, name);
  for (const TlArg *arg = args; arg < args + n_args; arg++) {
    append_word(text, " ", arg->key);
    if (arg->type == TL_ARG_STRING)
      append_word(text, "=", arg->string);
    else
      append_number(text, "=", arg->integer);
  }
  g_string_append(text, "\\n");
}

void
tl_json_export_scheduling(TlJsonExport *self)
{
  static const TlReplaySink sink = {write_switch, write_wakeup, write_record};
  TlExport *export = self->export;
  guint64 n_switches = tl_export_count_rows(export, TL_KIND_SCHED);
  guint64 n_states = tl_export_count_rows(export, TL_KIND_STATE);

  /* The text has no negative times. */
  if (MAX(export->scope->from, self->trace->start) < 0) {
    export->changes[TL_CHANGE_NO_SCHEDULING] = n_switches;
    export->changes[TL_CHANGE_NO_STATES] = n_states;
  } else if (n_switches + n_states > 0) {
    g_string_append(self->text, ",\n\"systemTraceEvents\":\"# tracer: nop\\n");
    tl_replay(export, &self->ids, 0, &sink, self->text);
    g_string_append_c(self->text, '"');
  }
}
