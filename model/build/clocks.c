/* Says which sources are not known to share a clock, and what shift would make them. */
#include "build/builder-private.h"

#include <glib/gi18n-lib.h>

/* A smaller difference between two clocks is not worth a suggestion. */
#define LEAST_SUGGESTION 100000

static int
authority(const TlSource *source)
{
  if (!source->timed)
    return 0;
  return 1 + source->has_scheduling + 2 * source->clock.knows_monotonic +
         4 * source->clock.counts_from_1970;
}

/* The first of the sources that know most about their clock, and else about the machine. */
static const TlSource *
find_anchor(const GArray *sources)
{
  const TlSource *anchor = &g_array_index(sources, TlSource, 0);

  for (guint i = 1; i < sources->len; i++) {
    if (authority(&g_array_index(sources, TlSource, i)) > authority(anchor))
      anchor = &g_array_index(sources, TlSource, i);
  }
  return anchor;
}

/* Most programs stamp their traces with CLOCK_MONOTONIC, and none of their formats says so. */
static void
suggest_shift(TlSource *source, const TlSource *anchor)
{
  __int128 shift =
      (__int128)anchor->shift + anchor->clock.monotonic_zero - source->clock.monotonic_zero;
  __int128 move = shift - source->shift;

  if (anchor->clock.knows_monotonic && source->input != anchor->input &&
      ABS(move) >= LEAST_SUGGESTION && ABS(shift) <= TL_MAX_TIME &&
      source->start + move <= anchor->end && source->end + move >= anchor->start) {
    source->has_suggestion = true;
    source->suggested_shift = (gint64)shift;
  }
}

static void
report_doubt(TlBuilder *builder, const TlSource *source, const TlSource *anchor)
{
  g_autofree char *name = g_path_get_basename(source->name);
  g_autofree char *anchor_name = g_path_get_basename(anchor->name);
  g_autofree char *shift =
      g_strdup_printf("%u=%" G_GINT64_FORMAT, source->input, source->suggested_shift);

  if (source->input == anchor->input)
    tl_builder_problem(builder, TL_PROBLEM_CLOCKS, 1,
                       _("The traces of one folder or archive are not known to share a clock. "
                         "Each is shown at its own times."));
  else if (source->has_suggestion)
    tl_builder_problem(builder, TL_PROBLEM_CLOCKS, 1,
                       _("%s is not known to share a clock with %s. If it was timed with "
                         "CLOCK_MONOTONIC, --shift %s aligns them."),
                       name, anchor_name, shift);
  else if (tl_sources_overlap(source, anchor))
    tl_builder_problem(
        builder, TL_PROBLEM_CLOCKS, 1,
        _("%s is not known to share a clock with %s. Their times overlap, so "
          "threads with the same ids were joined. Shift one if they do not line up."),
        name, anchor_name);
  else
    tl_builder_problem(builder, TL_PROBLEM_CLOCKS, 1,
                       _("%s is not known to share a clock with %s, and their times do not "
                         "overlap. Shift one to align them."),
                       name, anchor_name);
}

void
tl_finish_clocks(TlBuilder *builder)
{
  if (builder->sources->len < 2 || !builder->trace->timed)
    return;

  const TlSource *anchor = find_anchor(builder->sources);
  /* Moving the anchor of a pair aligns it with the other, but says nothing of a third. */
  bool is_pair = g_array_index(builder->sources, TlSource, builder->sources->len - 1).input <= 1;

  for (guint i = 0; i < builder->sources->len; i++) {
    TlSource *source = &g_array_index(builder->sources, TlSource, i);

    if (source == anchor || !source->timed || source->clock.counts_from_1970)
      continue;
    suggest_shift(source, anchor);
    source->in_doubt = !source->aligned && !(anchor->aligned && is_pair);
    if (source->in_doubt)
      report_doubt(builder, source, anchor);
  }
}
