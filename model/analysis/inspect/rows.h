/* The rows of a table, each made only when it is asked for. They never change, so one thread can
 * sort or save them while another shows them. */
#pragma once

#include "base/memory.h"
#include "base/units.h"
#include "sql/result.h"

#include <gio/gio.h>

/* How a number is shown. Text is shown as it is in any column, and a null is blank. */
typedef enum {
  TL_AS_TEXT,
  /* Text that leads elsewhere, and text whose end matters most. */
  TL_AS_LINK,
  TL_AS_PATH,
  /* With every digit, and no separators. */
  TL_AS_NUMBER,
  TL_AS_COUNT,
  /* These two are in nanoseconds, and a time is on the trace's clock. */
  TL_AS_DURATION,
  TL_AS_TIME,
  /* 1 is 100%. */
  TL_AS_SHARE,
  /* Of samples, in the rows' unit. */
  TL_AS_WEIGHT,
  /* From -1 to 1, drawn from the middle of the cell. It has no text. */
  TL_AS_BAR,
} TlShownAs;

static inline bool
tl_shown_as_text(TlShownAs type)
{
  return type <= TL_AS_PATH;
}

typedef struct {
  const char *title;
  TlShownAs type;
  /* Explains the title, or is NULL. */
  const char *tooltip;
  /* Optional. Shows a real in place of @type, given the rows' unit. */
  TlQuantity (*format)(double value, const char *unit);
} TlRowColumn;

/* Room for a cell's text, and for the arguments that it is made from. */
typedef struct {
  GString *text;
  TlBuffer args;
} TlCellScratch;

#define TL_CELL_SCRATCH_INIT                                                                       \
  {                                                                                                \
    g_string_new(NULL)                                                                             \
  }
void tl_cell_scratch_clear(TlCellScratch *scratch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCellScratch, tl_cell_scratch_clear)

typedef struct {
  const TlRowColumn *columns;
  guint n_columns;
  guint32 n_rows;
  /* Any thread can call it. Text lasts as long as @data, or is in @scratch, which starts empty. */
  TlValue (*get)(gconstpointer data, guint32 row, guint column, TlCellScratch *scratch);
  gpointer data;
  /* Can be NULL. Any thread can call it. */
  GDestroyNotify free_data;
  /* What times are shown from: the trace's start. */
  gint64 origin;
  const char *unit;
} TlRowSource;

/* Copies @description and its array of columns. Its strings must last as long as its data. */
TlRowSource *tl_rows_new(const TlRowSource *description);
/* Takes @result, which becomes its data. */
TlRowSource *tl_rows_of_result(TlResult *result, const TlShownAs *types, gint64 origin);
TlRowSource *tl_rows_ref(TlRowSource *rows);
void tl_rows_unref(TlRowSource *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRowSource, tl_rows_unref)

static inline TlValue
tl_rows_get(const TlRowSource *rows, guint32 row, guint column, TlCellScratch *scratch)
{
  g_string_truncate(scratch->text, 0);
  return rows->get(rows->data, row, column, scratch);
}

/* Appends text on one line, cut after about @max_size bytes. */
void tl_append_shortened(GString *out, const char *text, gsize max_size);
/* The same for a cell, as people read it. */
void tl_rows_append_cell(const TlRowSource *rows, guint32 row, guint column, gsize max_size,
                         GString *out);

/* An order is the guint32 number of the row at each place. NULL is the rows' own order. */
static inline guint32
tl_order_row(GBytes *order, guint32 place)
{
  return order ? ((const guint32 *)g_bytes_get_data(order, NULL))[place] : place;
}

/* A stable sort, with numbers before text and nulls always last. Text is in natural order, "a9"
 * before "A10". Returns NULL if it was cancelled. */
GBytes *tl_rows_sort(const TlRowSource *rows, guint column, bool descending,
                     GCancellable *cancellable);

/* These append lines with tabs between cells: the titles, and the places from @first to before @end
 * as they are shown. */
void tl_rows_append_titles(const TlRowSource *rows, GString *out);
void tl_rows_append_lines(const TlRowSource *rows, GBytes *order, guint32 first, guint32 end,
                          GString *out);
/* Writes raw values. */
bool tl_rows_write_csv(const TlRowSource *rows, GBytes *order, GOutputStream *stream,
                       GError **error);
