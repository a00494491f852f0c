/* Writes stream files as the tracer would. */
#pragma once

#include "support/traces.h"

/* The traces start at this second and this count. Unless a test says otherwise, a cycle is 1 ns. */
#define START_SECOND 1000
#define START_CYCLES 5000
#define TIME "ts - 1000000000000"

typedef struct {
  guint major;
  guint minor;
  bool big_endian;
  guint pointer_size;
  guint alignment;
  bool heartbeat;
  /* 0 for the defaults. */
  guint64 frequency;
  guint32 scale;
  guint32 block_size;
} Machine;

typedef struct {
  Machine machine;
  GByteArray *bytes;
  guint32 lost_events;
  /* The offsets, as guint, at which events end. */
  GArray *event_ends;

  gsize block;
  gsize extent_field;
  /* Where the current event states its size, or 0, and where its payload starts. */
  gsize size_field;
  gsize payload;
  guint64 cycles;
} Writer;

/* Opens the first block. All counts of cycles are from the start of the trace. */
void writer_init(Writer *writer, const Machine *machine);
void writer_clear(Writer *writer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

void writer_next_block(Writer *writer, guint64 cycles);
/* Closes the last block and writes the file into the folder "trace". */
void writer_save(Writer *writer, const char *path);
/* Writes the first @size bytes again, perhaps after the test has changed them. */
void writer_save_again(Writer *writer, const char *path, gsize size);

/* In formats 0.x, the facility is the high byte of @id. In 2.x, @largest is the size of the largest
 * field, and the header is the shortest that can hold the id and the time. */
void writer_begin_event(Writer *writer, guint id, guint64 cycles, guint largest);
void writer_end_event(Writer *writer);
void writer_align(Writer *writer, guint size);
void writer_number(Writer *writer, guint size, guint64 value);
void writer_string(Writer *writer, const char *text);
/* An event whose only field has 4 bytes. */
void writer_simple_event(Writer *writer, guint id, guint64 cycles, guint32 value);

TlTrace *load_written_trace(void);

#define EVENTS_SQL(pattern)                                                                        \
  "select " TIME ", cpu, name, int_value from event left join args using (arg_set_id)"             \
  " where name glob '" pattern "' order by event.id"
#define FIELDS_SQL(event)                                                                          \
  "select key, coalesce(int_value, real_value, string_value) from event"                           \
  " join args using (arg_set_id) where name = '" event "' order by key"
#define PROBLEMS_SQL "select kind, count from problem order by 1"

/* Cuts the saved file at every offset, and expects the events "demo.*" that are whole. */
void assert_cuts_keep_whole_events(Writer *writer, const char *path);
