/* Picks the fields that have a meaning out of a record's arguments. */
#pragma once

#include "build/kernel/stream.h"

/* A record, ready to be interpreted. */
typedef struct {
  gint64 ts;
  const TlRecordType *type;
  TlArgsId args;
  gconstpointer shape;
  gint32 cpu;
  /* One bit for each TlField that the record has with that kind of value. */
  guint16 integers;
  guint16 texts;
  bool has_backtrace;
  union {
    gint64 integer;
    const char *text;
  } fields[TL_N_FIELDS];
} TlKernelEvent;

G_STATIC_ASSERT(TL_N_FIELDS <= 16);

static inline void
tl_event_init(TlKernelEvent *event, const TlRecordStream *stream, const TlRecord *record)
{
  event->ts = record->ts;
  event->type = tl_record_stream_get_type(stream, record->type);
  event->args = record->args;
  event->cpu = record->cpu;
  event->integers = (record->tid != TL_NO_ID) << TL_CONTEXT_TID | (record->pid != TL_NO_ID)
                                                                      << TL_CONTEXT_PID;
  event->texts = 0;
  event->has_backtrace = false;
  event->fields[TL_CONTEXT_TID].integer = record->tid;
  event->fields[TL_CONTEXT_PID].integer = record->pid;
}

static inline bool
tl_event_has(const TlKernelEvent *event, TlField field)
{
  return event->integers >> field & 1;
}

/* Returns TL_NO_ID if the event has no such integer. */
static inline gint64
tl_event_integer(const TlKernelEvent *event, TlField field)
{
  return tl_event_has(event, field) ? event->fields[field].integer : TL_NO_ID;
}

/* Returns NULL if the event has no such text. It lives as long as the trace. */
static inline const char *
tl_event_text(const TlKernelEvent *event, TlField field)
{
  return event->texts >> field & 1 ? event->fields[field].text : NULL;
}

static inline const TlTracer *
tl_event_tracer(const TlKernelEvent *event)
{
  return &event->type->stream->tracer;
}

/* Belongs to one thread. It starts with only @args set. */
typedef struct {
  const TlArgs *args;
  TlBuffer values;
  /* Where the fields are, for each meaning and shape of arguments that has been seen. */
  TlMap layout_numbers;
  TlBuffer layouts;
} TlFieldReader;

void tl_field_reader_clear(TlFieldReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlFieldReader, tl_field_reader_clear)

/* Completes events that tl_event_init() has started. */
void tl_field_reader_read(TlFieldReader *reader, TlKernelEvent *events, gsize count);
