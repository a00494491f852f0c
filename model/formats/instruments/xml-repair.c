#include "formats/instruments/xml-repair.h"

typedef gint8 Block __attribute__((vector_size(16)));

/* How many bytes at the start of the block are printable ASCII other than "?" and "%". */
static inline gsize
count_plain(const char *bytes)
{
  Block block;
  guint64 halves[2];

  memcpy(&block, bytes, sizeof block);
  block = (block < ' ') | (block == '?') | (block == '%');
  memcpy(halves, &block, sizeof block);
  if (G_LIKELY((halves[0] | halves[1]) == 0))
    return sizeof block;
  return halves[0] ? __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8
                   : 8 + __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8;
}

/* The length of the character at @bytes, or 0 if XML forbids it. */
static gsize
character_size(const char *bytes, gsize available)
{
  guint8 first = *bytes;
  if (first < 0x80)
    return first >= ' ' || first == '\n' || first == '\r' || first == '\t';

  gunichar character = g_utf8_get_char_validated(bytes, MIN(available, 4));
  return character > 0x10ffff || character == 0xfffe || character == 0xffff ? 0
                                                                            : g_utf8_skip[first];
}

static void
mend_markup(char *bytes, gsize available)
{
  if (available >= 5 && memcmp(bytes, "<?xml", 5) == 0)
    bytes[2] = '_';
  else if (available >= 4 && memcmp(bytes, "-%=\"", 4) == 0)
    bytes[1] = '_';
}

gsize
tl_xctrace_repair(char *bytes, gsize size, bool last, guint64 *n_replaced)
{
  gsize end = last ? size : size - MIN(size, TL_XCTRACE_REPAIR_LOOKAHEAD - 1);
  gsize at = 0;

  while (at < end) {
    gsize n_plain = end - at >= sizeof(Block) ? count_plain(bytes + at) : 0;
    if (n_plain > 0) {
      at += n_plain;
      continue;
    }

    gsize length = character_size(bytes + at, size - at);
    if (length == 0) {
      bytes[at] = '?';
      ++*n_replaced;
    } else if (at > 0) {
      mend_markup(bytes + at - 1, size - at + 1);
    }
    at += MAX(length, 1);
  }
  /* Markup to mend is noticed at its second byte, so its first stays with it. */
  return at - (!last && at > 0 && (bytes[at - 1] == '<' || bytes[at - 1] == '-'));
}
