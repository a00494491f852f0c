#include "sql/args-table.h"

#include "base/error.h"
#include "base/map.h"

#include <glib/gi18n-lib.h>

/* Sets that were written one after another have ids close together, so those that were already
 * visited are bits in pages of ids. */
#define PAGE_IDS 4096

typedef struct {
  guint64 words[PAGE_IDS / 64];
} Page;

typedef struct {
  const TlTrace *trace;
  GCancellable *cancellable;
  /* Optional. */
  TlBuffer *sets;
  guint64 n_rows;

  TlMap page_numbers;
  TlBuffer pages;
  TlMap sizes_by_shape;
  TlBuffer args;
} Census;

static bool
is_first_visit(Census *census, TlArgsId id)
{
  guint32 *number = tl_map_slot(&census->page_numbers, id / PAGE_IDS);

  if (!*number) {
    *tl_buffer_push(&census->pages, Page) = (Page){0};
    *number = tl_buffer_count(&census->pages, Page);
  }

  guint64 *word = &tl_buffer_items(&census->pages, Page)[*number - 1].words[id % PAGE_IDS / 64];
  guint64 bit = (guint64)1 << id % 64;
  bool first = !(*word & bit);

  *word |= bit;
  return first;
}

static guint32
size_of_set(Census *census, TlArgsId id)
{
  gconstpointer shape = tl_args_shape(census->trace->args, id);
  guint32 *size = tl_map_slot(&census->sizes_by_shape, (guintptr)shape);

  if (!shape || !*size)
    *size = tl_args_read(census->trace->args, id, &census->args);
  return *size;
}

static void
visit_column(Census *census, const TlTable *table, guint column)
{
  TlCells cells = {0};

  for (guint32 row = 0; row < table->n_rows; row++) {
    if (row % TL_BLOCK_ROWS == 0) {
      if (g_cancellable_is_cancelled(census->cancellable))
        return;
      cells = tl_table_cells(table, column, row);
    }

    TlArgsId id = tl_cells_get(cells, row);
    if (!id || !is_first_visit(census, id))
      continue;

    guint64 begin = census->n_rows;
    census->n_rows += size_of_set(census, id);
    if (census->sets)
      *tl_buffer_push(census->sets, TlSqlArgSet) = (TlSqlArgSet){id, begin, census->n_rows};
  }
}

static guint64
take_census(const TlTrace *trace, TlBuffer *sets, GCancellable *cancellable)
{
  Census census = {trace, cancellable, sets};
  const TlLanes *slices = &trace->kinds[TL_KIND_SLICE];

  for (guint32 i = 0; i < slices->n_lanes; i++)
    visit_column(&census, &slices->lanes[i].table, TL_SLICE_ARGS);
  visit_column(&census, &trace->events, TL_EVENT_ARGS);
  visit_column(&census, &trace->samples, TL_SAMPLE_ARGS);

  tl_map_clear(&census.page_numbers);
  tl_buffer_clear(&census.pages);
  tl_map_clear(&census.sizes_by_shape);
  tl_buffer_clear(&census.args);
  return census.n_rows;
}

guint64
tl_sql_count_args(const TlTrace *trace)
{
  return take_census(trace, NULL, NULL);
}

bool
tl_sql_list_arg_sets(const TlTrace *trace, TlBuffer *sets, GCancellable *cancellable,
                     GError **error)
{
  if (take_census(trace, sets, cancellable) >= G_MAXUINT32)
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
