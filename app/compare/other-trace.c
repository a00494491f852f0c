/* Asks what to compare the selected tab with. */
#include "choosing.h"
#include "compare/actions.h"
#include "compare/comparison-window.h"
#include "controls.h"
#include "telling.h"
#include "window.h"

#include <glib/gi18n-lib.h>

#define TAB_KEY "comparison-tab"

/* The caller owns its scope. */
static TlSideInput
whole_of(TlTab *tab)
{
  TlViewState *state = tl_trace_view_get_state(tl_tab_get_view(tab));

  return (TlSideInput){tl_tab_get_paths(tab), tl_scope_new_whole(tl_view_state_get_trace(state))};
}

static void
compare(TlTab *tab, TlSideInput after)
{
  if (!tl_tab_get_view(tab))
    return;

  TlSideInput before = whole_of(tab);
  tl_comparison_window_open(GTK_APPLICATION(g_application_get_default()), before, after);
  tl_scope_unref(before.scope);
}

static void
on_files_chosen(GtkWidget *tab, const char *const *paths)
{
  compare(TL_TAB(tab), (TlSideInput){paths});
}

static void
choose_file(TlTab *tab)
{
  tl_choose_files(GTK_WIDGET(tab), _("Compare With"), GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
                  on_files_chosen);
}

static void
on_tab_chosen(TlTab *tab, GtkListBoxRow *row)
{
  TlSideInput after = whole_of(g_object_get_data(G_OBJECT(row), TAB_KEY));

  compare(tab, after);
  tl_scope_unref(after.scope);
  gtk_window_close(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(row))));
}

static GtkWidget *
make_row(TlTab *tab)
{
  g_autofree char *title = tl_paths_title(tl_tab_get_paths(tab));
  g_autofree char *title_markup = tl_markup_of(title);
  g_autofree char *path_markup = tl_markup_of(tl_tab_get_paths(tab)[0]);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", path_markup,
                                "title-lines", 1, "subtitle-lines", 2, "activatable", TRUE, NULL);

  g_object_set_data_full(G_OBJECT(row), TAB_KEY, g_object_ref(tab), g_object_unref);
  return row;
}

/* Returns NULL if no other tab shows a trace. */
static GtkListBox *
list_other_tabs(TlTab *selected)
{
  AdwTabView *tabs = ADW_TAB_VIEW(gtk_widget_get_ancestor(GTK_WIDGET(selected), ADW_TYPE_TAB_VIEW));
  GtkListBox *list = NULL;

  for (int i = 0; i < adw_tab_view_get_n_pages(tabs); i++) {
    TlTab *tab = TL_TAB(adw_tab_page_get_child(adw_tab_view_get_nth_page(tabs, i)));

    if (tab == selected || !tl_tab_get_view(tab))
      continue;
    if (!list)
      list = tl_boxed_list_new();
    gtk_list_box_append(list, make_row(tab));
  }
  return list;
}

void
tl_compare_with(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  /* A trace that is opened from a terminal meanwhile changes which tab is selected. */
  TlTab *tab = tl_window_get_tab(window);
  GtkListBox *list = list_other_tabs(tab);
  if (!list) {
    choose_file(tab);
    return;
  }

  AdwMessageDialog *dialog = tl_question_new(
      window, _("Compare With"), _("This tab is Before. Choose the trace that is After."), "file",
      _("Choose _File…"));
  tl_set_accessible_name(list, _("After"));
  adw_message_dialog_set_extra_child(dialog, tl_dialog_list_wrap(list));
  adw_message_dialog_set_response_appearance(dialog, "file", ADW_RESPONSE_DEFAULT);
  g_signal_connect_object(list, "row-activated", G_CALLBACK(on_tab_chosen), tab, G_CONNECT_SWAPPED);
  g_signal_connect_object(dialog, "response::file", G_CALLBACK(choose_file), tab,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}
