#include "formats/ltt/losses.h"

#include <glib/gi18n-lib.h>

static const struct {
  const char *kind;
  const char *message;
} descriptions[TL_LTT_N_FAULTS] = {
    [TL_LTT_FILE_CUT] = {"truncated", N_("The file ends inside a block; later events are missing")},
    [TL_LTT_BAD_BLOCK] = {"damaged_blocks", N_("Blocks with a damaged header were skipped")},
    [TL_LTT_BAD_REST_OF_FILE] = {"damaged_blocks",
                                 N_("The rest of the file was skipped after a damaged header")},
    [TL_LTT_UNCLOSED_BLOCK] = {"unclosed_blocks",
                               N_("Events may be missing from blocks that were never closed")},
    [TL_LTT_COMPACT_BLOCK] = {"skipped_blocks", N_("Blocks of the compact channel are not read")},
    [TL_LTT_UNKNOWN_EVENT] = {"unknown_events", N_("Events with no description were skipped")},
    [TL_LTT_UNKNOWN_REST_OF_BLOCK] =
        {"damaged_blocks",
         N_("The rest of a block was skipped after an event with no description")},
    [TL_LTT_EVENT_PAST_BLOCK] = {"damaged_blocks",
                                 N_("Events that run past the end of their block were skipped")},
    [TL_LTT_WRONG_SIZE] = {"wrong_event_size",
                           N_("Fields may be wrong in events whose size is not the described one")},
    [TL_LTT_TOO_MANY_FIELDS] = {"incomplete_arguments",
                                N_("Events with far more fields than bytes lack some of them")},
    [TL_LTT_CLOCK_WENT_BACK] = {"clock_went_back",
                                N_("Times are wrong near where the cycle counter went back")},
    [TL_LTT_TIME_OUT_OF_RANGE] = {"bad_time", N_("Events with an impossible time were skipped")},
};

void
tl_ltt_losses_clear(TlLttLosses *losses)
{
  tl_buffer_clear(&losses->moments);
}

void
tl_ltt_losses_add(TlLttLosses *losses, TlLttFault fault, guint64 offset)
{
  if (losses->faults[fault].count++ == 0)
    losses->faults[fault].first_offset = offset;
}

void
tl_ltt_losses_mark(TlLttLosses *losses, guint64 cycles)
{
  *tl_buffer_push(&losses->moments, guint64) = cycles;
}

void
tl_ltt_losses_report(const TlLttLosses *losses, const TlLttStream *stream, const TlLttClock *clock,
                     TlBuilder *builder)
{
  const char *path = stream->file->path;

  if (losses->events)
    tl_builder_problem(builder, "lost_events", losses->events,
                       _("The tracer dropped events because the buffer of %s was full."), path);
  if (losses->blocks)
    tl_builder_problem(builder, "lost_packets", losses->blocks,
                       _("The tracer lost whole blocks of %s."), path);

  for (TlLttFault fault = 0; fault < TL_LTT_N_FAULTS; fault++) {
    if (losses->faults[fault].count)
      tl_builder_problem(builder, descriptions[fault].kind, losses->faults[fault].count,
                         /* Translators: a sentence, a file name and an offset. */
                         _("%s (%s, from byte %llu)."), _(descriptions[fault].message), path,
                         (unsigned long long)losses->faults[fault].first_offset);
  }

  for (gsize i = 0; i < tl_buffer_count(&losses->moments, guint64); i++) {
    gint64 time;
    if (tl_ltt_clock_time(clock, tl_buffer_items(&losses->moments, guint64)[i], &time))
      tl_builder_mark_loss(builder, time, stream->cpu);
  }
}
