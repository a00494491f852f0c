/* The kernel's events, in a bundle for each CPU. */
#include "export/perfetto-writer-private.h"

/* Of the kernel's common_flags. */
#define FLAG_IN_INTERRUPT 0x08

/* Of all CPUs together. */
#define MAX_BUNDLES_SIZE ((gsize)256 * 1024)

/* The importer has these as names, in the layouts of ftrace-events.c. */
enum {
  EVENT_SWITCH = 4,
  EVENT_WAKING = 20,
  EVENT_FREE = 240,
};

enum {
  SWITCH_FORMER_NAME = 1,
  SWITCH_FORMER_TID = 2,
  SWITCH_FORMER_STATE = 4,
  SWITCH_NEXT_NAME = 5,
  SWITCH_NEXT_TID = 6,
  SWITCH_NEXT_PRIORITY = 7,
};

/* Of a waking, and of a task that is freed. */
enum {
  SUBJECT_NAME = 1,
  SUBJECT_TID = 2,
};

/* A trace that names no kernel has the states of Linux 4.4, which has a bit for every letter. */
#define STATE_LETTERS "SDTtXZxKWP"
#define STATE_IDLE 0x402
#define STATE_PREEMPTED 0x800

/* Returns -1 for a state that would not read back as the same letters. */
static gint32
state_bits(const char *state)
{
  gint32 bits = 0;

  if (!state || !*state)
    return -1;
  if (state[0] == 'R' && (!state[1] || g_str_equal(state, "R+")))
    return state[1] ? STATE_PREEMPTED : 0;
  if (g_str_equal(state, "I"))
    return STATE_IDLE;

  /* Letters are read in the order of their bits, except that K comes last. */
  for (const char *letters = STATE_LETTERS, *rest = letters; *state; state++) {
    const char *letter = *state != 'K' ? strchr(rest, *state)
                         : state[1]    ? NULL
                                       : strchr(letters, 'K');

    if (!letter)
      return -1;
    bits |= 1 << (letter - letters);
    rest = letter + 1;
  }
  return bits;
}

bool
tl_perfetto_can_switch_to(const char *state)
{
  return state_bits(state) >= 0;
}

/* Bundles */

static void
write_bundle(TlPerfettoWriter *writer, gsize cpu)
{
  TlBuffer *events = &tl_buffer_items(&writer->bundles, TlBuffer)[cpu];
  gsize data = tl_perfetto_begin_packet(writer, TL_NO_TIME, PACKET_FTRACE);

  tl_proto_number(&writer->out, TL_PF_BUNDLE_CPU, cpu);
  if (events->size)
    tl_buffer_append(&writer->out, events->data, events->size);
  tl_perfetto_end_packet(writer, data);
  tl_buffer_clear(events);
}

void
tl_perfetto_end_bundles(TlPerfettoWriter *writer)
{
  for (gsize cpu = 0; cpu < tl_buffer_count(&writer->bundles, TlBuffer); cpu++)
    if (tl_buffer_items(&writer->bundles, TlBuffer)[cpu].size)
      write_bundle(writer, cpu);
  writer->bundles_size = 0;
}

typedef struct {
  /* NULL if the CPU is out of range. */
  TlBuffer *out;
  gsize start;
  gsize payload;
} Event;

static Event
begin_event(TlPerfettoWriter *writer, TlPerfettoCause cause, guint field)
{
  if (cause.cpu < 0 || cause.cpu >= TL_PERFETTO_CPU_LIMIT)
    return (Event){0};

  /* Ties are read in the order in which CPUs first appear, so each appears before higher ones. */
  for (gsize cpu = tl_buffer_count(&writer->bundles, TlBuffer); cpu <= (gsize)cause.cpu; cpu++) {
    *tl_buffer_push(&writer->bundles, TlBuffer) = (TlBuffer){0};
    write_bundle(writer, cpu);
  }

  Event event = {&tl_buffer_items(&writer->bundles, TlBuffer)[cause.cpu]};
  event.start = tl_proto_begin(event.out, TL_PF_BUNDLE_EVENTS);
  tl_proto_number(event.out, EVENT_TIMESTAMP, MAX(cause.ts, 0));
  tl_proto_number(event.out, EVENT_TID, cause.tid < 0 ? EVENT_NO_TID : (guint32)cause.tid);
  if (cause.in_interrupt)
    tl_proto_number(event.out, EVENT_FLAGS, FLAG_IN_INTERRUPT);
  event.payload = tl_proto_begin(event.out, field);
  return event;
}

