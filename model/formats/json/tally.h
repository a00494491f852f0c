/* Counts what a run of events held, and what was left out of it. */
#pragma once

#include "formats/json/trace-events.h"

typedef struct {
  guint64 with_phase;
  guint64 without_phase;
  guint64 without_time;
  guint64 not_finite;
  guint64 incomplete_arguments;
  guint64 non_numeric_counters;
  /* By the phase's letter; "?" stands for all that are not one printable character. */
  guint64 unknown_phases[TL_N_PHASE_LETTERS];
  /* Stretches of text that are not JSON, and the offset of the first. */
  guint64 damaged;
  guint64 first_damage;
} TlJsonTally;

/* @part is of text that starts at @offset. */
void tl_json_tally_add(TlJsonTally *total, const TlJsonTally *part, guint64 offset);
void tl_json_tally_report(const TlJsonTally *tally, TlBuilder *builder);
