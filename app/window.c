#include "window.h"

#include "aligning.h"
#include "choosing.h"
#include "compare/actions.h"
#include "drop.h"
#include "export/actions.h"
#include "notes.h"
#include "opening.h"
#include "places.h"
#include "problems.h"
#include "recent.h"
#include "record/dialog.h"
#include "settings.h"
#include "store/describe.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

#define RECENT_ON_START_PAGE 4
#define RECENT_IN_MENU 10

struct _TlWindow {
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkPopover *open_popover;
  GtkListBox *menu_recent;
  GtkWidget *search_button;
  GtkMenuButton *problems_button;
  GtkMenuButton *notes_button;
  AdwToastOverlay *toasts;
  GtkWidget *drop_area;
  GtkWidget *drop_hint;
  GtkStack *stack;
  GtkListBox *start_recent;
  AdwTabView *tabs;

  GBinding *search_binding;
};

G_DEFINE_FINAL_TYPE(TlWindow, tl_window, ADW_TYPE_APPLICATION_WINDOW)

TlTab *
tl_window_get_tab(TlWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page(self->tabs);

  return page ? TL_TAB(adw_tab_page_get_child(page)) : NULL;
}

TlTab *
tl_window_select_tab(TlWindow *self, bool (*fits)(TlTab *tab, gconstpointer data),
                     gconstpointer data)
{
  if (tl_window_get_tab(self) && fits(tl_window_get_tab(self), data))
    return tl_window_get_tab(self);
  for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
    AdwTabPage *page = adw_tab_view_get_nth_page(self->tabs, i);

    if (fits(TL_TAB(adw_tab_page_get_child(page)), data)) {
      adw_tab_view_set_selected_page(self->tabs, page);
      return tl_window_get_tab(self);
    }
  }
  return NULL;
}

void
tl_window_toast(TlWindow *self, const char *text)
{
  tl_toast(self->toasts, text);
}

static void
bind_search_button(TlWindow *self, TlTraceView *view)
{
  if (self->search_binding)
    g_binding_unbind(self->search_binding);
  g_clear_object(&self->search_binding);
  gtk_widget_set_visible(self->search_button, view != NULL);
  if (view)
    self->search_binding = g_object_ref(g_object_bind_property(
        tl_trace_view_get_search_bar(view), "search-mode-enabled", self->search_button, "active",
        G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE));
}

static void
set_enabled(TlWindow *self, const char *action, bool enabled)
{
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), action)), enabled);
}

/* Everything outside the tabs that depends on the selected one. */
static void
update(TlWindow *self)
{
  TlTab *tab = tl_window_get_tab(self);
  TlTraceView *view = tab ? tl_tab_get_view(tab) : NULL;
  const TlTrace *trace = view ? tl_view_state_get_trace(tl_trace_view_get_state(view)) : NULL;
  g_autofree char *title = tab ? tl_paths_title(tl_tab_get_paths(tab)) : g_strdup("Tracelane");
  g_autofree char *formats = trace ? tl_describe_formats(trace) : g_strdup("");

  gtk_window_set_title(GTK_WINDOW(self), title);
  adw_window_title_set_title(self->title, title);
  adw_window_title_set_subtitle(self->title, formats);
  tl_problems_button_update(self->problems_button, trace);
  tl_notes_button_update(self->notes_button, view ? tl_trace_view_get_state(view) : NULL);
  bind_search_button(self, view);
  set_enabled(self, "search", view != NULL);
  set_enabled(self, "export-trace", view != NULL);
  set_enabled(self, "export-picture", view != NULL);
  set_enabled(self, "copy-picture", view != NULL);
  set_enabled(self, "compare", view != NULL);
  set_enabled(self, "compare-ranges", trace && trace->timed);
  set_enabled(self, "save-notes", trace && trace->timed);
  set_enabled(self, "add-symbols", view && tl_tab_can_reload(tab));
  set_enabled(self, "align", tab && tl_tab_can_align(tab));
  set_enabled(self, "reload", tab && tl_tab_can_reload(tab));
  set_enabled(self, "add", view && tl_tab_can_reload(tab));

  gtk_stack_set_visible_child_name(self->stack, tab ? "tabs" : "start");
  if (!tab)
    gtk_widget_set_visible(GTK_WIDGET(self->start_recent),
                           tl_recent_fill(self->start_recent, RECENT_ON_START_PAGE));
}

