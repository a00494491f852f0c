#include "analysis/compare/comparison.h"

#include "analysis/compare/names.h"
#include "analysis/function-statistics.h"

#include <math.h>

/* Past this many digits, a sum of fractions has only its rounding errors. */
#define DIGITS 12
#define ROUNDING_ERROR 1e-12

double
tl_change_amount(TlChange change)
{
  double before = change.sides[TL_BEFORE];
  double after = change.sides[TL_AFTER];

  if (before == floor(before) && after == floor(after))
    return after - before;

  double scale = pow(10, DIGITS - ceil(log10(MAX(fabs(before), fabs(after)))));
  return isnormal(scale) ? round((after - before) * scale) / scale : after - before;
}

double
tl_change_growth(TlChange change)
{
  double amount = tl_change_amount(change);

  if (amount == 0)
    return 0;
  return change.sides[TL_BEFORE] == 0 ? INFINITY : amount / change.sides[TL_BEFORE];
}

static bool
add_side(TlComparison *self, TlSide side, GCancellable *cancellable)
{
  g_autoptr(GArray) statistics =
      tl_function_statistics(self->calls[side], TL_GROUP_BY_FUNCTION, cancellable);
  double scale = self->measure.scales[side];

  for (guint i = 0; statistics && i < statistics->len; i++) {
    const TlFunctionStatistic *statistic = &g_array_index(statistics, TlFunctionStatistic, i);
    TlNameChange *name = &g_array_index(self->names, TlNameChange, statistic->function);

    name->function = statistic->function;
    name->self.sides[side] = statistic->self * scale;
    name->total.sides[side] = statistic->total * scale;
    name->counts[side] = statistic->count;
    name->examples[side] = statistic->example;
    self->volume.sides[side] += fabs(name->self.sides[side]);
  }
  self->total.sides[side] = self->calls[side]->total * scale;
  return statistics != NULL;
}

static int
compare_names(gconstpointer a, gconstpointer b, gpointer comparison)
{
  const TlNameChange *first = a;
  const TlNameChange *second = b;
  double first_amount = tl_change_amount(first->self);
  double second_amount = tl_change_amount(second->self);

  if (fabs(first_amount) != fabs(second_amount))
    return fabs(first_amount) < fabs(second_amount) ? 1 : -1;
  if (first_amount != second_amount)
    return first_amount < second_amount ? 1 : -1;
  return strcmp(tl_comparison_name(comparison, first->function),
                tl_comparison_name(comparison, second->function));
}

TlComparison *
tl_comparison_new(TlScope *const scopes[TL_N_SIDES], const TlMeasure *measure,
                  GCancellable *cancellable)
{
  g_autoptr(TlComparison) self = g_atomic_rc_box_new0(TlComparison);
  g_auto(TlInterner) names;

  tl_interner_init(&names);
  self->measure = *measure;
  self->names = g_array_new(FALSE, TRUE, sizeof(TlNameChange));
  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    self->calls[side] = tl_calls_new(scopes[side], measure->sources[side], cancellable);
    if (!self->calls[side])
      return NULL;
    self->n_addresses[side] = tl_calls_renumber(self->calls[side], &names);
  }

  g_array_set_size(self->names, tl_interner_limit(&names));
  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    tl_calls_adopt_names(self->calls[side], &names);
    if (!add_side(self, side, cancellable))
      return NULL;
  }

  const TlNameChange *nameless = tl_comparison_row(self, 0);
  if (!nameless->examples[TL_BEFORE] && !nameless->examples[TL_AFTER])
    g_array_remove_index_fast(self->names, 0);
  g_array_sort_with_data(self->names, compare_names, self);
  return g_steal_pointer(&self);
}

TlComparison *
tl_comparison_ref(TlComparison *comparison)
{
  return g_atomic_rc_box_acquire(comparison);
}

static void
clear_comparison(gpointer data)
{
  TlComparison *self = data;

  g_array_unref(self->names);
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    g_clear_pointer(&self->calls[side], tl_calls_unref);
}

void
tl_comparison_unref(TlComparison *comparison)
{
  g_atomic_rc_box_release_full(comparison, clear_comparison);
}

void
tl_comparison_find_items(const TlComparison *comparison, const TlCall *const calls[TL_N_SIDES],
                         TlItem items[TL_N_SIDES])
{
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    items[side] = tl_calls_item(comparison->calls[side], calls[side], calls[side]);
}

static bool
is_notable(const TlComparison *self, const TlNameChange *name, TlSide side)
{
  double weight = fabs(name->self.sides[side]);

  return weight > 0 &&
         weight * 100 >= self->volume.sides[side] * TL_NOTABLE_PERCENT * (1 - ROUNDING_ERROR);
}

bool
tl_comparison_regressed(const TlComparison *comparison, const TlNameChange *name, double percent)
{
  return (is_notable(comparison, name, TL_BEFORE) || is_notable(comparison, name, TL_AFTER)) &&
         tl_change_amount(name->self) * 100 >
             fabs(name->self.sides[TL_BEFORE]) * percent * (1 + ROUNDING_ERROR);
}
