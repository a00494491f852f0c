/* What the parts of the importer share while a file is read. */
#pragma once

#include "formats/expansion.h"
#include "formats/perfetto/sequence.h"

typedef struct TlPfTracks TlPfTracks;
typedef struct TlPfFtrace TlPfFtrace;
typedef struct TlPfAnnotations TlPfAnnotations;
typedef struct TlPfEvent TlPfEvent;
typedef struct TlPfProfiles TlPfProfiles;

typedef struct {
  TlBuilder *builder;
  TlPfTally tally;
  TlPfClocks clocks;
  TlPfClock *boot_clock;
  TlPfTracks *tracks;
  TlPfFtrace *ftrace;
  TlPfAnnotations *annotations;
  TlPfEvent *event;
  TlPfProfiles *profiles;
  GPtrArray *sequences;
  /* The places in @sequences by id, from 1. */
  TlMap sequence_numbers;
  /* Counts from 1, and goes up when packets of any sequence may have been skipped. */
  guint64 era;
  /* The trace says that Tracelane wrote it, so the conventions of schema.h hold. */
  bool is_own;
  /* The bytes that compressed packets and long interned values have stood for. */
  guint64 expansion;
  bool expands_too_far;

  /* The packet that is being read. @clock is NULL if it has no time. */
  guint64 offset;
  bool damaged;
  TlPfSequence *sequence;
  TlPfClock *clock;
  gint64 ticks;

  /* For any function, until it calls another that has the importer. */
  TlBuffer scratch;
} TlPfImporter;

static inline void
tl_pf_count(TlPfImporter *importer, TlPfFault fault)
{
  importer->tally.faults[fault]++;
}

/* Returns 0 for a string that is absent or empty. */
static inline TlStringId
tl_pf_name(TlPfImporter *importer, TlWire text)
{
  gsize size = tl_wire_size(text);

  return size ? tl_builder_string(importer->builder, tl_wire_text(text), size) : 0;
}

static inline bool
tl_pf_text_is(TlWire text, const char *wanted)
{
  return tl_wire_size(text) == strlen(wanted) && memcmp(text.at, wanted, strlen(wanted)) == 0;
}

/* Counts a problem if the packet's sequence has no such entry. Id 0 is no entry. */
static inline TlPfEntry *
tl_pf_find_entry(TlPfImporter *importer, TlPfTable table, guint64 iid)
{
  TlPfEntry *entry = tl_pf_sequence_find(importer->sequence, table, iid);

  if (!entry && iid)
    tl_pf_count(importer, TL_PF_NO_INTERNED);
  return entry;
}

/* Returns false once the trace is past the limit, and is to be refused. */
static inline bool
tl_pf_expand(TlPfImporter *importer, gsize size)
{
  importer->expansion += size;
  importer->expands_too_far |= tl_expands_too_far(importer->expansion, importer->offset);
  return !importer->expands_too_far;
}

/* Shorter values are what interning is for, and are not counted as expansion. */
#define TL_PF_LONG_ENTRY 1024

/* Absent if @entry is NULL. */
static inline TlWire
tl_pf_entry_message(TlPfImporter *importer, const TlPfEntry *entry)
{
  if (!entry || (entry->size > TL_PF_LONG_ENTRY && !tl_pf_expand(importer, entry->size)))
    return (TlWire){0};

  const guint8 *start = importer->sequence->state.messages.data + entry->offset;
  return (TlWire){start, start + entry->size, &importer->damaged};
}

static inline TlWire
tl_pf_interned_message(TlPfImporter *importer, TlPfTable table, guint64 iid)
{
  return tl_pf_entry_message(importer, tl_pf_find_entry(importer, table, iid));
}

static inline TlWire
tl_pf_interned_text(TlPfImporter *importer, TlPfTable table, guint64 iid)
{
  return tl_wire_find(tl_pf_interned_message(importer, table, iid), TL_PF_INTERNED_TEXT).bytes;
}

static inline TlStringId
tl_pf_interned_name(TlPfImporter *importer, TlPfTable table, guint64 iid)
{
  const TlBuffer *names = &importer->sequence->state.names[table];

  if (G_LIKELY(iid < tl_buffer_count(names, TlStringId) && tl_buffer_items(names, TlStringId)[iid]))
    return tl_buffer_items(names, TlStringId)[iid];

  TlPfEntry *entry = tl_pf_find_entry(importer, table, iid);
  if (!entry)
    return 0;
  if (!entry->built)
    entry->built = tl_pf_name(importer, tl_pf_interned_text(importer, table, iid));
  tl_pf_sequence_remember_name(importer->sequence, table, iid, entry->built);
  return entry->built;
}

/* Whether nothing was lost since the packet's sequence was last reset. */
static inline bool
tl_pf_has_state(const TlPfImporter *importer)
{
  return importer->sequence->era == importer->era;
}
