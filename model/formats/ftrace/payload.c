#include "formats/ftrace/payload.h"

/* The kernel's TASK_COMM_LEN, less the NUL. */
#define MAX_TASK_NAME 15

static void
add_text(TlArgsWriter *args, TlSpan key, TlSpan value)
{
  tl_args_add_string(args, key.text, key.size, value.text, value.size);
}

static void
add_hex(TlArgsWriter *args, TlSpan key, TlSpan value)
{
  guint64 number;

  if (tl_span_to_hex(value, &number))
    tl_args_add_integer(args, key.text, key.size, TL_ARG_HEX, (gint64)number);
  else
    add_text(args, key, value);
}

static void
add_value(TlArgsWriter *args, TlSpan key, TlSpan value)
{
  gint64 number;

  if (tl_span_is(key, "clone_flags") || tl_span_has_prefix(value, "0x"))
    add_hex(args, key, value);
  else if (tl_span_to_int(value, &number) && !tl_span_has_suffix(key, "comm") &&
           !tl_span_has_suffix(key, "name"))
    tl_args_add_integer(args, key.text, key.size, TL_ARG_INT, number);
  else
    add_text(args, key, value);
}

/* "key=value key=value" */

static inline bool
is_key_character(char character)
{
  return g_ascii_isalnum(character) || character == '_';
}

/* Finds the first "key=" that starts @text or follows a blank or a bracket. */
static inline bool
split_at_key(TlSpan text, TlSpan *before, TlSpan *key, TlSpan *after)
{
  for (TlSpan rest = text, word; tl_span_split(rest, "=", &word, &rest);) {
    const char *start = tl_span_end(word);

    while (start > word.text && is_key_character(start[-1]))
      start--;
    if (start == tl_span_end(word) ||
        (start > text.text && !tl_is_blank(start[-1]) && start[-1] != '['))
      continue;
    *before = tl_span_between(text.text, start);
    *key = tl_span_between(start, tl_span_end(word));
    *after = rest;
    return true;
  }
  return false;
}

/* A task's name can look like a field itself. Its pid comes next, so where that follows within a
 * name's length, the name runs up to it. */
static inline void
extend_task_name(TlSpan *name, TlSpan *next_key, TlSpan *rest)
{
  TlSpan before;
  TlSpan key = *next_key;
  TlSpan after = *rest;

  while (!tl_span_has_suffix(key, "pid"))
    if (!split_at_key(after, &before, &key, &after) || key.text - name->text > MAX_TASK_NAME + 1)
      return;
  *name = tl_span_between(name->text, key.text);
  *next_key = key;
  *rest = after;
}

/* Drops what is printed between one value and the next key. */
static inline TlSpan
bare_value(TlSpan value, bool bracketed)
{
  tl_span_strip_suffix(&value, "[");
  value = tl_span_trim_end(value);
  if (!tl_span_strip_suffix(&value, " ==>") && !tl_span_strip_suffix(&value, " [ns]") &&
      !tl_span_strip_suffix(&value, ",") && bracketed)
    tl_span_strip_suffix(&value, "]");
  return tl_span_trim_end(value);
}

static void
read_assignments(TlSpan rest, TlArgsWriter *args)
{
  TlSpan prose = rest;
  TlSpan key;
  bool has_key = split_at_key(rest, &prose, &key, &rest);
  bool bracketed = tl_span_has_suffix(prose, "[");

  prose = bare_value(prose, false);
  if (prose.size)
    add_text(args, tl_span("text"), prose);

  while (has_key) {
    TlSpan value = rest;
    TlSpan next_key = {0};

    has_key = split_at_key(rest, &value, &next_key, &rest);
    if (has_key && tl_span_has_suffix(key, "comm")) {
      extend_task_name(&value, &next_key, &rest);
      add_text(args, key, tl_span_trim_end(value));
    } else {
      add_value(args, key, bare_value(value, bracketed));
    }
    bracketed = tl_span_has_suffix(value, "[");
    key = next_key;
  }
}

/* trace-cmd's short forms of the scheduler's events */

typedef struct {
  TlSpan name;
  TlSpan tid;
  TlSpan priority;
  TlSpan rest;
} ShortTask;

