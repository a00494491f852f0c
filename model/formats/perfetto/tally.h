/* Counts what was lost or left out, and reports it at the end of the file. */
#pragma once

#include "formats/json/trace-events.h"

typedef enum {
  TL_PF_DAMAGED,
  TL_PF_LOST_PACKETS,
  TL_PF_LOST_FTRACE,
  TL_PF_LOST_SAMPLES,
  TL_PF_HELD_SAMPLES,
  TL_PF_NO_STATE,
  TL_PF_NO_INTERNED,
  TL_PF_NO_TIME,
  TL_PF_NO_CLOCK,
  TL_PF_NO_DESCRIPTOR,
  TL_PF_NO_COUNTER_TRACK,
  TL_PF_NO_ID,
  TL_PF_UNUSED_SNAPSHOT,
  TL_PF_UNKNOWN_TYPE,
  TL_PF_ASYNC_FLOW,
  TL_PF_TYPED_ARGUMENTS,
  TL_PF_LONG_ARGUMENTS,
  TL_PF_OTHER_STATISTICS,
  TL_PF_OTHER_MACHINE,
  TL_PF_TOO_MANY_CPUS,
  TL_PF_N_FAULTS,
} TlPfFault;

/* Extensions have higher numbers, and are counted together under 0. */
#define TL_PF_PAYLOAD_LIMIT 256

typedef struct {
  guint64 faults[TL_PF_N_FAULTS];
  /* The offset of the first damaged packet that was found while reading. */
  guint64 first_damage;
  /* Packets that are not loaded, by the field that holds their data. */
  guint64 payloads[TL_PF_PAYLOAD_LIMIT];
  guint64 unknown_phases[TL_N_PHASE_LETTERS];
} TlPfTally;

void tl_pf_tally_damage(TlPfTally *tally, guint64 offset);
void tl_pf_tally_report(const TlPfTally *tally, TlBuilder *builder);
