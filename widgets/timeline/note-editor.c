/* The popover in which a note is written, changed or deleted. */
#include "controls.h"
#include "paint/flags.h"
#include "timeline/timeline-private.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlNotebook *notebook;
  TlNote *note;
  GtkPopover *popover;
  GtkEditable *entry;
  /* It has been kept, deleted or given up. */
  bool settled;
} Editor;

static void
editor_free(gpointer data)
{
  Editor *editor = data;

  g_object_unref(editor->notebook);
  tl_note_free(editor->note);
  g_free(editor);
}

static void
settle(Editor *editor)
{
  editor->settled = true;
  gtk_popover_popdown(editor->popover);
}

static void
keep(Editor *editor)
{
  g_free(editor->note->text);
  editor->note->text = g_strstrip(g_strdup(gtk_editable_get_text(editor->entry)));
  settle(editor);
  tl_notebook_put(editor->notebook, editor->note);
}

static void
delete_note(Editor *editor)
{
  settle(editor);
  tl_notebook_remove(editor->notebook, editor->note);
}

/* Only Esc throws away what was typed; a click elsewhere or closing the tab keeps it. */
static void
on_unmap(Editor *editor)
{
  if (!editor->settled && !g_str_equal(gtk_editable_get_text(editor->entry), editor->note->text))
    keep(editor);
}

static gboolean
on_key(Editor *editor, guint keyval)
{
  if (keyval == GDK_KEY_Escape)
    settle(editor);
  return keyval == GDK_KEY_Escape;
}

static GtkWidget *
make_content(Editor *editor, const TlTrace *trace)
{
  g_autofree char *when = tl_describe_note_time(trace, editor->note);
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 6, NULL);
  GtkWidget *caption =
      g_object_new(GTK_TYPE_LABEL, "label", when, "xalign", 0.0F, "margin-start", 6, "css-classes",
                   (const char *[]){"caption", "dim-label", NULL}, NULL);

  editor->entry = g_object_new(GTK_TYPE_ENTRY, "text", editor->note->text, "placeholder-text",
                               _("Note"), "width-chars", 36, NULL);
  tl_set_accessible_name(editor->entry, _("Note"));
  g_signal_connect_swapped(editor->entry, "activate", G_CALLBACK(keep), editor);
  gtk_grid_attach(grid, GTK_WIDGET(editor->entry), 0, 0, 1, 1);
  gtk_grid_attach(grid, caption, 0, 1, 1, 1);

  if (editor->note->id) {
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic",
                                     "tooltip-text", _("Delete Note"), NULL);
    tl_set_accessible_name(button, _("Delete Note"));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(delete_note), editor);
    gtk_grid_attach(grid, button, 1, 0, 1, 1);
  }
  return GTK_WIDGET(grid);
}

void
tl_timeline_edit_note(TlTimeline *self, const TlNote *note)
{
  TlScene scene = tl_timeline_get_scene(self);
  double x = tl_scene_x(&scene, note->ts);
  GtkEventController *keys = gtk_event_controller_key_new();
  Editor *editor = g_new0(Editor, 1);

  editor->notebook = g_object_ref(tl_view_state_get_notebook(self->state));
  editor->note = tl_note_copy(note);
  editor->popover = GTK_POPOVER(gtk_popover_new());
  g_object_set_data_full(G_OBJECT(editor->popover), "editor", editor, editor_free);
  gtk_popover_set_child(editor->popover, make_content(editor, tl_layout_trace(scene.layout)));
  g_signal_connect_swapped(editor->popover, "unmap", G_CALLBACK(on_unmap), editor);
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), editor);
  gtk_widget_add_controller(GTK_WIDGET(editor->popover), keys);

  tl_painted_pop_up(TL_PAINTED(self), editor->popover,
                    CLAMP(x, tl_scene_lanes_left(&scene), scene.width - 1),
                    tl_scene_flag_rows(&scene).bottom);
}

void
tl_timeline_add_note(TlTimeline *self)
{
  TlScene scene = tl_timeline_get_scene(self);
  const GPtrArray *notes = scene.layout->notes;
  double position = tl_scene_position(&scene, self->pointer_x);
  gint64 from;
  gint64 to;

  /* The popover would get the release of a press that it never saw, which GTK warns of. */
  if (!tl_view_state_get_notebook(self->state) || self->drag.kind != TL_DRAG_NONE)
    return;
  if (!tl_timeline_selected_times(self, &from, &to))
    from = to = tl_viewport_time(scene.view, position >= 0 && position <= 1 ? position : 0.5);

  for (guint i = 0; i < notes->len; i++) {
    const TlNote *note = notes->pdata[i];
    if (note->ts == from && note->dur == to - from) {
      tl_timeline_edit_note(self, note);
      return;
    }
  }
  tl_timeline_edit_note(self, &(TlNote){.ts = from, .dur = to - from, .text = (char *)""});
}
