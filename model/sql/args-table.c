#include "sql/args-table.h"

#include "base/error.h"
#include "base/parallel.h"
#include "store/args-cursor.h"

#include <glib/gi18n-lib.h>

/* Sets that were written one after another have ids close together, so the ones that rows refer to
 * are bits in pages of ids. Going through a page then reads the store in order. */
#define PAGE_IDS 4096

typedef struct {
  TlArgsId first;
  guint64 n_rows;
  guint64 words[PAGE_IDS / 64];
} Page;

typedef struct {
  const TlArgs *args;
  /* For each range of ids from 1, the guint32 index of its first page. */
  TlBuffer first_pages;
  TlBuffer pages;
} Census;

static void
clear_census(Census *census)
{
  tl_buffer_clear(&census->first_pages);
  tl_buffer_clear(&census->pages);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, clear_census)

static void
add_pages(Census *census)
{
  TlArgsId first;
  TlArgsId limit;

  for (guint32 range = 1; tl_args_id_range(census->args, range, &first, &limit); range++) {
    *tl_buffer_push(&census->first_pages, guint32) = tl_buffer_count(&census->pages, Page);
    for (; first < limit; first += PAGE_IDS)
      *tl_buffer_push(&census->pages, Page) = (Page){first};
  }
}

static inline void
mark_set(Census *census, TlArgsId id)
{
  guint32 first_page = tl_buffer_items(&census->first_pages, guint32)[tl_args_range_of(id) - 1];
  Page *page = &tl_buffer_items(&census->pages, Page)[first_page + (guint32)id / PAGE_IDS];

  page->words[id % PAGE_IDS / 64] |= (guint64)1 << id % 64;
}

static void
mark_column(Census *census, const TlTable *table, guint column, GCancellable *cancellable)
{
  for (guint32 row = 0; row < table->n_rows && !g_cancellable_is_cancelled(cancellable);) {
    TlCells cells = tl_table_cells(table, column, row);
    guint32 end = row + MIN(TL_BLOCK_ROWS, table->n_rows - row);

    tl_table_prefetch(table, row + 2 * TL_BLOCK_ROWS);
    for (; row < end && (cells.bits || cells.least); row++) {
      TlArgsId id = tl_cells_get(cells, row);
      if (id)
        mark_set(census, id);
    }
    row = end;
  }
}

static Census
take_census(const TlTrace *trace, GCancellable *cancellable)
{
  Census census = {trace->args};
  const TlLanes *slices = &trace->kinds[TL_KIND_SLICE];

  add_pages(&census);
  if (!census.first_pages.data || !census.pages.data)
    return census;

  for (guint32 i = 0; i < slices->n_lanes; i++)
    mark_column(&census, &slices->lanes[i].table, TL_SLICE_ARGS, cancellable);
  mark_column(&census, &trace->events, TL_EVENT_ARGS, cancellable);
  mark_column(&census, &trace->samples, TL_SAMPLE_ARGS, cancellable);
  return census;
}

/* Returns @n_rows plus the page's rows, and appends its sets to @sets unless that is NULL. */
static guint64
read_page(const Census *census, const Page *page, guint64 n_rows, TlBuffer *sets)
{
  TlArgsCursor cursor = {census->args};
  g_auto(TlMap) memo = {0};

  for (guint i = 0; i < G_N_ELEMENTS(page->words); i++) {
    for (guint64 word = page->words[i]; word; word &= word - 1) {
      TlArgsId id = page->first + i * 64 + __builtin_ctzll(word);
      guint64 begin = n_rows;

      n_rows += tl_args_cursor_count(&cursor, id, &memo);
      if (sets)
        *tl_buffer_push(sets, TlSqlArgSet) = (TlSqlArgSet){id, begin, n_rows};
    }
  }
  return n_rows;
}

static void
count_page(gsize index, gpointer data)
{
  const Census *census = data;
  Page *page = &tl_buffer_items(&census->pages, Page)[index];

  page->n_rows = read_page(census, page, 0, NULL);
}

guint64
tl_sql_count_args(const TlTrace *trace)
{
  g_auto(Census) census = take_census(trace, NULL);
  gsize n_pages = tl_buffer_count(&census.pages, Page);
  guint64 n_rows = 0;

  tl_parallel_for(n_pages, count_page, &census);
  for (gsize i = 0; i < n_pages; i++)
    n_rows += tl_buffer_items(&census.pages, Page)[i].n_rows;
  return n_rows;
}

bool
tl_sql_list_arg_sets(const TlTrace *trace, TlBuffer *sets, GCancellable *cancellable,
                     GError **error)
{
  g_auto(Census) census = take_census(trace, cancellable);
  guint64 n_rows = 0;

  for (gsize i = 0;
       i < tl_buffer_count(&census.pages, Page) && !g_cancellable_is_cancelled(cancellable); i++)
    n_rows = read_page(&census, &tl_buffer_items(&census.pages, Page)[i], n_rows, sets);

  if (n_rows >= G_MAXUINT32)
    g_set_error_literal(error, TL_ERROR, TL_ERROR_LIMIT,
                        _("args has too many rows to scan; pick them by arg_set_id"));
  else if (!g_cancellable_set_error_if_cancelled(cancellable, error))
    return true;

  tl_buffer_clear(sets);
  return false;
}

TlSqlRows
tl_sql_rows_of_arg_sets(const TlBuffer *sets)
{
  const TlSqlArgSet *items = tl_buffer_items(sets, const TlSqlArgSet);
  gsize count = tl_buffer_count(sets, TlSqlArgSet);

  return (TlSqlRows){.end = count ? items[count - 1].end : 0, .items = items, .n_items = count};
}

void
tl_sql_narrow_args(TlSqlRow *row, gint64 id)
{
  const TlArgs *args = row->trace->args;
  guint32 size = id && tl_args_exists(args, id) ? tl_args_read(args, id, &row->args) : 0;

  row->set = (TlSqlArgSet){id, 0, size};
  row->rows = (TlSqlRows){.end = size};
}

static bool
holds(const TlSqlArgSet *set, guint32 number)
{
  return number >= set->begin && number < set->end;
}

static int
compare_number_to_set(const void *number, const void *item)
{
  const TlSqlArgSet *set = item;

  return holds(set, *(const guint32 *)number) ? 0 : *(const guint32 *)number < set->begin ? -1 : 1;
}

const TlArg *
tl_sql_arg(TlSqlRow *row)
{
  if (!holds(&row->set, row->number)) {
    row->set = *(const TlSqlArgSet *)bsearch(&row->number, row->rows.items, row->rows.n_items,
                                             sizeof(TlSqlArgSet), compare_number_to_set);
    tl_args_read(row->trace->args, row->set.id, &row->args);
  }
  return &tl_buffer_items(&row->args, TlArg)[row->number - row->set.begin];
}
