/* What is missing from one stream file. It is reported once all files are read, so that the order
 * of the problems does not depend on the threads. */
#pragma once

#include "formats/ltt/streams.h"

typedef enum {
  TL_LTT_FILE_CUT,
  TL_LTT_BAD_BLOCK,
  TL_LTT_BAD_REST_OF_FILE,
  TL_LTT_UNCLOSED_BLOCK,
  TL_LTT_COMPACT_BLOCK,
  TL_LTT_UNKNOWN_EVENT,
  TL_LTT_UNKNOWN_REST_OF_BLOCK,
  TL_LTT_EVENT_PAST_BLOCK,
  TL_LTT_WRONG_SIZE,
  TL_LTT_TOO_MANY_FIELDS,
  TL_LTT_CLOCK_WENT_BACK,
  TL_LTT_TIME_OUT_OF_RANGE,
  TL_LTT_N_FAULTS,
} TlLttFault;

/* All zeros is no loss. */
typedef struct {
  struct {
    guint64 count;
    guint64 first_offset;
  } faults[TL_LTT_N_FAULTS];
  /* By the tracer's own count. */
  guint32 events;
  guint32 blocks;
  /* The cycle counts, as guint64, near which events are missing. */
  TlBuffer moments;
} TlLttLosses;

void tl_ltt_losses_clear(TlLttLosses *losses);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLttLosses, tl_ltt_losses_clear)

void tl_ltt_losses_add(TlLttLosses *losses, TlLttFault fault, guint64 offset);
void tl_ltt_losses_mark(TlLttLosses *losses, guint64 cycles);
void tl_ltt_losses_report(const TlLttLosses *losses, const TlLttStream *stream,
                          const TlLttClock *clock, TlBuilder *builder);
