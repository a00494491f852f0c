#include "notes/notebook.h"

#include "load/inputs.h"
#include "notes/shelf.h"

struct _TlNotebook {
  GObject parent_instance;

  TlTrace *trace;
  GArray *inputs;
  GPtrArray *notes;
  GFileMonitor *monitor;
  /* What could not be written. It is shown, and can be saved elsewhere, while the trace is open. */
  TlNotes *unkept;
};

G_DEFINE_FINAL_TYPE(TlNotebook, tl_notebook, G_TYPE_OBJECT)

static guint changed_signal;
static guint failed_signal;

static void
add_input(TlNotes *notes, const TlInput *input, bool with_shift)
{
  g_autofree char *name = g_path_get_basename(input->source.name);

  tl_notes_add_trace(notes, &(TlNotedTrace){(char *)input->fingerprint, name,
                                            with_shift && input->source.aligned,
                                            with_shift ? input->source.shift : 0});
}

TlNotes *
tl_notes_about(const TlTrace *trace)
{
  g_autoptr(GArray) inputs = tl_list_inputs(trace);
  TlNotes *notes = tl_notes_new();

  for (guint i = 0; i < inputs->len; i++)
    add_input(notes, &g_array_index(inputs, TlInput, i), inputs->len > 1);
  return notes;
}

TlNotes *
tl_notes_read_kept(const TlTrace *trace)
{
  g_autoptr(TlNotes) about = tl_notes_about(trace);
  g_autofree char *key = tl_notes_key(about);

  return tl_shelf_read(key, NULL);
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

  for (guint i = 0; i < notes->notes->len; i++) {
    TlNote *note = tl_note_copy(notes->notes->pdata[i]);
    const TlInput *input = find_input(inputs, note->trace);

    move_note(note, input ? input->source.shift : 0);
    g_ptr_array_add(placed, note);
  }
  g_ptr_array_sort(placed, compare_notes);
  return placed;
}

static TlNotes *
gather(TlNotebook *self, GError **unreadable)
{
  TlNotes *all = tl_notes_about(self->trace);

  tl_notes_merge(all, self->unkept->notes);
  for (guint i = 0; i < self->inputs->len; i++) {
    g_autoptr(TlNotes) kept =
        tl_shelf_read(g_array_index(self->inputs, TlInput, i).fingerprint, unreadable);
    tl_notes_merge(all, kept->notes);
  }
  return all;
}

static void
refresh(TlNotebook *self, GError **unreadable)
{
  g_autoptr(TlNotes) all = gather(self, unreadable);
  G_GNUC_UNUSED g_autoptr(GPtrArray) former = self->notes;

  self->notes = tl_notes_place(all, self->trace);
  g_signal_emit(self, changed_signal, 0);
}

static void
on_file_changed(TlNotebook *self, GFile *file)
{
  g_autofree char *name = g_file_get_basename(file);

  for (guint i = 0; i < self->inputs->len; i++) {
    if (tl_shelf_file_has_key(name, g_array_index(self->inputs, TlInput, i).fingerprint)) {
      refresh(self, NULL);
      return;
    }
  }
}

TlNotebook *
tl_notebook_new(TlTrace *trace, GError **unreadable)
{
  TlNotebook *self = g_object_new(TL_TYPE_NOTEBOOK, NULL);
  g_autofree char *path = tl_shelf_folder();
  g_autoptr(GFile) folder = g_file_new_for_path(path);

  self->trace = tl_trace_ref(trace);
  self->inputs = tl_list_inputs(trace);
  self->unkept = tl_notes_new();
  /* GLib would look for a missing folder every few seconds. */
  g_mkdir_with_parents(path, 0700);
  self->monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor)
    g_signal_connect_object(self->monitor, "changed", G_CALLBACK(on_file_changed), self,
                            G_CONNECT_SWAPPED);
  refresh(self, unreadable);
  return self;
}

GPtrArray *
tl_notebook_get_notes(TlNotebook *self)
{
  return self->notes;
}

