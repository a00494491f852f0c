#include "formats/ltt/block.h"

#include "formats/ltt/cursor.h"
#include "store/ids.h"

#define MAGIC 0x00D6B7ED
#define NEVER_CLOSED G_MAXUINT32
#define NANOSECONDS_A_SECOND 1000000000

/* Where each family has its magic number and its version. */
enum {
  MAGIC_OF_0 = 40,
  VERSION_OF_0 = 57,
  MAGIC_OF_2 = 16,
  VERSION_OF_2 = 20,
};

static bool
find_magic(TlLttCursor *cursor, gsize offset)
{
  if (cursor->end < offset + 4)
    return false;
  cursor->big_endian = cursor->bytes[offset] == 0;
  return tl_ltt_number(cursor->bytes + offset, 4, cursor->big_endian) == MAGIC;
}

static void
read_start_time(TlLttCursor *cursor, TlLttClock *clock)
{
  __int128 seconds = tl_ltt_cursor_read(cursor, 8);
  __int128 microseconds = tl_ltt_cursor_read(cursor, 8);

  clock->start_time = seconds * NANOSECONDS_A_SECOND + microseconds * 1000;
}

/* Both of these return the field that says where the events end. */

static guint32
read_header_0(TlLttCursor *cursor, TlLttBlock *block)
{
  block->begin_cycles = tl_ltt_cursor_read(cursor, 8);
  tl_ltt_cursor_skip(cursor, 8); /* frequency */
  block->end_cycles = tl_ltt_cursor_read(cursor, 8);
  tl_ltt_cursor_skip(cursor, 8); /* frequency */
  guint32 padding = tl_ltt_cursor_read(cursor, 4);
  block->size = tl_ltt_cursor_read(cursor, 4);
  tl_ltt_cursor_skip(cursor, 4); /* magic */
  block->architecture = tl_ltt_cursor_read(cursor, 4);
  tl_ltt_cursor_skip(cursor, 8); /* variant, order of floats */
  block->pointer_size = tl_ltt_cursor_read(cursor, 1);
  tl_ltt_cursor_skip(cursor, 3); /* version, flight recorder */
  block->short_timestamps = tl_ltt_cursor_read(cursor, 1);
  block->alignment = tl_ltt_cursor_read(cursor, 1);
  if (block->minor == 8)
    tl_ltt_cursor_skip(cursor, 2); /* timestamps of the compact channel */

  block->clock.cycles = tl_ltt_cursor_read(cursor, 4);
  block->clock.cycles *= tl_ltt_cursor_read(cursor, 8);
  block->clock.nanoseconds = NANOSECONDS_A_SECOND;
  block->clock.start_cycles = tl_ltt_cursor_read(cursor, 8);
  tl_ltt_cursor_skip(cursor, 8); /* monotonic time */
  read_start_time(cursor, &block->clock);
  return padding;
}

static guint32
read_header_2(TlLttCursor *cursor, TlLttBlock *block)
{
  block->begin_cycles = tl_ltt_cursor_read(cursor, 8);
  block->end_cycles = tl_ltt_cursor_read(cursor, 8);
  tl_ltt_cursor_skip(cursor, 6); /* magic, version */
  block->pointer_size = tl_ltt_cursor_read(cursor, 1);
  block->alignment = tl_ltt_cursor_read(cursor, 1);

  read_start_time(cursor, &block->clock);
  block->clock.start_cycles = block->begin_cycles;
  block->clock.cycles = tl_ltt_cursor_read(cursor, 8);
  block->clock.nanoseconds = (__int128)tl_ltt_cursor_read(cursor, 4) * NANOSECONDS_A_SECOND;

  guint32 extent = tl_ltt_cursor_read(cursor, 4);
  block->size = tl_ltt_cursor_read(cursor, 4);
  block->lost_events = tl_ltt_cursor_read(cursor, 4);
  block->lost_blocks = tl_ltt_cursor_read(cursor, 4);
  return extent;
}

static TlLttHeaderState
place_events(TlLttBlock *block, guint32 extent)
{
  if (block->size < block->events_start)
    return TL_LTT_HEADER_BAD_SIZE;

  block->unclosed = extent == NEVER_CLOSED;
  if (block->unclosed)
    block->events_end = block->size;
  else
    block->events_end = tl_ltt_block_size_is_fixed(block) ? block->size - extent : extent;

  bool good = block->events_end >= block->events_start && block->events_end <= block->size &&
              (block->pointer_size == 4 || block->pointer_size == 8) &&
              tl_ltt_is_alignment(block->alignment);
  return good ? TL_LTT_HEADER_GOOD : TL_LTT_HEADER_BAD_FIELDS;
}

TlLttHeaderState
tl_ltt_block_parse(TlLttBlock *block, const guint8 *bytes, gsize size)
{
  TlLttCursor cursor = {.bytes = bytes, .end = size};
  bool family_0 = find_magic(&cursor, MAGIC_OF_0);
  gsize version = family_0 ? VERSION_OF_0 : VERSION_OF_2;

  *block = (TlLttBlock){0};
  if (!family_0 && !find_magic(&cursor, MAGIC_OF_2))
    return TL_LTT_HEADER_ABSENT;
  if (size < version + 2)
    return TL_LTT_HEADER_CUT;

  block->big_endian = cursor.big_endian;
  block->major = bytes[version];
  block->minor = bytes[version + 1];
  if (family_0 ? block->major != 0 || block->minor < 7 || block->minor > 8
               : block->major != 2 || block->minor < 3 || block->minor > 6)
    return TL_LTT_HEADER_UNSUPPORTED;

  guint32 extent = family_0 ? read_header_0(&cursor, block) : read_header_2(&cursor, block);
  block->events_start = cursor.at;
  return cursor.overrun ? TL_LTT_HEADER_CUT : place_events(block, extent);
}

bool
tl_ltt_block_size_is_fixed(const TlLttBlock *block)
{
  return !tl_ltt_block_has_markers(block) || block->minor <= 4;
}

guint
tl_ltt_block_alignment(const TlLttBlock *block, guint stated)
{
  bool natural = tl_ltt_block_has_markers(block) && (block->minor == 4 || block->minor == 5);

  return stated && natural ? 8 : stated;
}

bool
tl_ltt_clock_time(const TlLttClock *clock, guint64 cycles, gint64 *time)
{
  __int128 scaled = ((__int128)cycles - clock->start_cycles) * clock->nanoseconds;

  /* Division rounds towards zero, and times round down. */
  if (scaled < 0)
    scaled -= clock->cycles - 1;

  __int128 sum = clock->start_time + scaled / clock->cycles;
  if (sum < -TL_MAX_TIME || sum > TL_MAX_TIME)
    return false;
  *time = (gint64)sum;
  return true;
}
