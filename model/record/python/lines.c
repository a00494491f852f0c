#include "record/python/lines.h"

#define RANGE_WITHOUT_LINE (-128)

enum {
  LOCATION_ONE_LINE_FIRST = 10,
  LOCATION_ONE_LINE_LAST = 12,
  LOCATION_NO_COLUMNS = 13,
  LOCATION_LONG = 14,
  LOCATION_NONE = 15,
};

static gint64
find_in_steps(const guint8 *table, gsize size, gint64 line, gint64 position)
{
  gint64 address = 0;

  for (gsize i = 0; i + 1 < size; i += 2) {
    address += table[i];
    if (address > position)
      break;
    line += (gint8)table[i + 1];
  }
  return line;
}

static gint64
find_in_ranges(const guint8 *table, gsize size, gint64 line, gint64 position)
{
  gint64 address = 0;

  for (gsize i = 0; i + 1 < size; i += 2) {
    gint8 step = (gint8)table[i + 1];
    address += table[i];
    line += step == RANGE_WITHOUT_LINE ? 0 : step;
    if (address / 2 > position)
      return step == RANGE_WITHOUT_LINE ? 0 : line;
  }
  return 0;
}

/* Six bits a byte, lowest first, and then the lowest bit is the sign. */
static gint64
read_step(const guint8 *bytes, gsize size)
{
  gint64 value = 0;

  for (gsize i = 0; i < MIN(size, 6); i++) {
    value |= (gint64)(bytes[i] & 63) << (6 * i);
    if (!(bytes[i] & 64))
      break;
  }
  return value % 2 ? -(value / 2) : value / 2;
}

/* Only an entry's first byte has its high bit set. */
static gint64
find_in_locations(const guint8 *table, gsize size, gint64 line, gint64 position)
{
  gint64 address = 0;

  for (gsize i = 0; i < size; i++) {
    if (!(table[i] & 128))
      continue;
    int kind = table[i] >> 3 & 15;
    if (kind == LOCATION_NO_COLUMNS || kind == LOCATION_LONG)
      line += read_step(table + i + 1, size - i - 1);
    else if (kind >= LOCATION_ONE_LINE_FIRST && kind <= LOCATION_ONE_LINE_LAST)
      line += kind - LOCATION_ONE_LINE_FIRST;
    address += (table[i] & 7) + 1;
    if (address > position)
      return kind == LOCATION_NONE ? 0 : line;
  }
  return 0;
}

guint32
tl_python_find_line(TlLineFormat format, const guint8 *table, gsize size, gint32 first_line,
                    gint64 position)
{
  gint64 line;

  /* A frame that has yet to run is at -1. */
  if (position < 0)
    line = first_line;
  else if (format == TL_LINES_STEPS)
    line = find_in_steps(table, size, first_line, position);
  else if (format == TL_LINES_RANGES)
    line = find_in_ranges(table, size, first_line, position);
  else
    line = find_in_locations(table, size, first_line, position);
  return line > 0 && line <= G_MAXINT32 ? line : 0;
}
