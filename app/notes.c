#include "notes.h"

#include "base/error.h"
#include "choosing.h"
#include "controls.h"
#include "export/output.h"
#include "notes/shelf.h"
#include "opening.h"
#include "paint/flags.h"
#include "telling.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define MAX_LISTED 500
#define MAX_LIST_HEIGHT 420

static void
on_row_activated(GtkListBox *list, GtkListBoxRow *row, TlViewState *state)
{
  const TlNote *note = g_object_get_data(G_OBJECT(row), "note");

  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(GTK_WIDGET(list), GTK_TYPE_POPOVER)));
  tl_view_state_reveal_times(state, note->ts, note->ts + note->dur);
}

static GtkWidget *
make_row(const TlTrace *trace, const TlNote *note)
{
  g_autofree char *text = tl_line_of(*note->text ? note->text : _("Note"));
  g_autofree char *when = tl_describe_note_time(trace, note);
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append(box,
                 g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "wrap", TRUE,
                              "wrap-mode", PANGO_WRAP_WORD_CHAR, "ellipsize", PANGO_ELLIPSIZE_END,
                              "lines", 4, "width-chars", 36, "max-width-chars", 36, NULL));
  gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", when, "xalign", 0.0F, "css-classes",
                                   (const char *[]){"caption", "dim-label", NULL}, NULL));
  g_object_set_data_full(G_OBJECT(row), "note", tl_note_copy(note), (GDestroyNotify)tl_note_free);
  return row;
}

static void
fill_list(GtkMenuButton *button, gpointer state)
{
  const GPtrArray *notes = tl_view_state_get_layout(state)->notes;
  GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                                  "css-classes", (const char *[]){"recent", NULL}, NULL);

  for (guint i = 0; i < MIN(notes->len, MAX_LISTED); i++)
    gtk_list_box_append(list, make_row(tl_view_state_get_trace(state), notes->pdata[i]));
  g_signal_connect_object(list, "row-activated", G_CALLBACK(on_row_activated), state, 0);
  gtk_popover_set_child(gtk_menu_button_get_popover(button),
                        tl_scroll_beyond(list, MAX_LIST_HEIGHT));
}

void
tl_notes_button_update(GtkMenuButton *button, TlViewState *state)
{
  const GPtrArray *notes = state ? tl_view_state_get_layout(state)->notes : NULL;
  bool shown = notes && notes->len > 0;

  gtk_widget_set_visible(GTK_WIDGET(button), shown);
  gtk_menu_button_set_create_popup_func(button, shown ? fill_list : NULL,
                                        shown ? g_object_ref(state) : NULL,
                                        shown ? g_object_unref : NULL);
}

static void
save_to(GtkWidget *widget, const char *const *paths)
{
  TlTab *tab = TL_TAB(widget);
  TlWindow *window = TL_WINDOW(gtk_widget_get_root(widget));
  g_autoptr(TlNotes) notes = tl_trace_view_export_notes(tl_tab_get_view(tab));
  g_autoptr(GBytes) json = tl_notes_to_json(notes);
  g_autoptr(GError) error = NULL;
  g_autoptr(TlOutput) output = tl_output_new(paths[0], tl_tab_get_paths(tab), &error);

  if (output && tl_output_finish_with(output, json, &error))
    tl_window_toast(window, _("Notes saved"));
  else
    tl_alert(window, _("Cannot Save Notes"), error->message);
}

void
tl_window_save_notes(TlWindow *window)
{
  TlTab *tab = tl_window_get_tab(window);
  g_autofree char *title = tl_paths_title(tl_tab_get_paths(tab));
  g_autofree char *name = g_strconcat(title, ".notes.json", NULL);

  tl_choose_files(GTK_WIDGET(tab), _("Save Notes"), GTK_FILE_CHOOSER_ACTION_SAVE, name, save_to);
}

static void
on_adoption_answered(AdwMessageDialog *dialog, const char *response, TlTraceView *view)
{
  if (g_str_equal(response, "adopt"))
    tl_trace_view_show_notes(view, g_object_get_data(G_OBJECT(dialog), "notes"));
}

/* Takes @notes. */
static void
tell_of_other_trace(TlWindow *window, TlNotes *notes)
{
  TlTab *tab = tl_window_get_tab(window);
  TlTraceView *view = tab ? tl_tab_get_view(tab) : NULL;
  g_autofree char *text = g_strdup_printf(
      _("They are about “%s”, which is not open here. They will show whenever you open it."),
      g_array_index(notes->traces, TlNotedTrace, 0).name);
  AdwMessageDialog *dialog = tl_alert_new(window, _("Notes Kept"), text);

  g_object_set_data_full(G_OBJECT(dialog), "notes", notes, (GDestroyNotify)tl_notes_free);
  if (view) {
    adw_message_dialog_add_response(dialog, "adopt", _("_Add to This Trace"));
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_adoption_answered), view, 0);
  }
  gtk_window_present(GTK_WINDOW(dialog));
}

static bool
is_about_tab(TlTab *tab, gconstpointer notes)
{
  TlTraceView *view = tl_tab_get_view(tab);

  return view && tl_notes_concern(notes, tl_view_state_get_trace(tl_trace_view_get_state(view)));
}

/* If the notes are its own, it will find them when it has loaded. */
static bool
is_loading(TlTab *tab, gconstpointer unused)
{
  return tl_tab_is_loading(tab);
}

bool
tl_window_open_notes(TlWindow *window, const char *path)
{
  GStatBuf status;

  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > TL_MAX_NOTES_SIZE)
    return false;

  g_autoptr(GError) error = NULL;
  g_autoptr(TlNotes) notes = tl_notes_read_file(path, &error);
  if (!notes && (error->domain != TL_ERROR || error->code == TL_ERROR_NOT_A_TRACE))
    return false;
  if (!notes || !tl_shelf_import(notes, &error)) {
    tl_alert(window, _("Cannot Open Notes"), error->message);
    return true;
  }

  TlTab *tab = tl_window_select_tab(window, is_about_tab, notes);
  if (tab)
    tl_trace_view_show_notes(tl_tab_get_view(tab), notes);
  else if (tl_window_select_tab(window, is_loading, NULL))
    tl_window_toast(window, _("Notes kept"));
  else
    tell_of_other_trace(window, g_steal_pointer(&notes));
  return true;
}