/* "NAME:TID [PRIORITY] REST" */
static bool
split_short_task(TlSpan text, ShortTask *task)
{
  TlSpan name_and_tid;
  guint64 tid;

  return tl_span_split_last(text, " [", &name_and_tid, &text) &&
         tl_span_split(text, "]", &task->priority, &task->rest) &&
         tl_span_split_last(name_and_tid, ":", &task->name, &task->tid) &&
         tl_span_to_uint(task->tid, &tid);
}

static void
add_short_task(TlArgsWriter *args, const ShortTask *task, const char *name_key, const char *tid_key,
               const char *priority_key)
{
  add_text(args, tl_span(name_key), task->name);
  add_value(args, tl_span(tid_key), task->tid);
  add_value(args, tl_span(priority_key), task->priority);
}

/* "PREV:TID [PRIORITY] STATE ==> NEXT:TID [PRIORITY]" */
static bool
read_short_switch(TlSpan text, TlArgsWriter *args)
{
  TlSpan left;
  TlSpan right;
  ShortTask prev;
  ShortTask next;

  if (!tl_span_has_suffix(text, "]") || !tl_span_split(text, " ==> ", &left, &right) ||
      !split_short_task(left, &prev) || !split_short_task(right, &next))
    return false;
  add_short_task(args, &prev, "prev_comm", "prev_pid", "prev_prio");
  add_value(args, tl_span("prev_state"), tl_span_trim(prev.rest));
  add_short_task(args, &next, "next_comm", "next_pid", "next_prio");
  return true;
}

/* "NAME:TID [PRIORITY] success=1 CPU:003" */
static bool
read_short_wakeup(TlSpan text, TlArgsWriter *args)
{
  ShortTask task;
  TlSpan cpu;

  if (!tl_span_last_word(&text, &cpu) || !tl_span_strip_prefix(&cpu, "CPU:") ||
      !split_short_task(text, &task))
    return false;
  add_short_task(args, &task, "comm", "pid", "prio");
  add_value(args, tl_span("target_cpu"), cpu);
  return true;
}

/* System calls */

/* "fd: 3, buf: 7ffe3ce41670" */
static void
read_call_arguments(TlSpan rest, TlArgsWriter *args)
{
  for (TlSpan argument; tl_span_next_field(&rest, ", ", &argument);) {
    TlSpan key = tl_span("text");

    tl_span_split(argument, ": ", &key, &argument);
    add_hex(args, key, argument);
  }
}

static void
read_return_value(TlSpan text, TlArgsWriter *args)
{
  guint64 value;

  /* Signed, so that an error reads -11. */
  if (tl_span_to_hex(text, &value))
    tl_args_add_integer(args, "ret", strlen("ret"), TL_ARG_INT, (gint64)value);
  else
    add_text(args, tl_span("ret"), text);
}

/* "NR 1 (3, 7ffe3ce41670, 0)" or "NR 1 = 36" */
static void
read_raw_call(TlSpan rest, TlArgsWriter *args)
{
  TlSpan number;

  if (!tl_span_strip_prefix(&rest, "NR ") || !tl_span_next_word(&rest, &number)) {
    read_assignments(rest, args);
    return;
  }
  add_value(args, tl_span("id"), number);
  if (tl_span_strip_prefix(&rest, " = "))
    add_value(args, tl_span("ret"), rest);
  else
    add_text(args, tl_span("args"), tl_span_trim(rest));
}

static TlSpan
join(GString *scratch, const char *prefix, TlSpan call)
{
  g_string_append_len(g_string_assign(scratch, prefix), call.text, (gssize)call.size);
  return (TlSpan){scratch->str, scratch->len};
}

/* The kernel prints three kinds of event without their names. */
static TlSpan
read_unnamed(TlSpan body, TlArgsWriter *args, GString *scratch)
{
  TlSpan call = body;
  TlSpan rest;

  if (tl_span_split(body, " <-", &call, &rest)) {
    add_text(args, tl_span("ip"), call);
    add_text(args, tl_span("parent_ip"), rest);
    return tl_span("function");
  }
  if (tl_span_strip_prefix(&call, "sys_")) {
    if (tl_span_strip_suffix(&call, ")") && tl_span_split(call, "(", &call, &rest)) {
      read_call_arguments(rest, args);
      return join(scratch, "sys_enter_", call);
    }
    if (tl_span_split(call, " -> ", &call, &rest)) {
      read_return_value(rest, args);
      return join(scratch, "sys_exit_", call);
    }
  }
  add_text(args, tl_span("text"), body);
  return tl_span("text");
}

