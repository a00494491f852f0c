/* The header that starts every block of a stream file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TL_LTT_LONGEST_HEADER 108

typedef struct {
  /* Nanoseconds since the epoch at @start_cycles. */
  __int128 start_time;
  guint64 start_cycles;
  /* So many cycles take so many nanoseconds. */
  __int128 cycles;
  __int128 nanoseconds;
} TlLttClock;

typedef struct {
  guint major;
  guint minor;
  bool big_endian;
  guint pointer_size;
  /* The most that the tracer was set to align on. */
  guint alignment;
  /* Formats 0.x only. */
  guint32 architecture;
  bool short_timestamps;

  guint64 begin_cycles;
  guint64 end_cycles;
  TlLttClock clock;
  /* Since the trace began. Formats 2.x only. */
  guint32 lost_events;
  guint32 lost_blocks;

  /* The three count from the start of the block. */
  guint32 events_start;
  guint32 events_end;
  guint32 size;
  /* The tracer never wrote where the events end. */
  bool unclosed;
} TlLttBlock;

/* Each says that more of the block's fields are good than the one before. */
typedef enum {
  TL_LTT_HEADER_ABSENT,
  TL_LTT_HEADER_CUT,
  /* The version is set from here on. */
  TL_LTT_HEADER_UNSUPPORTED,
  TL_LTT_HEADER_BAD_SIZE,
  /* The block's size is good from here on. */
  TL_LTT_HEADER_BAD_FIELDS,
  TL_LTT_HEADER_GOOD,
} TlLttHeaderState;

TlLttHeaderState tl_ltt_block_parse(TlLttBlock *block, const guint8 *bytes, gsize size);

/* Formats 2.x describe events by markers, and the earlier ones by facilities. */
static inline bool
tl_ltt_block_has_markers(const TlLttBlock *block)
{
  return block->major >= 2;
}

static inline bool
tl_ltt_block_same_version(const TlLttBlock *a, const TlLttBlock *b)
{
  return a->major == b->major && a->minor == b->minor;
}

/* Whether all the blocks of a file have the same size. */
bool tl_ltt_block_size_is_fixed(const TlLttBlock *block);
/* What the alignment that a header or a marker states comes to in the block's version. */
guint tl_ltt_block_alignment(const TlLttBlock *block, guint stated);

/* Returns false if the time is out of range. The clock's two rates must be above 0. */
bool tl_ltt_clock_time(const TlLttClock *clock, guint64 cycles, gint64 *time);
