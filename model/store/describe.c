#include "store/describe.h"

#include <glib/gi18n-lib.h>

char *
tl_describe_id(const char *name, gint64 id)
{
  if (id == TL_NO_ID)
    return NULL;

  g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, id);
  g_autofree char *word = g_strconcat(" ", digits, NULL);
  const char *found = name ? strstr(name, word) : NULL;
  bool repeated = found && (found[strlen(word)] == '\0' || found[strlen(word)] == ' ');

  return repeated ? NULL : g_steal_pointer(&digits);
}

static char *
name_and_id(const char *name, const char *fallback, gint64 id)
{
  g_autofree char *digits = tl_describe_id(name, id);

  return g_strjoin(" ", name && *name ? name : fallback, digits, NULL);
}

char *
tl_describe_thread(const TlTrace *trace, TlUtid utid)
{
  const TlThread *thread = &trace->threads[utid];

  if (utid == TL_IDLE_UTID)
    return g_strdup(_("Idle"));
  return name_and_id(tl_trace_string(trace, thread->name), _("Thread"), thread->tid);
}

char *
tl_describe_process(const TlTrace *trace, TlUpid upid)
{
  const TlProcess *process = &trace->processes[upid];

  return name_and_id(tl_trace_string(trace, process->name), _("Process"), process->pid);
}

char *
tl_describe_cpu(gint32 cpu)
{
  return g_strdup_printf(_("CPU %d"), cpu);
}

char *
tl_describe_track(const TlTrace *trace, TlTrackId id)
{
  const TlTrack *track = &trace->tracks[id];
  bool named = track->kind == TL_KIND_SLICE || track->kind == TL_KIND_COUNTER;
  const char *name = named ? tl_trace_string(trace, track->name) : NULL;
  g_autofree char *owner = NULL;

  if (track->owner.utid)
    owner = tl_describe_thread(trace, track->owner.utid);
  else if (track->owner.cpu != TL_NO_CPU)
    owner = tl_describe_cpu(track->owner.cpu);
  else if (track->owner.upid)
    owner = tl_describe_process(trace, track->owner.upid);

  if (owner && name)
    return g_strdup_printf("%s · %s", owner, name);
  return owner ? g_steal_pointer(&owner) : g_strdup(name ? name : _("Global"));
}

char *
tl_describe_state(const char *state)
{
  static const struct {
    const char *letters;
    const char *words;
  } states[] = {
      {"Running", N_("Running")},
      {"R", N_("Waiting for a CPU")},
      {"R+", N_("Preempted")},
      {"S", N_("Asleep")},
      {"D", N_("Uninterruptible wait")},
      {"DK", N_("Killable wait")},
      {"I", N_("Idle")},
      {"P", N_("Parked")},
      {"T", N_("Stopped")},
      {"t", N_("Stopped by a debugger")},
      {"X", N_("Ended")},
      {"x", N_("Ended")},
      {"Z", N_("Ended")},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(states); i++) {
    if (g_strcmp0(state, states[i].letters) == 0)
      return g_strdup(_(states[i].words));
  }
  return g_strdup(state ? state : _("Unknown"));
}

char *
tl_describe_item(const TlTrace *trace, TlItem item)
{
  gint64 label = tl_item_get(item, TL_COLUMN_LABEL);

  switch (item.lane->kind) {
  case TL_KIND_SCHED:
    return tl_describe_thread(trace, label);
  case TL_KIND_STATE:
    return tl_describe_state(tl_trace_string(trace, label));
  case TL_KIND_COUNTER:
    return g_strdup_printf("%'.15g", tl_cell_to_real(label));
  case TL_KIND_SAMPLE:
    return g_strdup(label ? tl_trace_string(trace, label) : _("(no backtrace)"));
  default:
    return g_strdup(label ? tl_trace_string(trace, label) : _("(no name)"));
  }
}

char *
tl_describe_formats(const TlTrace *trace)
{
  g_autoptr(GPtrArray) formats = g_ptr_array_new_null_terminated(1, NULL, TRUE);

  for (guint32 i = 0; i < trace->n_sources; i++) {
    const char *format = trace->sources[i].format;
    if (format && !g_ptr_array_find_with_equal_func(formats, format, g_str_equal, NULL))
      g_ptr_array_add(formats, (gpointer)format);
  }
  return g_strjoinv(", ", (GStrv)formats->pdata);
}
