/* Reads the numbers of a block, never past its end. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  const guint8 *bytes;
  /* Padding can take @at past @end. */
  gsize at;
  gsize end;
  bool big_endian;
  /* Nothing is aligned on more than this; 0 packs the data. */
  guint alignment;
  /* Set by the first read that does not fit. That read and all later ones give 0. */
  bool overrun;
} TlLttCursor;

static inline guint64
tl_ltt_number(const guint8 *bytes, guint size, bool big_endian)
{
  guint64 value = 0;

  for (guint i = 0; i < size; i++)
    value = value << 8 | bytes[big_endian ? i : size - 1 - i];
  return value;
}

/* Whether @size, which comes from the file, can be that of a number. */
static inline bool
tl_ltt_is_number_size(guint64 size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

static inline bool
tl_ltt_is_alignment(guint64 alignment)
{
  return alignment == 0 || tl_ltt_is_number_size(alignment);
}

static inline gsize
tl_ltt_cursor_left(const TlLttCursor *cursor)
{
  return cursor->at < cursor->end ? cursor->end - cursor->at : 0;
}

static inline void
tl_ltt_cursor_align(TlLttCursor *cursor, guint size)
{
  gsize step = MIN(size, cursor->alignment);

  if (step)
    cursor->at = (cursor->at + step - 1) & ~(step - 1);
}

/* Passes over @size bytes. Returns false if they are not there. */
static inline bool
tl_ltt_cursor_skip(TlLttCursor *cursor, guint64 size)
{
  cursor->overrun |= size > tl_ltt_cursor_left(cursor);
  if (!cursor->overrun)
    cursor->at += size;
  return !cursor->overrun;
}

static inline guint64
tl_ltt_cursor_read(TlLttCursor *cursor, guint size)
{
  if (!tl_ltt_cursor_skip(cursor, size))
    return 0;
  return tl_ltt_number(cursor->bytes + cursor->at - size, size, cursor->big_endian);
}