static void
change_input(TlNotebook *self, const TlInput *input, TlShelfChange change, gconstpointer data)
{
  g_autoptr(TlNotes) about = tl_notes_new();
  g_autoptr(GError) error = NULL;

  add_input(about, input, false);
  if (!tl_shelf_change(about, change, data, &error)) {
    change(self->unkept, data);
    g_signal_emit(self, failed_signal, 0, error->message);
  }
}

/* The one that it was made for, or else the shortest that holds its time, or else the first. */
static const TlInput *
input_of(TlNotebook *self, const TlNote *note)
{
  const TlInput *best = find_input(self->inputs, note->trace);

  if (best)
    return best;
  for (guint i = 0; i < self->inputs->len; i++) {
    const TlInput *input = &g_array_index(self->inputs, TlInput, i);
    const TlSource *source = &input->source;

    if (source->timed && source->start <= note->ts && note->ts <= source->end &&
        (!best || source->end - source->start < best->source.end - best->source.start))
      best = input;
  }
  return best ? best : &g_array_index(self->inputs, TlInput, 0);
}

static TlNote *
file_under(const TlNote *note, const TlInput *input)
{
  g_autofree char *id = note->id ? g_strdup(note->id) : g_uuid_string_random();
  TlNote *filed =
      tl_note_copy(&(TlNote){id, (char *)input->fingerprint, note->ts, note->dur, note->text});

  move_note(filed, -input->source.shift);
  return filed;
}

static void
remove_note(TlNotes *notes, gconstpointer note)
{
  tl_notes_remove(notes, ((const TlNote *)note)->id);
}

static void
put_note(TlNotes *notes, gconstpointer note)
{
  remove_note(notes, note);
  g_ptr_array_add(notes->notes, tl_note_copy(note));
}

static void
change_note(TlNotebook *self, const TlNote *note, TlShelfChange change)
{
  const TlInput *input = input_of(self, note);
  g_autoptr(TlNote) filed = file_under(note, input);

  remove_note(self->unkept, filed);
  change_input(self, input, change, filed);
  refresh(self, NULL);
}

void
tl_notebook_put(TlNotebook *self, const TlNote *note)
{
  change_note(self, note, put_note);
}

void
tl_notebook_remove(TlNotebook *self, const TlNote *note)
{
  change_note(self, note, remove_note);
}

void
tl_notebook_keep_view(TlNotebook *self, const TlSavedView *view)
{
  g_autoptr(TlNotes) about = tl_notes_about(self->trace);

  /* Nobody asked for this, so its failure is not worth an interruption. */
  tl_shelf_keep_view(about, view, NULL);
}

TlNotes *
tl_notebook_export(TlNotebook *self, const TlSavedView *view)
{
  TlNotes *all = gather(self, NULL);

  tl_notes_set_view(all, view);
  return all;
}

static void
add_notes(TlNotes *notes, gconstpointer more)
{
  tl_notes_merge(notes, more);
}

void
tl_notebook_adopt(TlNotebook *self, const TlNotes *notes)
{
  g_autoptr(GPtrArray) placed = tl_notes_place(notes, self->trace);

  for (guint i = 0; i < self->inputs->len; i++) {
    const TlInput *input = &g_array_index(self->inputs, TlInput, i);
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func((GDestroyNotify)tl_note_free);

    for (guint j = 0; j < placed->len; j++) {
      if (input_of(self, placed->pdata[j]) == input)
        g_ptr_array_add(own, file_under(placed->pdata[j], input));
    }
    change_input(self, input, add_notes, own);
  }
  refresh(self, NULL);
}

static void
tl_notebook_finalize(GObject *object)
{
  TlNotebook *self = TL_NOTEBOOK(object);

  g_clear_object(&self->monitor);
  g_ptr_array_unref(self->notes);
  tl_notes_free(self->unkept);
  g_array_unref(self->inputs);
  tl_trace_unref(self->trace);
  G_OBJECT_CLASS(tl_notebook_parent_class)->finalize(object);
}

static void
tl_notebook_class_init(TlNotebookClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_notebook_finalize;
  changed_signal = g_signal_new("changed", TL_TYPE_NOTEBOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  failed_signal = g_signal_new("failed", TL_TYPE_NOTEBOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
tl_notebook_init(TlNotebook *self)
{
}
