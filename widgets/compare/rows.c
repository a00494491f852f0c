#include "compare/rows.h"

#include "analysis/compare/describe.h"
#include "analysis/matcher.h"
#include "base/sort.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
  TlComparison *comparison;
  bool by_total;
  /* A TlSortKey for each row, whose own row is among the comparison's names. */
  TlBuffer order;
  double largest;
} Changes;

static void
free_changes(gpointer data)
{
  Changes *changes = data;

  tl_buffer_clear(&changes->order);
  tl_comparison_unref(changes->comparison);
  g_free(changes);
}

static const TlNameChange *
name_at(const Changes *changes, guint32 row)
{
  return tl_comparison_row(changes->comparison,
                           tl_buffer_items(&changes->order, TlSortKey)[row].row);
}

static TlValue
get_cell(gconstpointer data, guint32 row, guint column, TlCellScratch *scratch)
{
  const Changes *changes = data;
  const TlNameChange *name = name_at(changes, row);
  TlChange change = changes->by_total ? name->total : name->self;
  double amount = tl_change_amount(change);
  const TlValue cells[] = {
      tl_value_text(tl_comparison_name(changes->comparison, name->function)),
      tl_value_real(change.sides[TL_BEFORE]),
      tl_value_real(change.sides[TL_AFTER]),
      tl_value_real(amount),
      tl_value_real(tl_change_growth(change)),
      tl_value_real(amount == 0 ? 0 : amount / changes->largest),
      tl_value_integer(name->counts[TL_BEFORE]),
      tl_value_integer(name->counts[TL_AFTER]),
  };

  return cells[column];
}

static void
order_names(Changes *changes, const char *filter)
{
  g_auto(TlMatcher) matcher;

  tl_matcher_init(&matcher, filter);
  for (guint32 i = 0; i < changes->comparison->names->len; i++) {
    const TlNameChange *name = tl_comparison_row(changes->comparison, i);
    double size = fabs(tl_change_amount(changes->by_total ? name->total : name->self));

    if (*filter &&
        !tl_matcher_test(&matcher, tl_comparison_name(changes->comparison, name->function)))
      continue;
    /* Positive reals are in the order of their bits. */
    *tl_buffer_push(&changes->order, TlSortKey) = (TlSortKey){-tl_cell_from_real(size), .row = i};
    changes->largest = MAX(changes->largest, size);
  }
  tl_sort_keys(tl_buffer_items(&changes->order, TlSortKey),
               tl_buffer_count(&changes->order, TlSortKey));
}

TlRowSource *
tl_change_rows_new(TlComparison *comparison, bool by_total, const char *filter)
{
  const char *counted = comparison->measure.sources[TL_AFTER].samples
                            ? _("How many have it in their backtrace")
                            : _("A slice inside another of the same name counts once");
  const TlRowColumn columns[] = {
      {_("Name"), TL_AS_TEXT},
      {_("Before"), TL_AS_WEIGHT},
      {_("After"), TL_AS_WEIGHT},
      {_("Change"), TL_AS_WEIGHT, .format = tl_format_change},
      {_("Percent"), TL_AS_SHARE, _("The change, as a share of what it was before"),
       tl_format_growth},
      {_("Less or More"), TL_AS_BAR, _("The change, beside the largest one")},
      {_("Count Before"), TL_AS_COUNT, counted},
      {_("Count After"), TL_AS_COUNT, counted},
  };
  Changes *changes = g_new(Changes, 1);

  *changes = (Changes){tl_comparison_ref(comparison), by_total};
  order_names(changes, filter);
  return tl_rows_new(&(TlRowSource){columns, G_N_ELEMENTS(columns),
                                    tl_buffer_count(&changes->order, TlSortKey), get_cell, changes,
                                    free_changes, .unit = comparison->measure.unit});
}

void
tl_change_rows_get_items(const TlRowSource *rows, guint32 row, TlItem items[TL_N_SIDES])
{
  const Changes *changes = rows->data;

  tl_comparison_find_items(changes->comparison, name_at(changes, row)->examples, items);
}