static void
on_tab_changed(TlWindow *self, TlTab *tab)
{
  AdwTabPage *page = adw_tab_view_get_page(self->tabs, GTK_WIDGET(tab));
  g_autofree char *title = tl_paths_title(tl_tab_get_paths(tab));
  g_autoptr(GString) tooltip = g_string_new(NULL);

  for (const char *const *path = tl_tab_get_paths(tab); *path; path++) {
    g_autofree char *markup = tl_markup_of(*path);

    g_string_append_printf(tooltip, "%s%s", tooltip->len ? "\n" : "", markup);
  }

  adw_tab_page_set_title(page, title);
  adw_tab_page_set_tooltip(page, tooltip->str);
  adw_tab_page_set_loading(page, tl_tab_is_loading(tab));
  update(self);
}

static void
on_tab_opened(TlWindow *self, TlTab *tab)
{
  for (const char *const *path = tl_tab_get_paths(tab); *path; path++)
    tl_recent_add(*path);
}

static void
close_tab(TlWindow *self, TlTab *tab)
{
  adw_tab_view_close_page(self->tabs, adw_tab_view_get_page(self->tabs, GTK_WIDGET(tab)));
}

/* A closed tab can live on for the length of its animation. */
static gboolean
on_page_closing(TlWindow *self, AdwTabPage *page)
{
  tl_tab_cancel(TL_TAB(adw_tab_page_get_child(page)));
  return GDK_EVENT_PROPAGATE;
}