static void
end_event(TlPerfettoWriter *writer, Event event)
{
  tl_proto_end(event.out, event.payload);
  tl_proto_end(event.out, event.start);
  writer->bundles_size += event.out->size - event.start;
  if (writer->bundles_size >= MAX_BUNDLES_SIZE)
    tl_perfetto_end_bundles(writer);
}

/* Events */

void
tl_perfetto_writer_switch(TlPerfettoWriter *writer, const TlPerfettoSwitch *change)
{
  Event event = begin_event(writer, (TlPerfettoCause){change->ts, change->cpu, change->former_tid},
                            EVENT_SWITCH);
  if (!event.out)
    return;

  tl_proto_text(event.out, SWITCH_FORMER_NAME, change->former_name);
  tl_proto_id(event.out, SWITCH_FORMER_TID, change->former_tid);
  tl_proto_id(event.out, SWITCH_FORMER_STATE, state_bits(change->former_state));
  tl_proto_text(event.out, SWITCH_NEXT_NAME, change->next_name);
  tl_proto_id(event.out, SWITCH_NEXT_TID, change->next_tid);
  if (change->next_priority != TL_NO_PRIORITY)
    tl_proto_number(event.out, SWITCH_NEXT_PRIORITY, change->next_priority);
  end_event(writer, event);
}

static void
write_subject(TlPerfettoWriter *writer, Event event, gint32 tid, const char *name)
{
  if (!event.out)
    return;
  tl_proto_text(event.out, SUBJECT_NAME, name);
  tl_proto_id(event.out, SUBJECT_TID, tid);
  end_event(writer, event);
}

void
tl_perfetto_writer_wakeup(TlPerfettoWriter *writer, TlPerfettoCause waker, gint32 tid,
                          const char *name)
{
  write_subject(writer, begin_event(writer, waker, EVENT_WAKING), tid, name);
}

void
tl_perfetto_writer_end_task(TlPerfettoWriter *writer, TlPerfettoCause cause, gint32 tid)
{
  write_subject(writer, begin_event(writer, cause, EVENT_FREE), tid, NULL);
}

static void
write_field(TlBuffer *out, const TlArg *arg)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];
  gsize field = tl_proto_begin(out, GENERIC_FIELDS);

  tl_proto_text(out, GENERIC_FIELD_NAME, arg->key);
  if (arg->type == TL_ARG_STRING)
    tl_proto_text(out, GENERIC_FIELD_TEXT, arg->string);
  else if (arg->type == TL_ARG_REAL)
    tl_proto_text(out, GENERIC_FIELD_TEXT, g_ascii_dtostr(real, sizeof real, arg->real));
  else
    tl_proto_number(out, arg->type == TL_ARG_HEX ? GENERIC_FIELD_UINT : GENERIC_FIELD_INT,
                    arg->integer);
  tl_proto_end(out, field);
}

void
tl_perfetto_writer_event(TlPerfettoWriter *writer, TlPerfettoCause cause, const char *name,
                         const TlArg *args, gsize n_args)
{
  Event event = begin_event(writer, cause, EVENT_GENERIC);
  if (!event.out)
    return;

  tl_proto_text(event.out, GENERIC_NAME, name);
  for (gsize i = 0; i < n_args; i++)
    if (args[i].type != TL_ARG_NULL)
      write_field(event.out, &args[i]);
  end_event(writer, event);
}
