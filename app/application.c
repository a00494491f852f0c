#include "application.h"

#include "choosing.h"
#include "compare/comparison-window.h"
#include "config.h"
#include "opening.h"
#include "places.h"
#include "window.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>

#define EXIT_USAGE 2
#define WEBSITE "https://github.com/tracelane/tracelane"

struct _TlApplication {
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(TlApplication, tl_application, ADW_TYPE_APPLICATION)

static TlWindow *
present_window(GApplication *application)
{
  GList *recent = gtk_application_get_windows(GTK_APPLICATION(application));

  while (recent && !TL_IS_WINDOW(recent->data))
    recent = recent->next;

  GtkWindow *window =
      recent ? recent->data : g_object_new(TL_TYPE_WINDOW, "application", application, NULL);
  gtk_window_present(window);
  return TL_WINDOW(window);
}

static void
tl_application_activate(GApplication *application)
{
  present_window(application);
}

static int
tl_application_handle_local_options(GApplication *application, GVariantDict *options)
{
  g_autofree const char **traces = NULL;

  if (g_variant_dict_contains(options, "version")) {
    printf("tracelane %s\n", TL_VERSION);
    return EXIT_SUCCESS;
  }

  /* An instance that is already running cannot read this process's pipes. */
  g_variant_dict_lookup(options, G_OPTION_REMAINING, "^a&ay", &traces);
  for (gsize i = 0; traces && traces[i]; i++) {
    if (tl_path_is_pipe(traces[i]))
      g_application_set_flags(application,
                              g_application_get_flags(application) | G_APPLICATION_NON_UNIQUE);
  }
  return -1;
}

static int
compare(GApplication *application, GApplicationCommandLine *command_line, const GPtrArray *paths)
{
  if (paths->len != TL_N_SIDES) {
    g_application_command_line_printerr(command_line, "%s\n", _("--compare takes two traces"));
    return EXIT_USAGE;
  }
  tl_comparison_window_open(GTK_APPLICATION(application),
                            (TlSideInput){(const char *[]){paths->pdata[TL_BEFORE], NULL}},
                            (TlSideInput){(const char *[]){paths->pdata[TL_AFTER], NULL}});
  return EXIT_SUCCESS;
}

static int
tl_application_command_line(GApplication *application, GApplicationCommandLine *command_line)
{
  GVariantDict *options = g_application_command_line_get_options_dict(command_line);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_autofree const char **traces = NULL;

  g_variant_dict_lookup(options, G_OPTION_REMAINING, "^a&ay", &traces);
  for (gsize i = 0; traces && traces[i]; i++) {
    g_autoptr(GFile) file = g_application_command_line_create_file_for_arg(command_line, traces[i]);
    g_ptr_array_add(paths, g_str_equal(traces[i], "-") ? g_strdup("-") : tl_path_of_file(file));
  }
  if (g_variant_dict_contains(options, "example"))
    g_ptr_array_add(paths, g_strdup(TL_EXAMPLE_PATH));

  if (g_variant_dict_contains(options, "compare"))
    return compare(application, command_line, paths);

  TlWindow *window = present_window(application);
  if (paths->len > 0 && g_variant_dict_contains(options, "merge"))
    tl_window_open_together(window, (const char *const *)paths->pdata);
  else
    tl_window_open_each(window, (const char *const *)paths->pdata);
  return EXIT_SUCCESS;
}

static void
show_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  AdwAboutWindow *about = ADW_ABOUT_WINDOW(adw_about_window_new());

  adw_about_window_set_application_name(about, "Tracelane");
  adw_about_window_set_application_icon(about, TL_APP_ID);
  adw_about_window_set_version(about, TL_VERSION);
  adw_about_window_set_developer_name(about, _("The Tracelane authors"));
  adw_about_window_set_comments(about, _("See what each CPU and thread did"));
  adw_about_window_set_website(about, WEBSITE);
  adw_about_window_set_issue_url(about, WEBSITE "/issues");
  adw_about_window_set_license_type(about, GTK_LICENSE_MIT_X11);
  /* Translators: your names, one a line. They are shown in the About window. */
  adw_about_window_set_translator_credits(about, _("translator-credits"));
  gtk_window_set_transient_for(GTK_WINDOW(about), gtk_application_get_active_window(application));
  gtk_window_present(GTK_WINDOW(about));
}