/* A tab can be dragged from one window to another. */
static void
on_page_attached(TlWindow *self, AdwTabPage *page)
{
  TlTab *tab = TL_TAB(adw_tab_page_get_child(page));

  g_signal_connect_object(tab, "changed", G_CALLBACK(on_tab_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(tab, "opened", G_CALLBACK(on_tab_opened), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(tab, "failed", G_CALLBACK(tl_alert), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(tab, "dismissed", G_CALLBACK(close_tab), self, G_CONNECT_SWAPPED);
  on_tab_changed(self, tab);
}

static void
on_page_detached(TlWindow *self, AdwTabPage *page, int position, AdwTabView *tabs)
{
  g_signal_handlers_disconnect_by_data(adw_tab_page_get_child(page), self);
  if (!adw_tab_view_get_is_transferring_page(tabs))
    tl_tab_empty(TL_TAB(adw_tab_page_get_child(page)));
}

static AdwTabView *
open_window_for_tab(TlWindow *self)
{
  TlWindow *other = g_object_new(TL_TYPE_WINDOW, "application",
                                 gtk_window_get_application(GTK_WINDOW(self)), NULL);

  gtk_window_present(GTK_WINDOW(other));
  return other->tabs;
}

static void
on_page_selected(TlWindow *self)
{
  /* The tab may last have been laid out at another size, which GTK would find out too late. */
  gtk_widget_queue_resize(GTK_WIDGET(self->tabs));
  update(self);
  if (tl_window_get_tab(self))
    gtk_widget_grab_focus(GTK_WIDGET(tl_window_get_tab(self)));
}

void
tl_window_open_together(TlWindow *self, const char *const *paths)
{
  TlTab *tab = g_object_new(TL_TYPE_TAB, NULL);

  tl_tab_load(tab, paths);
  adw_tab_view_set_selected_page(self->tabs, adw_tab_view_append(self->tabs, GTK_WIDGET(tab)));
}

void
tl_window_open_each(TlWindow *self, const char *const *paths)
{
  for (; *paths; paths++) {
    if (!tl_window_open_notes(self, *paths))
      tl_window_open_together(self, (const char *[]){*paths, NULL});
  }
}

static void
open_files(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_choose_files(self, _("Open Trace"), GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
                  (TlChosen)tl_window_open_each);
}

static void
open_folders(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_popover_popdown(TL_WINDOW(self)->open_popover);
  tl_choose_files(self, _("Open Trace Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL,
                  (TlChosen)tl_window_open_each);
}

static void
add_to_tab(GtkWidget *tab, const char *const *more)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  g_strv_builder_addv(builder, (const char **)tl_tab_get_paths(TL_TAB(tab)));
  g_strv_builder_addv(builder, (const char **)more);

  g_auto(GStrv) paths = g_strv_builder_end(builder);
  tl_tab_load(TL_TAB(tab), (const char *const *)paths);
}

static void
add_files(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_choose_files(GTK_WIDGET(tl_window_get_tab(self)), _("Open Trace"),
                  GTK_FILE_CHOOSER_ACTION_OPEN, NULL, add_to_tab);
}

static void
add_symbols(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_choose_files(GTK_WIDGET(tl_window_get_tab(self)), _("Add Symbols Folder"),
                  GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, (TlChosen)tl_tab_add_symbols);
}

static void
align(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_tab_ask_for_shifts(tl_window_get_tab(self));
}

static void
save_notes(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_window_save_notes(self);
}

static void
open_path(GSimpleAction *action, GVariant *path, gpointer data)
{
  TlWindow *self = data;

  gtk_popover_popdown(self->open_popover);
  tl_window_open_together(self, (const char *[]){g_variant_get_bytestring(path), NULL});
}

static void
open_example(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_popover_popdown(TL_WINDOW(self)->open_popover);
  tl_window_open_together(self, (const char *[]){TL_EXAMPLE_PATH, NULL});
}

static void
close_selected_tab(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (tl_window_get_tab(self))
    close_tab(self, tl_window_get_tab(self));
  else
    gtk_window_close(self);
}

static void
reload(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_tab_load(tl_window_get_tab(self), tl_tab_get_paths(tl_window_get_tab(self)));
}

static void
search(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_trace_view_start_search(tl_tab_get_view(tl_window_get_tab(self)));
}

static void
on_open_popover_shown(TlWindow *self)
{
  gtk_widget_set_visible(GTK_WIDGET(self->menu_recent),
                         tl_recent_fill(self->menu_recent, RECENT_IN_MENU));
}

static void
tl_window_dispose(GObject *object)
{
  TlWindow *self = TL_WINDOW(object);

  if (self->tabs)
    g_signal_handlers_disconnect_by_func(self->tabs, on_page_selected, self);
  self->tabs = NULL;
  g_clear_object(&self->search_binding);
  G_OBJECT_CLASS(tl_window_parent_class)->dispose(object);
}

static void
tl_window_class_init(TlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_window_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/window.ui");
  gtk_widget_class_bind_template_child(widget_class, TlWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, open_popover);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, menu_recent);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, search_button);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, problems_button);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, notes_button);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, drop_area);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, drop_hint);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, stack);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, start_recent);
  gtk_widget_class_bind_template_child(widget_class, TlWindow, tabs);
  gtk_widget_class_bind_template_callback(widget_class, on_open_popover_shown);
  gtk_widget_class_bind_template_callback(widget_class, on_page_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_page_detached);
}

static void
tl_window_init(TlWindow *self)
{
  static const GActionEntry actions[] = {
      {"open", open_files},
      {"open-folder", open_folders},
      {"add", add_files},
      {"add-symbols", add_symbols},
      {"align", align},
      {"save-notes", save_notes},
      {"open-path", open_path, "ay"},
      {"open-example", open_example},
      {"close-tab", close_selected_tab},
      {"reload", reload},
      {"search", search},
      {"export-trace", tl_export_trace},
      {"export-picture", tl_export_picture},
      {"copy-picture", tl_copy_picture},
      {"compare", tl_compare_with},
      {"compare-ranges", tl_compare_ranges},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_swapped(self->tabs, "page-attached", G_CALLBACK(on_page_attached), self);
  g_signal_connect_swapped(self->tabs, "close-page", G_CALLBACK(on_page_closing), self);
  g_signal_connect_swapped(self->tabs, "create-window", G_CALLBACK(open_window_for_tab), self);
  /* The tabs would take these before the SQL editor and the entries got them. */
  adw_tab_view_remove_shortcuts(self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME |
                                                ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                                                ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME |
                                                ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
  tl_add_record_action(self);
  tl_settings_remember_size(GTK_WINDOW(self));
  tl_accept_drops(self, self->drop_area, self->drop_hint);
  update(self);
}