/* trace-cmd's function graph: "| NAME() {", and later "DURATION us | }", or for a call that makes
 * no others, "DURATION us | NAME();". A mark such as "+" can come before a long duration. */
static bool
read_graph_call(TlSpan text, TlArgsWriter *args)
{
  TlSpan time;
  TlSpan number;
  TlSpan name;
  gint64 scaled;

  if (!tl_span_split(text, "|", &time, &text))
    return false;
  if (tl_span_split(text, "(", &name, &text) && !tl_span_find(name, "}"))
    add_text(args, tl_span("function"), tl_span_trim(name));

  time = tl_span_trim_end(time);
  if (tl_span_strip_suffix(&time, " us") && tl_span_last_word(&time, &number) &&
      tl_span_to_nanoseconds(number, &scaled))
    tl_args_add_integer(args, "duration", strlen("duration"), TL_ARG_INT, scaled / G_USEC_PER_SEC);
  return true;
}

/* Names */

/* trace-cmd puts the writing function, or its address, before the text. */
static void
read_marker(TlSpan text, TlArgsWriter *args)
{
  TlSpan address;

  if (!tl_span_strip_prefix(&text, "tracing_mark_write: ") && tl_span_has_prefix(text, "0x"))
    tl_span_split(text, ": ", &address, &text);
  add_text(args, tl_span("buf"), text);
}

static bool
split_name(TlSpan body, TlSpan *name, TlSpan *fields)
{
  if (!tl_span_next_word(&body, name) || !tl_span_strip_suffix(name, ":") || name->size == 0 ||
      tl_span_find(*name, "("))
    return false;
  *fields = tl_span_trim_start(body);
  return true;
}

static bool
is_wakeup(TlSpan name)
{
  return tl_span_is(name, "sched_waking") || tl_span_is(name, "sched_wakeup") ||
         tl_span_is(name, "sched_wakeup_new");
}

/* Returns false for the usual "key=value" fields. */
static bool
read_special_fields(TlSpan name, TlSpan fields, TlArgsWriter *args)
{
  if (tl_span_is(name, "sched_switch"))
    return read_short_switch(fields, args);
  if (is_wakeup(name))
    return read_short_wakeup(fields, args);
  if (tl_span_has_prefix(name, "funcgraph_"))
    return read_graph_call(fields, args);

  if (tl_span_is(name, "tracing_mark_write") || tl_span_is(name, "print") || tl_span_is(name, "0"))
    read_marker(fields, args);
  else if (tl_span_is(name, "sys_enter") || tl_span_is(name, "sys_exit"))
    read_raw_call(fields, args);
  else if (tl_span_has_prefix(name, "sys_enter_"))
    read_call_arguments(fields, args);
  else if (tl_span_has_prefix(name, "sys_exit_"))
    read_return_value(fields, args);
  else
    return false;
  return true;
}

TlSpan
tl_ftrace_payload_read(TlSpan body, TlArgsWriter *args, GString *scratch)
{
  TlSpan name;
  TlSpan fields;

  body = tl_span_trim_end(body);
  if (!split_name(body, &name, &fields))
    return read_unnamed(body, args, scratch);
  if (!read_special_fields(name, fields, args))
    read_assignments(fields, args);
  return name;
}

bool
tl_ftrace_payload_is_cut(TlSpan body)
{
  TlSpan name;
  TlSpan fields;

  body = tl_span_trim_end(body);
  if (!split_name(body, &name, &fields))
    return !tl_span_has_suffix(body, ")") && !tl_span_find(body, " -> 0x") &&
           !tl_span_find(body, " <-");
  if (fields.size == 0 || tl_span_has_suffix(fields, "=") || tl_span_has_suffix(fields, "|"))
    return true;
  if (tl_span_has_prefix(name, "funcgraph_") && !tl_span_has_prefix(fields, "func="))
    return !tl_span_find(fields, "{") && !tl_span_find(fields, "}") && !tl_span_find(fields, ";");
  if (tl_span_is(name, "sched_switch"))
    return !tl_span_find(fields, " next_prio=") &&
           !(tl_span_find(fields, " ==> ") && tl_span_has_suffix(fields, "]"));
  return is_wakeup(name) && !tl_span_find(fields, " target_cpu=") && !tl_span_find(fields, " CPU:");
}