static void
quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));

  g_list_foreach(windows, (GFunc)(GCallback)gtk_window_close, NULL);
}

/* Closing the windows keeps their notes and views, and removes an unfinished export. A second
 * signal ends the program at once. */
static gboolean
quit_on_signal(gpointer application)
{
  g_action_group_activate_action(application, "quit", NULL);
  return G_SOURCE_REMOVE;
}

/* GTK 4.8 remembers the last widget that was hidden with the focus in it, until the next frame. If
 * a second one follows before then, it leaks the first, and with it a whole trace. */
static gboolean
drop_hidden_focus(GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *widget = g_value_get_object(values);

  if (gtk_widget_is_focus(widget))
    gtk_root_set_focus(gtk_widget_get_root(widget), NULL);
  return TRUE;
}

static void
tl_application_startup(GApplication *application)
{
  static const GActionEntry actions[] = {{"about", show_about}, {"quit", quit}};
  static const char *const accelerators[][3] = {
      {"app.quit", "<Control>q"},
      {"win.open", "<Control>o"},
      {"win.open-folder", "<Control><Shift>o"},
      {"win.close-tab", "<Control>w"},
      {"win.record", "<Control><Shift>r"},
      {"win.reload", "<Control>r"},
      {"win.export-trace", "<Control>e"},
      {"win.export-picture", "<Control><Shift>e"},
      {"win.copy-picture", "<Control><Shift>c"},
      {"win.compare", "<Control>d"},
      {"win.compare-ranges", "<Control>b"},
      {"win.search", "<Control>f"},
  };

  /* A class has no signals until it is first used. */
  G_GNUC_UNUSED g_autoptr(GTypeClass) widget_class = g_type_class_ref(GTK_TYPE_WIDGET);

  G_APPLICATION_CLASS(tl_application_parent_class)->startup(application);
  g_set_application_name("Tracelane");
  gtk_window_set_default_icon_name(TL_APP_ID);
  g_signal_add_emission_hook(g_signal_lookup("unmap", GTK_TYPE_WIDGET), 0, drop_hidden_focus, NULL,
                             NULL);
  g_unix_signal_add(SIGINT, quit_on_signal, application);
  g_unix_signal_add(SIGTERM, quit_on_signal, application);
  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                  application);
  for (gsize i = 0; i < G_N_ELEMENTS(accelerators); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), accelerators[i][0],
                                          accelerators[i] + 1);
}

static void
tl_application_class_init(TlApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(klass);

  application_class->startup = tl_application_startup;
  application_class->activate = tl_application_activate;
  application_class->handle_local_options = tl_application_handle_local_options;
  application_class->command_line = tl_application_command_line;
}

static void
tl_application_init(TlApplication *self)
{
  static const GOptionEntry options[] = {
      {"merge", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Show the traces on one time axis, in one tab")},
      {"compare", 0, 0, G_OPTION_ARG_NONE, NULL,
       N_("Show what changed from the first trace to the second")},
      {"example", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open the bundled example")},
      {"version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the version")},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_("[TRACE…]")},
      {NULL},
  };

  g_application_add_main_option_entries(G_APPLICATION(self), options);
  g_application_set_option_context_summary(G_APPLICATION(self),
                                           _("See what each CPU and thread did"));
}

GApplication *
tl_application_new(void)
{
  return g_object_new(TL_TYPE_APPLICATION, "application-id", TL_APP_ID, "flags",
                      G_APPLICATION_HANDLES_COMMAND_LINE, "resource-base-path", TL_RESOURCE_PATH,
                      NULL);
}
