#include "adding-up.h"
#include "analysis/compare/describe.h"
#include "loading.h"
#include "range.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const range_options[TL_N_SIDES] = {"--before-range", "--after-range"};
static TlRange ranges[TL_N_SIDES];
static double threshold = INFINITY;

static gboolean
parse_range(const char *option, const char *value, gpointer data, GError **error)
{
  TlSide side = g_str_equal(option, range_options[TL_BEFORE]) ? TL_BEFORE : TL_AFTER;

  return tl_range_parse(value, &ranges[side], error);
}

static gboolean
parse_threshold(const char *option, const char *value, gpointer data, GError **error)
{
  threshold = g_ascii_strtod(value, NULL);
  return (g_regex_match_simple("^([0-9]+\\.?[0-9]*|\\.[0-9]+)%?$", value, 0, 0) &&
          isfinite(threshold)) ||
         tl_usage_error(error, _("--fail-above takes a percentage such as 5 or 0.5, not “%s”"),
                        value);
}

static bool
is_same_file(char *const paths[TL_N_SIDES])
{
  struct stat files[TL_N_SIDES];

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    if ((g_str_equal(paths[side], "-") ? fstat(STDIN_FILENO, &files[side])
                                       : stat(paths[side], &files[side])) != 0)
      return false;
  }
  return files[TL_BEFORE].st_dev == files[TL_AFTER].st_dev &&
         files[TL_BEFORE].st_ino == files[TL_AFTER].st_ino;
}

static TlScope *
load_side(const TlInvocation *invocation, TlSide side, TlTrace *loaded, GError **error)
{
  g_autoptr(TlTrace) trace =
      loaded ? tl_trace_ref(loaded) : tl_invocation_load_one(invocation, side, error);

  return trace ? tl_range_to_scope(ranges[side], trace, range_options[side], error) : NULL;
}

static bool
is_wanted(const TlMeasure *measure, TlScope *const scopes[TL_N_SIDES])
{
  bool samples = measure->sources[TL_BEFORE].samples;
  bool has_unit = !tl_adding_up.unit;

  for (TlSide side = 0; samples && side < TL_N_SIDES; side++)
    has_unit |= g_strcmp0(tl_trace_string(scopes[side]->trace, measure->sources[side].unit),
                          tl_adding_up.unit) == 0;
  return has_unit && tl_adding_up.of != (samples ? TL_OF_SLICES : TL_OF_SAMPLES);
}

static bool
choose_measure(const TlInvocation *invocation, TlScope *const scopes[TL_N_SIDES], TlMeasure *chosen,
               GError **error)
{
  g_autoptr(GArray) measures = tl_measures_in_common(scopes);

  for (guint i = 0; i < measures->len; i++) {
    *chosen = g_array_index(measures, TlMeasure, i);
    if (!is_wanted(chosen, scopes))
      continue;
    if (chosen->scales[TL_BEFORE] != chosen->scales[TL_AFTER])
      tl_report(_("the two sides have different units, so the figures are in ns"));
    else if (chosen->sources[TL_BEFORE].samples && !tl_adding_up.unit && i + 1 < measures->len &&
             g_array_index(measures, TlMeasure, i + 1).sources[TL_BEFORE].samples)
      tl_report(_("these are the samples in %s; --unit chooses others"), chosen->unit);
    return true;
  }

  g_autofree char *mismatch = tl_explain_mismatch(scopes, (const char *const *)invocation->traces);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("cannot compare: %s"), mismatch);
  return false;
}

static bool
write_rows(const TlInvocation *invocation, const TlComparison *comparison, GError **error)
{
  g_autoptr(TlResult) result =
      tl_result_new((const char *[]){"name", "before", "after", "change", NULL});

  for (guint i = 0; i < comparison->names->len; i++) {
    const TlNameChange *row = tl_comparison_row(comparison, i);
    const char *name = row->function ? tl_comparison_name(comparison, row->function) : NULL;

    tl_result_add(result,
                  (TlValue[]){tl_value_text(name), tl_weight_value(row->self.sides[TL_BEFORE]),
                              tl_weight_value(row->self.sides[TL_AFTER]),
                              tl_weight_value(tl_change_amount(row->self))});
  }
  return tl_invocation_print(invocation, result, error);
}

static bool
check_threshold(const TlComparison *comparison, GError **error)
{
  guint count = 0;

  for (guint i = 0; isfinite(threshold) && i < comparison->names->len; i++) {
    const TlNameChange *row = tl_comparison_row(comparison, i);
    if (!tl_comparison_regressed(comparison, row, threshold))
      continue;

    g_autofree char *change = tl_describe_change(row->self, comparison->measure.unit);
    tl_report("%s: %s", tl_comparison_name(comparison, row->function), change);
    count++;
  }
  if (count > 0)
    g_set_error(error, TL_THRESHOLD_ERROR, 0,
                g_dngettext(GETTEXT_PACKAGE, "%u name grew by more than %g%%",
                            "%u names grew by more than %g%%", count),
                count, threshold);
  return count == 0;
}

static bool
compare(const TlInvocation *invocation, TlScope *const scopes[TL_N_SIDES], GError **error)
{
  TlMeasure measure;
  if (!choose_measure(invocation, scopes, &measure, error))
    return false;

  g_autoptr(TlComparison) comparison = tl_comparison_new(scopes, &measure, NULL);
  g_auto(GStrv) caveats = tl_comparison_caveats(comparison);

  for (char **caveat = caveats; *caveat; caveat++)
    tl_report(_("warning: %s"), *caveat);
  return write_rows(invocation, comparison, error) && check_threshold(comparison, error);
}

static bool
run_diff(const TlInvocation *invocation, GError **error)
{
  if (g_strv_length(invocation->traces) != TL_N_SIDES)
    return tl_usage_error(error, _("diff takes two traces; for two ranges of one, give it twice"));
  if (!tl_adding_up_check(error))
    return false;

  g_autoptr(TlScope) before = load_side(invocation, TL_BEFORE, NULL, error);
  if (!before)
    return false;

  bool shared = is_same_file(invocation->traces) && !invocation->shifts;
  g_autoptr(TlScope) after = load_side(invocation, TL_AFTER, shared ? before->trace : NULL, error);
  return after && compare(invocation, (TlScope *[]){before, after}, error);
}

static const GOptionEntry options[] = {
    {"fail-above", 0, 0, G_OPTION_ARG_CALLBACK, parse_threshold,
     /* xgettext:no-c-format */
     N_("Exit with 3 if a name with at least 1% of the total grows by more than this"),
     N_("PERCENT")},
    {"before-range", 0, 0, G_OPTION_ARG_CALLBACK, parse_range, N_("Use only this range of BEFORE"),
     N_("T..T")},
    {"after-range", 0, 0, G_OPTION_ARG_CALLBACK, parse_range, N_("Use only this range of AFTER"),
     N_("T..T")},
    G_OPTION_ENTRY_NULL,
};

const TlCommand tl_command_diff = {
    .name = "diff",
    .arguments = N_("BEFORE AFTER"),
    .summary = N_("List what takes more or less time in a second trace or range"),
    .prints_rows = true,
    .adds_up = true,
    .options = options,
    .run = run_diff,
};
