#include "analysis/inspect/rows.h"
#include "base/interner.h"
#include "base/sort.h"

/* Texts that agree this far count as equal, which bounds the memory for each row. */
#define COMPARED_BYTES 255
#define ROWS_BETWEEN_CHECKS 4096
/* The major keys above those of all numbers. */
#define TEXT_KEY (G_MAXINT64 - 1)
#define NULL_KEY G_MAXINT64

typedef struct {
  /* As add_text() spells them. */
  TlInterner texts;
  GCancellable *cancellable;
} Ranking;

static void
free_buffer(gpointer buffer)
{
  tl_buffer_clear(buffer);
  g_free(buffer);
}

/* An integer that is in the same order as the reals. */
static gint64
order_of_real(double real)
{
  gint64 bits;

  memcpy(&bits, &real, sizeof bits);
  return bits < 0 ? -(bits & G_MAXINT64) : bits;
}

/* Interns a spelling whose bytes are in the natural order: letters in lower case, and each run of
 * digits after its length. A text with capitals follows whole, to stay apart from its namesakes. */
static guint32
add_text(TlInterner *texts, const char *text)
{
  char spelling[4 * COMPARED_BYTES + 1];
  gsize size = strnlen(text, COMPARED_BYTES);
  gsize n_spelt = 0;
  gsize length_at = 0;
  bool has_capitals = false;

  for (gsize i = 0; i < size; i++) {
    bool is_capital = g_ascii_isupper(text[i]);

    if (g_ascii_isdigit(text[i])) {
      if (i == 0 || !g_ascii_isdigit(text[i - 1])) {
        spelling[n_spelt++] = '0';
        length_at = n_spelt++;
      }
      spelling[length_at] = (char)(n_spelt - length_at);
    }
    spelling[n_spelt++] = is_capital ? text[i] - 'A' + 'a' : text[i];
    has_capitals |= is_capital;
  }
  if (has_capitals) {
    spelling[n_spelt++] = '\0';
    memcpy(spelling + n_spelt, text, size);
    n_spelt += size;
  }
  return tl_interner_add(texts, spelling, n_spelt);
}

/* A number's minor key tells apart the integers that round to one real. A text's is its id. */
static TlSortKey
key_of(TlValue value, guint32 row, TlInterner *texts)
{
  switch (value.type) {
  case TL_VALUE_INTEGER:
    return (TlSortKey){order_of_real((double)value.integer), value.integer, row};
  case TL_VALUE_REAL:
    return (TlSortKey){order_of_real(value.real),
                       value.real > -0x1p63 && value.real < 0x1p63 ? (gint64)value.real : 0, row};
  case TL_VALUE_TEXT:
    return (TlSortKey){TEXT_KEY, add_text(texts, value.text), row};
  default:
    return (TlSortKey){NULL_KEY, 0, row};
  }
}

/* An integer that is in the order of the eight bytes from @depth, with zeros past the end. */
static gint64
order_of_bytes(TlInterned text, gsize depth)
{
  guint64 word = 0;

  if (depth < text.size)
    memcpy(&word, text.bytes + depth, MIN(sizeof word, text.size - depth));
  return (gint64)(GUINT64_FROM_BE(word) ^ (guint64)G_MININT64);
}

/* The pairs hold the ids of texts that agree up to @depth. No two are equal, so this ends. */
static void
sort_texts(const Ranking *ranking, TlSortPair *pairs, TlSortPair *scratch, gsize count, gsize depth)
{
  if (count < 2 || g_cancellable_is_cancelled(ranking->cancellable))
    return;

  for (gsize i = 0; i < count; i++)
    pairs[i].key = order_of_bytes(tl_interner_get(&ranking->texts, pairs[i].value), depth);
  memmove(pairs, tl_sort_pairs(pairs, scratch, count), count * sizeof *pairs);
  for (gsize first = 0, end = 0; first < count; first = end) {
    while (end < count && pairs[end].key == pairs[first].key)
      end++;
    sort_texts(ranking, pairs + first, scratch, end - first, depth + sizeof(guint64));
  }
}

/* Returns the rank of each text, by its id. */
static guint32 *
rank_texts(const Ranking *ranking)
{
  gsize count = tl_interner_limit(&ranking->texts) - 1;
  g_auto(TlBuffer) room = {0};
  TlSortPair *pairs = tl_buffer_extend(&room, 2 * count * sizeof *pairs);
  guint32 *ranks = g_new0(guint32, count + 1);

  for (gsize i = 0; i < count; i++)
    pairs[i].value = i + 1;
  sort_texts(ranking, pairs, pairs + count, count, 0);
  for (gsize rank = 0; rank < count; rank++)
    ranks[pairs[rank].value] = rank;
  return ranks;
}

static bool
make_keys(const TlRowSource *rows, guint column, TlSortKey *keys, GCancellable *cancellable)
{
  g_auto(TlCellScratch) scratch = TL_CELL_SCRATCH_INIT;
  Ranking ranking = {.cancellable = cancellable};
  guint32 n_keys = 0;

  tl_interner_init(&ranking.texts);
  for (; n_keys < rows->n_rows; n_keys++) {
    if (n_keys % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    keys[n_keys] = key_of(tl_rows_get(rows, n_keys, column, &scratch), n_keys, &ranking.texts);
  }

  g_autofree guint32 *ranks = rank_texts(&ranking);
  for (TlSortKey *key = keys; key < keys + n_keys; key++) {
    if (key->major == TEXT_KEY)
      key->minor = ranks[key->minor];
  }
  tl_interner_clear(&ranking.texts);
  return !g_cancellable_is_cancelled(cancellable);
}

GBytes *
tl_rows_sort(const TlRowSource *rows, guint column, bool descending, GCancellable *cancellable)
{
  g_auto(TlBuffer) buffer = {0};
  TlSortKey *keys = tl_buffer_extend(&buffer, rows->n_rows * sizeof *keys);

  if (!make_keys(rows, column, keys, cancellable))
    return NULL;
  for (TlSortKey *key = keys; descending && key < keys + rows->n_rows; key++) {
    if (key->major != NULL_KEY)
      *key = (TlSortKey){~key->major, ~key->minor, key->row};
  }
  tl_sort_keys(keys, rows->n_rows);

  TlBuffer *order = g_new0(TlBuffer, 1);
  guint32 *places = tl_buffer_extend(order, rows->n_rows * sizeof *places);
  for (guint32 place = 0; place < rows->n_rows; place++)
    places[place] = keys[place].row;
  return g_bytes_new_with_free_func(order->data, order->size, free_buffer, order);
}
