#include "notes/notes.h"

#include "load/inputs.h"

TlNote *
tl_note_copy(const TlNote *note)
{
  TlNote *copy = g_new(TlNote, 1);

  *copy = (TlNote){g_strdup(note->id), g_strdup(note->trace), note->ts, note->dur,
                   g_strdup(note->text)};
  return copy;
}

void
tl_note_free(TlNote *note)
{
  g_free(note->id);
  g_free(note->trace);
  g_free(note->text);
  g_free(note);
}

static void
clear_choice(gpointer choice)
{
  g_free(((TlTrackChoice *)choice)->track);
}

TlSavedView *
tl_saved_view_new(void)
{
  TlSavedView *view = g_new0(TlSavedView, 1);

  view->tracks = g_array_new(FALSE, FALSE, sizeof(TlTrackChoice));
  g_array_set_clear_func(view->tracks, clear_choice);
  return view;
}

void
tl_saved_view_free(TlSavedView *view)
{
  g_array_unref(view->tracks);
  g_free(view);
}

static void
clear_trace(gpointer trace)
{
  g_free(((TlNotedTrace *)trace)->fingerprint);
  g_free(((TlNotedTrace *)trace)->name);
}

TlNotes *
tl_notes_new(void)
{
  TlNotes *notes = g_new0(TlNotes, 1);

  notes->traces = g_array_new(FALSE, FALSE, sizeof(TlNotedTrace));
  g_array_set_clear_func(notes->traces, clear_trace);
  notes->notes = g_ptr_array_new_with_free_func((GDestroyNotify)tl_note_free);
  return notes;
}

void
tl_notes_free(TlNotes *notes)
{
  g_array_unref(notes->traces);
  g_ptr_array_unref(notes->notes);
  g_clear_pointer(&notes->view, tl_saved_view_free);
  g_free(notes);
}

void
tl_notes_add_trace(TlNotes *notes, const TlNotedTrace *trace)
{
  TlNotedTrace copy = {g_strdup(trace->fingerprint), g_strdup(trace->name), trace->aligned,
                       trace->shift};

  g_array_append_val(notes->traces, copy);
}

char *
tl_notes_key(const TlNotes *notes)
{
  g_autofree const char **fingerprints = g_new(const char *, notes->traces->len);

  for (guint i = 0; i < notes->traces->len; i++)
    fingerprints[i] = g_array_index(notes->traces, TlNotedTrace, i).fingerprint;
  return tl_combine_fingerprints(fingerprints, notes->traces->len);
}

void
tl_notes_set_view(TlNotes *notes, const TlSavedView *view)
{
  g_clear_pointer(&notes->view, tl_saved_view_free);
  notes->view = view ? g_memdup2(view, sizeof *view) : NULL;
  if (view)
    g_array_ref(view->tracks);
}

bool
tl_notes_are_aligned(const TlNotes *notes)
{
  bool aligned = false;

  for (guint i = 0; i < notes->traces->len; i++)
    aligned |= g_array_index(notes->traces, TlNotedTrace, i).aligned;
  return aligned;
}

static guint
hash_identity(gconstpointer note)
{
  return g_str_hash(((const TlNote *)note)->id);
}

static gboolean
same_identity(gconstpointer first, gconstpointer second)
{
  const TlNote *a = first;
  const TlNote *b = second;

  return g_str_equal(a->id, b->id) && g_str_equal(a->trace, b->trace);
}

static GHashTable *
collect_identities(const GPtrArray *notes)
{
  GHashTable *identities = g_hash_table_new(hash_identity, same_identity);

  for (guint i = 0; i < notes->len; i++)
    g_hash_table_add(identities, notes->pdata[i]);
  return identities;
}

void
tl_notes_remove(TlNotes *notes, const TlNote *note)
{
  guint index;

  if (g_ptr_array_find_with_equal_func(notes->notes, note, same_identity, &index))
    g_ptr_array_remove_index(notes->notes, index);
}

void
tl_notes_put(TlNotes *notes, const GPtrArray *more)
{
  g_autoptr(GHashTable) replaced = collect_identities(more);

  for (guint i = notes->notes->len; i-- > 0;) {
    if (g_hash_table_contains(replaced, notes->notes->pdata[i]))
      g_ptr_array_remove_index(notes->notes, i);
  }
  for (guint i = 0; i < more->len; i++)
    g_ptr_array_add(notes->notes, tl_note_copy(more->pdata[i]));
}

static char *
content_of(const TlNote *note)
{
  return g_strdup_printf("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", note->trace, note->ts,
                         note->dur, note->text);
}

/* The id is the same each time that the same files are joined, or it could not be found again. */
static void
derive_id(TlNote *note)
{
  g_autofree char *former = note->id;
  g_autofree char *content = content_of(note);
  g_autofree char *seed = g_strconcat(former, content, NULL);

  note->id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, seed, -1);
}

void
tl_notes_merge(TlNotes *notes, const GPtrArray *more)
{
  g_autoptr(GHashTable) identities = collect_identities(notes->notes);
  g_autoptr(GHashTable) contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < notes->notes->len; i++)
    g_hash_table_add(contents, content_of(notes->notes->pdata[i]));
  for (guint i = 0; i < more->len; i++) {
    if (!g_hash_table_add(contents, content_of(more->pdata[i])))
      continue;

    TlNote *note = tl_note_copy(more->pdata[i]);
    while (g_hash_table_contains(identities, note))
      derive_id(note);
    g_hash_table_add(identities, note);
    g_ptr_array_add(notes->notes, note);
  }
}

GPtrArray *
tl_notes_of_trace(const TlNotes *notes, const char *fingerprint)
{
  GPtrArray *own = g_ptr_array_new();

  for (guint i = 0; i < notes->notes->len; i++) {
    if (g_str_equal(((TlNote *)notes->notes->pdata[i])->trace, fingerprint))
      g_ptr_array_add(own, notes->notes->pdata[i]);
  }
  return own;
}
