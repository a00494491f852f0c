#include "window.h"

#include "application.h"
#include "compare/actions.h"
#include "drop.h"
#include "opening.h"
#include "problems.h"
#include "recent.h"
#include "settings.h"
#include "store/describe.h"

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
  GtkWidget *drop_area;
  GtkWidget *drop_hint;
  GtkStack *stack;
  GtkListBox *start_recent;
  AdwTabView *tabs;

  GBinding *search_binding;
  GtkFileChooserNative *chooser;
  /* Whether what is chosen joins the selected tab. */
  bool choosing_to_add;
};

G_DEFINE_FINAL_TYPE(TlWindow, tl_window, ADW_TYPE_APPLICATION_WINDOW)

TlTab *
tl_window_get_tab(TlWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page(self->tabs);

  return page ? TL_TAB(adw_tab_page_get_child(page)) : NULL;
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
  bind_search_button(self, view);
  set_enabled(self, "search", view != NULL);
  set_enabled(self, "compare", view != NULL);
  set_enabled(self, "compare-ranges", trace && trace->timed);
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
  g_autofree char *paths = g_strjoinv("\n", (char **)tl_tab_get_paths(tab));
  g_autofree char *shown_paths = g_filename_display_name(paths);
  g_autofree char *tooltip = g_markup_escape_text(shown_paths, -1);

  adw_tab_page_set_title(page, title);
  adw_tab_page_set_tooltip(page, tooltip);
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
on_reload_failed(TlWindow *self, const char *message)
{
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), _("Cannot Open Trace"), message);

  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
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
  g_signal_connect_object(tab, "reload-failed", G_CALLBACK(on_reload_failed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(tab, "dismissed", G_CALLBACK(close_tab), self, G_CONNECT_SWAPPED);
  on_tab_changed(self, tab);
}

static void
on_page_detached(TlWindow *self, AdwTabPage *page)
{
  g_signal_handlers_disconnect_by_data(adw_tab_page_get_child(page), self);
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
  for (; *paths; paths++)
    tl_window_open_together(self, (const char *[]){*paths, NULL});
}

static void
on_chosen(TlWindow *self, int response)
{
  g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
  if (response != GTK_RESPONSE_ACCEPT)
    return;

  g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser));
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  TlTab *tab = self->choosing_to_add ? tl_window_get_tab(self) : NULL;

  if (tab)
    g_strv_builder_addv(builder, (const char **)tl_tab_get_paths(tab));
  for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    g_autofree char *path = tl_path_of_file(file);
    g_strv_builder_add(builder, path);
  }

  g_auto(GStrv) paths = g_strv_builder_end(builder);
  if (tab)
    tl_tab_load(tab, (const char *const *)paths);
  else
    tl_window_open_each(self, (const char *const *)paths);
}

static void
choose(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlWindow *self = data;
  const char *name = g_action_get_name(G_ACTION(action));
  bool folder = g_str_equal(name, "open-folder");

  if (self->chooser)
    return;
  gtk_popover_popdown(self->open_popover);
  self->choosing_to_add = g_str_equal(name, "add");
  self->chooser = gtk_file_chooser_native_new(
      folder ? _("Open Trace Folder") : _("Open Trace"), GTK_WINDOW(self),
      folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(self->chooser), TRUE);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
  g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_chosen), self,
                          G_CONNECT_SWAPPED);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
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
  g_clear_object(&self->chooser);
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
      {"open", choose},
      {"open-folder", choose},
      {"add", choose},
      {"open-path", open_path, "ay"},
      {"open-example", open_example},
      {"close-tab", close_selected_tab},
      {"reload", reload},
      {"search", search},
      {"compare", tl_compare_with},
      {"compare-ranges", tl_compare_ranges},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_swapped(self->tabs, "page-attached", G_CALLBACK(on_page_attached), self);
  g_signal_connect_swapped(self->tabs, "close-page", G_CALLBACK(on_page_closing), self);
  g_signal_connect_swapped(self->tabs, "create-window", G_CALLBACK(open_window_for_tab), self);
  tl_settings_remember_size(GTK_WINDOW(self));
  tl_accept_drops(self, self->drop_area, self->drop_hint);
  update(self);
}
