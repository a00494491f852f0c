#include "range.h"

#include "command.h"

#include <glib/gi18n-lib.h>

static TlRange from_to;

static bool
parse_bound(const char *text, TlBound *bound, GError **error)
{
  bound->given = true;
  return tl_time_parse(text, &bound->time, error);
}

bool
tl_range_parse(const char *text, TlRange *range, GError **error)
{
  g_auto(GStrv) ends = g_strsplit(text, "..", 2);

  if (g_strv_length(ends) != 2)
    return tl_usage_error(error, _("“%s” is not a range such as 1s..2.5s"), text);
  *range = (TlRange){0};
  return (!*ends[0] || parse_bound(ends[0], &range->from, error)) &&
         (!*ends[1] || parse_bound(ends[1], &range->to, error));
}

/* A time with a unit counts from the start of the trace, and a bare integer is already a ts. */
static gint64
to_ts(TlTime time, const TlTrace *trace)
{
  gint64 ts = time.nanoseconds + (time.has_unit ? trace->start : 0);

  return CLAMP(ts, -TL_MAX_TIME, TL_MAX_TIME);
}

TlScope *
tl_range_to_scope(TlRange range, TlTrace *trace, const char *option, GError **error)
{
  gint64 first = range.from.given ? to_ts(range.from.time, trace) : trace->start;
  gint64 last = range.to.given ? to_ts(range.to.time, trace) : MAX(trace->end, first);

  if (!range.from.given && !range.to.given)
    return tl_scope_new_whole(trace);
  if (!trace->timed)
    tl_usage_error(error, _("%s needs a trace with times, and this one has none"), option);
  else if (range.from.given && first > last)
    tl_usage_error(error, _("%s: the start is later than the end"), option);
  else
    return tl_scope_new(trace, MIN(first, last), last, NULL, 0);
  return NULL;
}

static gboolean
parse_from_or_to(const char *option, const char *value, gpointer data, GError **error)
{
  return parse_bound(value, g_str_equal(option, "--from") ? &from_to.from : &from_to.to, error);
}

const GOptionEntry tl_range_options[] = {
    {"from", 0, 0, G_OPTION_ARG_CALLBACK, parse_from_or_to,
     N_("Start at this time: 1.5s from the trace’s start, or a bare ts"), N_("T")},
    {"to", 0, 0, G_OPTION_ARG_CALLBACK, parse_from_or_to, N_("End at this time"), N_("T")},
    G_OPTION_ENTRY_NULL,
};

TlScope *
tl_range_scope(TlTrace *trace, GError **error)
{
  return tl_range_to_scope(from_to, trace, from_to.from.given ? "--from" : "--to", error);
}
