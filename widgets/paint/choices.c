#include "paint/choices.h"

static void
append_part(GString *name, const char *text, gint64 id)
{
  if (text)
    g_string_append_printf(name, "%s%s", name->len ? " " : "", text);
  if (id != TL_NO_ID)
    g_string_append_printf(name, "%s%" G_GINT64_FORMAT, name->len ? " " : "", id);
}

/* Saved views hold these, so they must stay the same in every release. */
static char *
name_band(const TlBand *band)
{
  static const char *const kinds[] = {
      [TL_KIND_SLICE] = "/ slices",    [TL_KIND_SCHED] = "/ sched",    [TL_KIND_STATE] = "/ states",
      [TL_KIND_COUNTER] = "/ counter", [TL_KIND_SAMPLE] = "/ samples", [TL_KIND_CALL] = "/ samples",
      [TL_KIND_MARK] = "/ events",
  };
  const TlTrace *trace = band->shown->trace;
  const TlBand *first = band->members ? band->members->pdata[0] : band;
  const TlTrack *track = &trace->tracks[tl_band_strip(first, 0)->lane->track];
  const TlProcess *process = &trace->processes[track->owner.upid];
  const TlThread *thread = &trace->threads[track->owner.utid];
  GString *name = g_string_new(NULL);

  if (track->owner.upid)
    append_part(name, tl_trace_string(trace, process->name), process->pid);
  else if (track->owner.utid)
    g_string_append(name, "threads");
  else if (track->owner.cpu == TL_NO_CPU)
    g_string_append(name, "global");
  else
    g_string_append(name, track->kind == TL_KIND_COUNTER ? "cpu counters" : "cpus");

  if (!band->members) {
    append_part(name, kinds[track->kind], TL_NO_ID);
    append_part(name, tl_trace_string(trace, thread->name), thread->tid);
    append_part(name, tl_trace_string(trace, track->name),
                track->owner.cpu == TL_NO_CPU ? TL_NO_ID : track->owner.cpu);
  }
  return g_string_free(name, FALSE);
}

typedef void (*Visit)(TlBand *band, const char *name, gpointer data);

/* Bands of the same name are numbered in their order. */
static void
visit_bands(const TlLayout *layout, Visit visit, gpointer data)
{
  g_autoptr(GPtrArray) bands = tl_layout_list_bands(layout);
  g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < bands->len; i++) {
    TlBand *band = bands->pdata[i];
    if (band->shown->trace != tl_layout_trace(layout))
      continue;

    char *name = name_band(band);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_autofree char *numbered = count > 1 ? g_strdup_printf("%s #%u", name, count) : NULL;

    visit(band, numbered ? numbered : name, data);
    g_hash_table_insert(counts, name, GUINT_TO_POINTER(count));
  }
}

static void
save_choice(TlBand *band, const char *name, gpointer view)
{
  TlTrackChoice choice = {NULL, band->folded || band->opened_by_filter, band->pinned,
                          band->members ? 1 : band->stretch};

  if (choice.folded != band->folded_at_first || choice.pinned || choice.stretch != 1) {
    choice.track = g_strdup(name);
    g_array_append_val(((TlSavedView *)view)->tracks, choice);
  }
}

TlSavedView *
tl_layout_save_choices(const TlLayout *layout)
{
  TlSavedView *view = tl_saved_view_new();

  visit_bands(layout, save_choice, view);
  return view;
}

static void
apply_choice(TlBand *band, const char *name, gpointer choices)
{
  const TlTrackChoice *choice = g_hash_table_lookup(choices, name);

  band->folded = choice ? choice->folded && tl_band_can_fold(band) : band->folded_at_first;
  if (!band->members) {
    band->pinned = choice && choice->pinned;
    band->stretch = choice ? CLAMP(choice->stretch, TL_MIN_STRETCH, TL_MAX_STRETCH) : 1;
  }
}

void
tl_layout_apply_choices(TlLayout *layout, const TlSavedView *view)
{
  g_autoptr(GHashTable) choices = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < view->tracks->len; i++) {
    TlTrackChoice *choice = &g_array_index(view->tracks, TlTrackChoice, i);
    g_hash_table_insert(choices, choice->track, choice);
  }
  visit_bands(layout, apply_choice, choices);
  tl_layout_arrange(layout);
}

TlViewport
tl_saved_viewport(const TlSavedView *view, const TlLayout *layout)
{
  TlViewport viewport = {view->start, 0, (double)view->span};
  const TlTrace *trace = tl_layout_trace(layout);
  bool in_trace = view->start <= trace->end && view->start + (__int128)view->span >= trace->start;

  return view->span && in_trace ? tl_viewport_clamp(viewport, layout->whole) : layout->whole;
}
