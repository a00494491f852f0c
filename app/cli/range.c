#include "range.h"

#include "command.h"

#include <glib/gi18n-lib.h>

typedef struct {
  bool given;
  TlTime time;
} Bound;

static Bound from;
static Bound to;

static gboolean
parse_bound(const char *option, const char *value, gpointer data, GError **error)
{
  Bound *bound = g_str_equal(option, "--from") ? &from : &to;

  bound->given = true;
  return tl_time_parse(value, &bound->time, error);
}

const GOptionEntry tl_range_options[] = {
    {"from", 0, 0, G_OPTION_ARG_CALLBACK, parse_bound,
     N_("Start at this time: 1.5s from the trace’s start, or a bare ts"), N_("T")},
    {"to", 0, 0, G_OPTION_ARG_CALLBACK, parse_bound, N_("End at this time"), N_("T")},
    G_OPTION_ENTRY_NULL,
};

TlScope *
tl_range_scope(TlTrace *trace, GError **error)
{
  gint64 first = from.given ? tl_time_to_ts(from.time, trace) : trace->start;
  gint64 last = to.given ? tl_time_to_ts(to.time, trace) : MAX(trace->end, first);

  if (!from.given && !to.given)
    return tl_scope_new_whole(trace);
  if (!trace->timed)
    tl_usage_error(error, _("--from and --to need a trace with times, and this one has none"));
  else if (from.given && first > last)
    tl_usage_error(error, _("--from is later than --to"));
  else
    return tl_scope_new(trace, MIN(first, last), last, NULL, 0);
  return NULL;
}
