/* What the files of the Perfetto writer share. */
#pragma once

#include "base/interner.h"
#include "export/perfetto-writer.h"
#include "export/protobuf.h"
#include "formats/perfetto/schema.h"

struct TlPerfettoWriter {
  GOutputStream *stream;
  GError *error;
  /* Whole packets, and then the one that is being made, whose body starts at @packet. */
  TlBuffer out;
  gsize packet;

  /* The sequence's interned data: all of it, and what the current packet brings. */
  TlInterner tables[TL_PF_N_TABLES];
  TlMap stacks_by_key;
  gsize tables_size;
  TlBuffer new_entries;
  TlBuffer entry;
  TlBuffer callstack;

  TlPerfettoTrack last_track;
  /* The tracks of processes, threads and CPUs, by a gint64 made of their ids. */
  GHashTable *process_tracks;
  GHashTable *thread_tracks;
  GHashTable *cpu_tracks;

  /* For each CPU, a TlBuffer with the events of its next bundle. */
  TlBuffer bundles;
  gsize bundles_size;
};

/* Starts a packet with its data in @field, and returns what tl_perfetto_end_packet() needs. @ts can
 * be TL_NO_TIME. */
gsize tl_perfetto_begin_packet(TlPerfettoWriter *writer, gint64 ts, guint field);
void tl_perfetto_end_packet(TlPerfettoWriter *writer, gsize data);

/* These return an iid, which holds until the end of the current packet; or 0 for nothing. */
guint32 tl_perfetto_intern_bytes(TlPerfettoWriter *writer, TlPfTable table, const void *bytes,
                                 gsize size);
guint32 tl_perfetto_intern_text(TlPerfettoWriter *writer, TlPfTable table, const char *text);
/* Takes the fields of a message out of @fields. */
guint32 tl_perfetto_intern_message(TlPerfettoWriter *writer, TlPfTable table, TlBuffer *fields);
guint32 tl_perfetto_intern_stack(TlPerfettoWriter *writer, const TlPerfettoStack *stack);

/* Turns the kernel's events that are held back into packets. */
void tl_perfetto_end_bundles(TlPerfettoWriter *writer);
