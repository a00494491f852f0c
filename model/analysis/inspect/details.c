#include "analysis/inspect/details-private.h"
#include "base/units.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>

static void
clear_fact(gpointer fact)
{
  g_free(((TlFact *)fact)->value);
}

TlDetails *
tl_details_new(TlTrace *trace, gint64 origin, char *title, char *subtitle)
{
  TlDetails *details = g_new0(TlDetails, 1);

  details->trace = tl_trace_ref(trace);
  details->origin = origin;
  details->title = title;
  details->subtitle = subtitle;
  if (g_str_equal(title, subtitle))
    *subtitle = '\0';
  details->facts = g_array_new(FALSE, FALSE, sizeof(TlFact));
  details->states = g_array_new(FALSE, FALSE, sizeof(TlStateShare));
  details->frames = g_array_new(FALSE, FALSE, sizeof(TlFrameId));
  g_array_set_clear_func(details->facts, clear_fact);
  return details;
}

void
tl_details_free(TlDetails *details)
{
  for (TlList list = 0; list < TL_N_LISTS; list++) {
    g_clear_pointer(&details->lists[list], tl_rows_unref);
    g_clear_pointer(&details->targets[list], g_array_unref);
  }
  g_array_unref(details->frames);
  g_array_unref(details->states);
  g_array_unref(details->facts);
  g_free(details->subtitle);
  g_free(details->title);
  tl_trace_unref(details->trace);
  g_free(details);
}

void
tl_details_add_link(TlDetails *details, const char *label, char *value, TlItem target)
{
  TlFact fact = {label, NULL, target};

  fact.value = value;
  g_array_append_val(details->facts, fact);
}

void
tl_details_add_text(TlDetails *details, const char *label, const char *text)
{
  if (text && *text)
    tl_details_add_link(details, label, g_strdup(text), (TlItem){0});
}

void
tl_details_add_cpu(TlDetails *details, gint64 cpu)
{
  if (cpu != TL_NO_CPU)
    tl_details_add_link(details, _("CPU"), g_strdup_printf("%d", (int)cpu), (TlItem){0});
}

void
tl_details_add_time(TlDetails *details, const char *label, gint64 ts)
{
  tl_details_add_text(details, label, tl_format_time(ts - details->origin, 1).text);
}

void
tl_details_set_states(TlDetails *details, TlLabelTimes *states)
{
  gsize count;
  const TlLabelTime *times = tl_label_times_finish(states, &count);

  for (gsize i = 0; i < count; i++) {
    TlStateShare share = {tl_trace_string(details->trace, times[i].label), times[i].time,
                          times[i].time / states->total};
    g_array_append_val(details->states, share);
  }
}

char *
tl_describe_state_share(const TlStateShare *share)
{
  g_autofree char *state = tl_describe_state(share->state);

  return g_strdup_printf("%s %s (%s)", state, tl_format_duration(share->time).text,
                         tl_format_percent(share->share).text);
}

static void
append_line(GString *text, const char *label, const char *value)
{
  if (label)
    g_string_append_printf(text, "%s: ", label);
  tl_append_printable(text, value);
  g_string_append_c(text, '\n');
}

char *
tl_details_to_text(const TlDetails *details)
{
  GString *text = g_string_new(NULL);

  append_line(text, NULL, details->title);
  if (*details->subtitle)
    append_line(text, NULL, details->subtitle);
  for (guint i = 0; i < details->facts->len; i++) {
    const TlFact *fact = &g_array_index(details->facts, TlFact, i);
    append_line(text, fact->label, fact->value);
  }
  for (guint i = 0; i < details->states->len; i++) {
    g_autofree char *share =
        tl_describe_state_share(&g_array_index(details->states, TlStateShare, i));
    append_line(text, NULL, share);
  }
  for (TlList list = 0; list < TL_N_LISTS; list++) {
    const TlRowSource *rows = details->lists[list];

    if (rows) {
      tl_rows_append_titles(rows, g_string_append_c(text, '\n'));
      tl_rows_append_lines(rows, NULL, 0, rows->n_rows, text);
    }
  }
  return g_string_free(text, FALSE);
}
