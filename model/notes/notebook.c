#include "notes/notebook.h"

#include "load/inputs.h"
#include "notes/shelf.h"

struct _TlNotebook {
  GObject parent_instance;

  TlTrace *trace;
  GArray *inputs;
  GPtrArray *notes;
  GFileMonitor *monitor;
  /* What is not written yet. It is shown, and tried again at each change and on closing. */
  TlNotes *unkept;
};

G_DEFINE_FINAL_TYPE(TlNotebook, tl_notebook, G_TYPE_OBJECT)

static guint changed_signal;
static guint failed_signal;

static TlNotes *
gather(TlNotebook *self, GError **unreadable)
{
  TlNotes *all = tl_notes_about(self->trace);

  for (guint i = 0; i < self->inputs->len; i++) {
    g_autoptr(TlNotes) kept =
        tl_shelf_read(g_array_index(self->inputs, TlInput, i).fingerprint, unreadable);
    tl_notes_merge(all, kept->notes);
  }
  tl_notes_put(all, self->unkept->notes);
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
  self->unkept = tl_notes_about(trace);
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

static bool
write_unkept(TlNotebook *self, GError **error)
{
  if (!tl_shelf_put(self->unkept, error))
    return false;
  g_ptr_array_set_size(self->unkept->notes, 0);
  return true;
}

static void
put_filed(TlNotebook *self, const GPtrArray *notes)
{
  g_autoptr(GError) error = NULL;

  tl_notes_put(self->unkept, notes);
  if (!write_unkept(self, &error))
    g_signal_emit(self, failed_signal, 0, error->message);
  refresh(self, NULL);
}

static GPtrArray *
new_list(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)tl_note_free);
}

void
tl_notebook_put(TlNotebook *self, const TlNote *note)
{
  g_autoptr(GPtrArray) filed = new_list();

  g_ptr_array_add(filed, tl_note_file(note, self->inputs));
  put_filed(self, filed);
}

void
tl_notebook_remove(TlNotebook *self, const TlNote *note)
{
  g_autoptr(GError) error = NULL;

  tl_notes_remove(self->unkept, note);
  if (!tl_shelf_remove(note, &error))
    g_signal_emit(self, failed_signal, 0, error->message);
  refresh(self, NULL);
}

void
tl_notebook_keep_view(TlNotebook *self, const TlSavedView *view)
{
  g_autoptr(TlNotes) about = tl_notes_about(self->trace);

  /* Nobody asked for this, so its failure is not worth an interruption. */
  if (write_unkept(self, NULL))
    tl_shelf_keep_view(about, view, NULL);
}

TlNotes *
tl_notebook_export(TlNotebook *self, const TlSavedView *view)
{
  TlNotes *all = gather(self, NULL);

  tl_notes_set_view(all, view);
  return all;
}

void
tl_notebook_adopt(TlNotebook *self, const TlNotes *notes)
{
  g_autoptr(GPtrArray) placed = tl_notes_place(notes, self->trace);
  g_autoptr(GPtrArray) filed = new_list();
  g_autoptr(TlNotes) all = gather(self, NULL);
  guint n_before = all->notes->len;

  for (guint i = 0; i < placed->len; i++)
    g_ptr_array_add(filed, tl_note_file(placed->pdata[i], self->inputs));
  tl_notes_merge(all, filed);
  g_ptr_array_remove_range(all->notes, 0, n_before);
  put_filed(self, all->notes);
}

/* Takes its match out of @unused, since one trace can be open twice. */
static void
recall_shift(TlNotedTrace *trace, GArray *unused)
{
  trace->aligned = false;
  trace->shift = 0;
  for (guint i = 0; i < unused->len; i++) {
    const TlNotedTrace *kept = &g_array_index(unused, TlNotedTrace, i);

    if (g_str_equal(kept->fingerprint, trace->fingerprint)) {
      trace->aligned = kept->aligned;
      trace->shift = kept->shift;
      g_array_remove_index(unused, i);
      return;
    }
  }
}

TlNotes *
tl_notes_read_kept(const TlTrace *trace)
{
  TlNotes *notes = tl_notes_about(trace);
  g_autofree char *key = tl_notes_key(notes);
  g_autoptr(TlNotes) kept = tl_shelf_read(key, NULL);

  for (guint i = 0; i < notes->traces->len; i++)
    recall_shift(&g_array_index(notes->traces, TlNotedTrace, i), kept->traces);
  tl_notes_set_view(notes, kept->view);
  return notes;
}

static void
tl_notebook_finalize(GObject *object)
{
  TlNotebook *self = TL_NOTEBOOK(object);

  write_unkept(self, NULL);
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
