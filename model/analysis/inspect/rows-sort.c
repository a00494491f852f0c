#include "analysis/inspect/rows.h"
#include "base/interner.h"
#include "base/sort.h"

/* Texts that agree this far count as equal, which bounds the memory for each row. */
#define COMPARED_BYTES 256
#define ROWS_BETWEEN_CHECKS 4096
/* The major keys above those of all numbers. */
#define TEXT_KEY (G_MAXINT64 - 1)
#define NULL_KEY G_MAXINT64

typedef struct {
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
    return (TlSortKey){
        TEXT_KEY, tl_interner_add(texts, value.text, strnlen(value.text, COMPARED_BYTES)), row};
  default:
    return (TlSortKey){NULL_KEY, 0, row};
  }
}

static gsize
count_digits(const char *text)
{
  gsize count = 0;

  while (g_ascii_isdigit(text[count]))
    count++;
  return count;
}

static int
compare_naturally(const char *a, const char *b)
{
  while (*a || *b) {
    gsize size = count_digits(a);
    gsize other_size = size ? count_digits(b) : 0;
    int order = (guchar)g_ascii_tolower(*a) - (guchar)g_ascii_tolower(*b);

    if (other_size)
      order = size == other_size ? memcmp(a, b, size) : (int)size - (int)other_size;
    if (order)
      return order;
    a += MAX(size, 1);
    b += MAX(size, 1);
  }
  return 0;
}

static int
compare_texts(gconstpointer a, gconstpointer b, gpointer data)
{
  Ranking *ranking = data;

  if (g_cancellable_is_cancelled(ranking->cancellable))
    return 0;
  return compare_naturally(tl_interner_get(&ranking->texts, *(const guint32 *)a).bytes,
                           tl_interner_get(&ranking->texts, *(const guint32 *)b).bytes);
}

/* Returns the rank of each text, by its id. */
static guint32 *
rank_texts(Ranking *ranking)
{
  guint32 limit = tl_interner_limit(&ranking->texts);
  g_autofree guint32 *ids = g_new(guint32, limit);
  guint32 *ranks = g_new0(guint32, limit);

  for (guint32 id = 0; id < limit; id++)
    ids[id] = id;
  g_qsort_with_data(ids + 1, (int)(limit - 1), sizeof *ids, compare_texts, ranking);
  for (guint32 rank = 1; rank < limit; rank++)
    ranks[ids[rank]] = rank;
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
