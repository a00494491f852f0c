#include "inputs.h"

#include "screen.h"
#include "traces.h"

#define N_SWEEPERS 40

const Thread idle_thread = {0, 0, "swapper"};

Recording
recording_new(void)
{
  return (Recording){g_string_new(NULL), g_string_new(NULL)};
}

const char *
recording_save(Recording *recording, const char *name)
{
  g_autoptr(GString) text = recording->events;
  g_autoptr(GString) kernel = recording->kernel;

  g_string_prepend(text, "{'traceEvents':[");
  g_string_append_c(text, ']');
  if (kernel->len > 0)
    g_string_append_printf(text, ",'systemTraceEvents':'# tracer: nop\\n%s'", kernel->str);
  /* Files with the same content would share their notes and their view. */
  g_string_append_printf(text, ",'otherData':{'name':'%u'}}", g_str_hash(name));
  return test_write_file(name, g_strdelimit(text->str, "'", '"'), -1);
}

static void G_GNUC_PRINTF(3, 4)
    record_event(Recording *recording, Thread thread, const char *format, ...)
{
  va_list arguments;

  g_string_append_printf(recording->events, "%s{'pid':%d,'tid':%d,",
                         recording->events->len ? ",\n" : "", thread.pid, thread.tid);
  va_start(arguments, format);
  g_string_append_vprintf(recording->events, format, arguments);
  va_end(arguments);
  g_string_append_c(recording->events, '}');
}

void
record_names(Recording *recording, Thread thread, const char *process)
{
  record_event(recording, thread, "'ph':'M','name':'process_name','args':{'name':'%s'}", process);
  record_event(recording, thread, "'ph':'M','name':'thread_name','args':{'name':'%s'}",
               thread.name);
}

void
record_slice(Recording *recording, Thread thread, const char *name, int from, int to,
             const char *detail)
{
  g_autofree char *args = detail ? g_strdup_printf("'detail':'%s'", detail) : g_strdup("");

  record_event(recording, thread, "'ph':'X','name':'%s','ts':%d,'dur':%d,'args':{%s}", name, from,
               to - from, args);
}

void
record_flow(Recording *recording, Thread source, int from, Thread target, int to)
{
  record_event(recording, source, "'ph':'s','name':'flow','cat':'flow','id':%d,'ts':%d", from,
               from);
  record_event(recording, target, "'ph':'f','bp':'e','name':'flow','cat':'flow','id':%d,'ts':%d",
               from, to);
}

static void
begin_kernel_line(Recording *recording, int cpu, int ts, Thread running)
{
  g_string_append_printf(recording->kernel, "%s-%d (%d) [%03d] d..2 %d.%06d: ", running.name,
                         running.tid, running.pid, cpu, ts / G_USEC_PER_SEC, ts % G_USEC_PER_SEC);
}

void
record_switch(Recording *recording, int cpu, int ts, Thread old, const char *state, Thread next)
{
  begin_kernel_line(recording, cpu, ts, old);
  g_string_append_printf(recording->kernel,
                         "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> "
                         "next_comm=%s next_pid=%d next_prio=120\\n",
                         old.name, old.tid, state, next.name, next.tid);
}

void
record_waking(Recording *recording, int cpu, int ts, Thread waker, Thread woken)
{
  begin_kernel_line(recording, cpu, ts, waker);
  g_string_append_printf(recording->kernel,
                         "sched_waking: comm=%s pid=%d prio=120 target_cpu=%d\\n", woken.name,
                         woken.tid, cpu);
}

Recording
record_server(void)
{
  const Thread first = {10, 11, "main"};
  const Thread worker = {10, 12, "worker"};
  Recording recording = recording_new();

  record_names(&recording, first, "server");
  record_names(&recording, worker, "server");
  record_slice(&recording, first, "request", 100, 400, "/basket");
  record_slice(&recording, first, "parse", 120, 200, NULL);
  record_slice(&recording, first, "query", 220, 380, NULL);
  record_slice(&recording, first, "fetch", 240, 300, NULL);
  record_slice(&recording, first, "request", 600, 900, "/checkout");
  record_slice(&recording, first, "parse", 620, 700, NULL);
  record_slice(&recording, worker, "job", 420, 560, NULL);
  record_flow(&recording, first, 350, worker, 430);

  record_switch(&recording, 0, 100, idle_thread, "R", first);
  record_waking(&recording, 0, 390, first, worker);
  record_switch(&recording, 0, 400, first, "S", idle_thread);
  record_switch(&recording, 1, 420, idle_thread, "R", worker);
  record_switch(&recording, 1, 560, worker, "S", idle_thread);
  record_switch(&recording, 1, 600, idle_thread, "R", first);
  record_switch(&recording, 1, 900, first, "S", idle_thread);

  for (int i = 0; i < N_SWEEPERS; i++) {
    Thread sweeper = {20, 21 + i, "sweeper"};
    int start = 999 * i / (N_SWEEPERS - 1);

    record_names(&recording, sweeper, "janitor");
    record_slice(&recording, sweeper, "sweep", start, start + 1, NULL);
  }
  return recording;
}

const char *
write_server(const char *name)
{
  Recording recording = record_server();

  return recording_save(&recording, name);
}

void
open_server(void)
{
  open_trace(write_server("server.json"));
}
