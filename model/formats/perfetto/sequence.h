/* What the packets of one writer leave for its later packets. */
#pragma once

#include "formats/perfetto/clocks.h"
#include "formats/perfetto/schema.h"

/* An interned message. It is decoded when it is first used, since most never are, and since it can
 * come before those that it refers to. */
typedef struct {
  gsize offset;
  guint32 size;
  /* The builder's id for it, or 0. */
  guint32 built;
} TlPfEntry;

typedef enum {
  TL_PF_INTEGERS,
  TL_PF_REALS,
  TL_PF_N_VALUE_TYPES,
} TlPfValueType;

typedef struct TlPfTrack TlPfTrack;

/* All zeros after a reset. */
typedef struct {
  TlMap tables[TL_PF_N_TABLES];
  /* The TlStringId of each low iid that was used as a name, or 0. Unlike the maps, these fit in
   * the processor's cache. */
  TlBuffer names[TL_PF_N_TABLES];
  TlBuffer entries;
  TlBuffer messages;
  /* Of its kernel symbols in the catalog, or 0. */
  guint32 symbol_generation;

  TlPfClock *clock;
  bool has_track_uuid;
  guint64 track_uuid;
  TlBuffer counter_uuids[TL_PF_N_VALUE_TYPES];
  /* A StackSampleDefaults message. */
  TlBuffer sample_defaults;

  /* The places in @counter_totals by uuid, from 1. */
  TlMap counters;
  TlBuffer counter_totals;
  bool has_totals;
  guint64 totals[TL_PF_N_TOTALS];
} TlPfState;

typedef struct {
  guint32 id;
  bool has_packets;
  /* The state is whole while this equals the importer's era. */
  guint64 era;
  TlPfState state;
  /* Of its last thread descriptor. A reset keeps it. */
  TlUtid thread;
  /* The track that it used last. */
  TlPfTrack *track;
} TlPfSequence;

void tl_pf_sequence_reset(TlPfSequence *sequence);
void tl_pf_sequence_free(TlPfSequence *sequence);

void tl_pf_sequence_intern(TlPfSequence *sequence, TlWire interned_data);
void tl_pf_sequence_set_defaults(TlPfSequence *sequence, TlPfClocks *clocks, TlWire defaults);
/* Adds to the sequence's total for a counter, and returns the sum. */
double tl_pf_sequence_accumulate(TlPfSequence *sequence, guint64 uuid, double value);

void tl_pf_sequence_remember_name(TlPfSequence *sequence, TlPfTable table, guint64 iid,
                                  TlStringId name);

/* Or NULL. It moves when more is interned. */
static inline TlPfEntry *
tl_pf_sequence_find(const TlPfSequence *sequence, TlPfTable table, guint64 iid)
{
  guint32 number = tl_map_get(&sequence->state.tables[table], iid);

  return number ? &tl_buffer_items(&sequence->state.entries, TlPfEntry)[number - 1] : NULL;
}
