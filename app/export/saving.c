#include "export/saving.h"

#include "controls.h"
#include "job.h"
#include "problems.h"
#include "telling.h"
#include "window.h"

#include <glib/gi18n-lib.h>

#define WATCH_KEY "export-watch"
/* In milliseconds. The dialog appears at the first, so a quick export shows none. */
#define PROGRESS_INTERVAL 200
#define PROGRESS_STEPS 1000

/* Shared with the worker. It has either bytes, or a format and a scope. */
typedef struct {
  char *path;
  GStrv inputs;
  GBytes *bytes;
  const TlExportFormat *format;
  TlScope *scope;
  /* Atomic, of PROGRESS_STEPS. */
  int progress;
} Saving;

/* The main thread's side, which the dialog holds. */
typedef struct {
  Saving *saving;
  GtkWindow *dialog;
  GtkProgressBar *bar;
  GCancellable *job;
  guint timer;
} Watch;

static void
saving_clear(gpointer data)
{
  Saving *saving = data;

  g_free(saving->path);
  g_strfreev(saving->inputs);
  g_clear_pointer(&saving->bytes, g_bytes_unref);
  g_clear_pointer(&saving->scope, tl_scope_unref);
}

static void
saving_unref(gpointer saving)
{
  g_atomic_rc_box_release_full(saving, saving_clear);
}

/* A cancelled job has removed its unfinished file only now, so the program must not end sooner. */
static void
end_job(gpointer saving)
{
  saving_unref(saving);
  g_application_release(g_application_get_default());
}

/* The worker */

static void
note_progress(double fraction, gpointer saving)
{
  g_atomic_int_set(&((Saving *)saving)->progress, (int)(fraction * PROGRESS_STEPS));
}

static gpointer
save(gpointer data, GCancellable *cancellable, GError **error)
{
  Saving *saving = data;
  g_autoptr(TlOutput) output =
      tl_output_new(saving->path, (const char *const *)saving->inputs, error);
  TlExportOptions options = {saving->format, saving->scope, note_progress, saving};
  TlExportChanges changes = {0};

  if (!output || !(saving->bytes ? tl_output_finish_with(output, saving->bytes, error)
                                 : tl_export(&options, output, &changes, cancellable, error)))
    return NULL;
  return tl_export_describe_changes(&changes);
}

/* The dialogs */

void
tl_show_export_failure(GtkWidget *widget, const GError *error)
{
  tl_alert(widget, _("Cannot Export"), error->message);
}

static void
show_changes(GtkWindow *window, const char *name, const GArray *changes)
{
  AdwMessageDialog *dialog = tl_alert_new(window, _("Trace Exported"), name);

  adw_message_dialog_set_extra_child(
      dialog, tl_problems_list_new(_("What this format could not hold"),
                                   &g_array_index(changes, TlProblem, 0), changes->len));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
on_saved(gpointer owner, gpointer result, const GError *error)
{
  Watch *watch = owner;
  g_autoptr(GArray) changes = result;
  g_autofree char *name = g_filename_display_basename(watch->saving->path);
  g_autofree char *notice = g_strdup_printf(_("Exported to %s"), name);
  GtkWindow *window = gtk_window_get_transient_for(watch->dialog);

  gtk_window_destroy(watch->dialog);
  if (!changes)
    tl_show_export_failure(GTK_WIDGET(window), error);
  else if (changes->len > 0)
    show_changes(window, name, changes);
  else
    tl_window_toast(TL_WINDOW(window), notice);
}

static gboolean
show_progress(gpointer data)
{
  Watch *watch = data;

  gtk_progress_bar_set_fraction(watch->bar, (double)g_atomic_int_get(&watch->saving->progress) /
                                                PROGRESS_STEPS);
  if (!gtk_widget_get_visible(GTK_WIDGET(watch->dialog)))
    gtk_window_present(watch->dialog);
  return G_SOURCE_CONTINUE;
}

static void
stop(Watch *watch)
{
  tl_job_cancel(&watch->job);
  g_clear_handle_id(&watch->timer, g_source_remove);
}

static void
watch_free(gpointer data)
{
  Watch *watch = data;

  stop(watch);
  saving_unref(watch->saving);
  g_free(watch);
}

static void
start(TlTab *tab, const char *path, Saving content)
{
  static const TlJob job = {save, end_job, (GDestroyNotify)g_array_unref, on_saved};
  g_autofree char *name = g_filename_display_basename(path);
  AdwMessageDialog *dialog = tl_alert_new(tab, _("Exporting…"), name);
  Watch *watch = g_new(Watch, 1);

  content.path = g_strdup(path);
  content.inputs = g_strdupv((char **)tl_tab_get_paths(tab));
  *watch = (Watch){g_atomic_rc_box_dup(sizeof content, &content), GTK_WINDOW(dialog),
                   GTK_PROGRESS_BAR(gtk_progress_bar_new())};
  g_object_set_data_full(G_OBJECT(dialog), WATCH_KEY, watch, watch_free);

  tl_set_accessible_name(watch->bar, _("Exporting…"));
  adw_message_dialog_set_extra_child(dialog, GTK_WIDGET(watch->bar));
  adw_message_dialog_set_response_label(dialog, "close", _("_Cancel"));
  adw_message_dialog_set_default_response(dialog, NULL);
  g_signal_connect_swapped(dialog, "response", G_CALLBACK(stop), watch);
  g_signal_connect_swapped(dialog, "unrealize", G_CALLBACK(stop), watch);
  watch->timer = g_timeout_add(PROGRESS_INTERVAL, show_progress, watch);
  g_application_hold(g_application_get_default());
  tl_job_start(&watch->job, &job, g_atomic_rc_box_acquire(watch->saving), watch);
}

void
tl_save_trace(TlTab *tab, const char *path, const TlExportFormat *format, TlScope *scope)
{
  start(tab, path, (Saving){.format = format, .scope = tl_scope_ref(scope)});
}

void
tl_save_bytes(TlTab *tab, const char *path, GBytes *bytes)
{
  start(tab, path, (Saving){.bytes = g_bytes_ref(bytes)});
}
