/* Picks the fields that have a meaning out of a record's arguments. */
#pragma once

#include "build/kernel/stream.h"
#include "store/args-cursor.h"

/* A record, ready to be interpreted. */
typedef struct {
  gint64 ts;
  const TlRecordType *type;
  TlArgsId args;
  /* Four bits for each TlEventField: its place in @values. */
  guint64 places;
  gint32 cpu;
  /* One bit for each TlEventField that the record has with that kind of value. */
  guint16 integers;
  guint16 texts;
  bool has_backtrace;
  /* A TlRecordContext. */
  guint8 context;
  TlArgValue values[];
} TlKernelEvent;

G_STATIC_ASSERT(TL_N_FIELDS <= 16);

static inline TlArgValue
tl_event_value(const TlKernelEvent *event, TlEventField field)
{
  return event->values[event->places >> 4 * field & 15];
}

static inline bool
tl_event_has(const TlKernelEvent *event, TlEventField field)
{
  return event->integers >> field & 1;
}

/* Returns TL_NO_ID if the event has no such integer. */
static inline gint64
tl_event_integer(const TlKernelEvent *event, TlEventField field)
{
  return tl_event_has(event, field) ? tl_event_value(event, field).integer : TL_NO_ID;
}

/* Returns NULL if the event has no such text. It lives as long as the trace. */
static inline const char *
tl_event_text(const TlKernelEvent *event, TlEventField field)
{
  return event->texts >> field & 1 ? tl_event_value(event, field).text : NULL;
}

static inline const TlTracer *
tl_event_tracer(const TlKernelEvent *event)
{
  return &event->type->stream->tracer;
}

#define TL_RECENT_LAYOUTS 64

/* Belongs to one thread. It starts with only the cursor's store set. */
typedef struct {
  TlArgsCursor cursor;
  TlBuffer args;
  /* Where the fields are, for each kind of record and shape of arguments that has been seen. */
  TlMap layout_numbers;
  /* The last of those for each few types of record. */
  TlMapEntry recent_layouts[TL_RECENT_LAYOUTS];
  TlBuffer layouts;
  TlBuffer steps;
} TlFieldReader;

void tl_field_reader_clear(TlFieldReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlFieldReader, tl_field_reader_clear)

/* Each appends events to @events, where they differ in size. */

/* Returns the event, which moves when @events grows. */
const TlKernelEvent *tl_field_reader_read(TlFieldReader *reader, const TlRecordStream *stream,
                                          const TlRecord *record, TlBuffer *events);
/* Also appends a TlSortPair to @times for each: its time, and its offset in @events. */
void tl_field_reader_read_rows(TlFieldReader *reader, TlRunRows rows, TlBuffer *events,
                               TlBuffer *times);
