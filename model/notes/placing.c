#include "notes/placing.h"

#include "load/inputs.h"

TlNotes *
tl_notes_about(const TlTrace *trace)
{
  g_autoptr(GArray) inputs = tl_list_inputs(trace);
  TlNotes *notes = tl_notes_new();

  for (guint i = 0; i < inputs->len; i++) {
    TlInput *input = &g_array_index(inputs, TlInput, i);
    g_autofree char *name = g_path_get_basename(input->source.name);
    bool aligned = inputs->len > 1 && input->source.aligned;

    tl_notes_add_trace(notes, &(TlNotedTrace){input->fingerprint, name, aligned,
                                              aligned ? input->source.shift : 0});
  }
  return notes;
}

static const TlInput *
find_input(const GArray *inputs, const char *fingerprint)
{
  for (guint i = 0; fingerprint && i < inputs->len; i++) {
    if (g_str_equal(g_array_index(inputs, TlInput, i).fingerprint, fingerprint))
      return &g_array_index(inputs, TlInput, i);
  }
  return NULL;
}

bool
tl_notes_concern(const TlNotes *notes, const TlTrace *trace)
{
  g_autoptr(GArray) inputs = tl_list_inputs(trace);

  for (guint i = 0; i < notes->traces->len; i++) {
    if (find_input(inputs, g_array_index(notes->traces, TlNotedTrace, i).fingerprint))
      return true;
  }
  return false;
}

static void
move_note(TlNote *note, gint64 shift)
{
  note->ts = CLAMP(note->ts + shift, -TL_MAX_TIME, TL_MAX_TIME);
  note->dur = MIN(note->dur, TL_MAX_TIME - note->ts);
}

static int
compare_notes(gconstpointer a, gconstpointer b)
{
  const TlNote *first = *(TlNote *const *)a;
  const TlNote *second = *(TlNote *const *)b;

  return (first->ts > second->ts) - (first->ts < second->ts);
}

GPtrArray *
tl_notes_place(const TlNotes *notes, const TlTrace *trace)
{
  g_autoptr(GArray) inputs = tl_list_inputs(trace);
  GPtrArray *placed = g_ptr_array_new_with_free_func((GDestroyNotify)tl_note_free);
  bool concerned = tl_notes_concern(notes, trace);

  for (guint i = 0; i < notes->notes->len; i++) {
    const TlInput *input = find_input(inputs, ((TlNote *)notes->notes->pdata[i])->trace);
    if (concerned && !input)
      continue;

    TlNote *note = tl_note_copy(notes->notes->pdata[i]);
    move_note(note, input ? input->source.shift : 0);
    g_ptr_array_add(placed, note);
  }
  g_ptr_array_sort(placed, compare_notes);
  return placed;
}

/* The shortest that holds the time, or else the first. */
static const TlInput *
input_at(const GArray *inputs, gint64 ts)
{
  const TlInput *best = NULL;

  for (guint i = 0; i < inputs->len; i++) {
    const TlInput *input = &g_array_index(inputs, TlInput, i);
    const TlSource *source = &input->source;

    if (source->timed && source->start <= ts && ts <= source->end &&
        (!best || source->end - source->start < best->source.end - best->source.start))
      best = input;
  }
  return best ? best : &g_array_index(inputs, TlInput, 0);
}

TlNote *
tl_note_file(const TlNote *note, const GArray *inputs)
{
  const TlInput *input = find_input(inputs, note->trace);

  /* A trace that is open twice has its notes placed by the shift of the first. */
  if (!input)
    input = find_input(inputs, input_at(inputs, note->ts)->fingerprint);

  g_autofree char *id = note->id ? g_strdup(note->id) : g_uuid_string_random();
  TlNote *filed =
      tl_note_copy(&(TlNote){id, (char *)input->fingerprint, note->ts, note->dur, note->text});

  move_note(filed, -input->source.shift);
  return filed;
}
