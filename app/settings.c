#include "settings.h"

#include "config.h"
#include "places.h"

/* GLib alone searches neither the build folder nor a prefix that XDG_DATA_DIRS lacks. */
static GSettings *
open_settings(void)
{
  g_autofree char *folder = tl_data_folder("resources/desktop", TL_SCHEMA_DIR);
  GSettingsSchemaSource *system = g_settings_schema_source_get_default();
  g_autoptr(GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory(folder, system, FALSE, NULL);
  g_autoptr(GSettingsSchema) schema =
      own || system ? g_settings_schema_source_lookup(own ? own : system, TL_APP_ID, TRUE) : NULL;

  return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

static gboolean
save_size(GtkWindow *window, GSettings *settings)
{
  int width;
  int height;

  gtk_window_get_default_size(window, &width, &height);
  g_settings_set(settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean(settings, "window-maximized", gtk_window_is_maximized(window));
  return GDK_EVENT_PROPAGATE;
}

void
tl_settings_remember_size(GtkWindow *window)
{
  GSettings *settings = open_settings();
  int width;
  int height;

  if (!settings)
    return;
  g_settings_get(settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size(window, MAX(width, -1), MAX(height, -1));
  if (g_settings_get_boolean(settings, "window-maximized"))
    gtk_window_maximize(window);
  g_object_set_data_full(G_OBJECT(window), "settings", settings, g_object_unref);
  g_signal_connect(window, "close-request", G_CALLBACK(save_size), settings);
}

TlDrawerLayout
tl_settings_get_drawer(void)
{
  g_autoptr(GSettings) settings = open_settings();

  if (!settings)
    return (TlDrawerLayout){TL_PANEL_NONE};
  return (TlDrawerLayout){g_settings_get_enum(settings, "panel"),
                          g_settings_get_int(settings, "panel-height")};
}

void
tl_settings_set_drawer(TlDrawerLayout layout)
{
  g_autoptr(GSettings) settings = open_settings();

  if (!settings)
    return;
  g_settings_set_enum(settings, "panel", layout.shown);
  g_settings_set_int(settings, "panel-height", layout.height);
}
