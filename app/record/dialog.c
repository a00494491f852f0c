#include "record/dialog.h"

#include "places.h"
#include "record/form.h"
#include "record/run.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

#define DIALOG_KEY "record-dialog"
#define CLOCK_INTERVAL_MS 200
#define MAX_OUTPUT_LENGTH 32768

#define TL_TYPE_RECORD_DIALOG (tl_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(TlRecordDialog, tl_record_dialog, TL, RECORD_DIALOG, AdwWindow)

typedef enum {
  STAGE_ASKING,
  STAGE_RECORDING,
  STAGE_STOPPING,
  STAGE_ENDED,
} Stage;

struct _TlRecordDialog {
  AdwWindow parent_instance;

  GtkWidget *close_button;
  GtkButton *main_button;
  GtkStack *pages;
  GtkWidget *sandbox_notice;
  GtkLabel *host_command;
  TlRecordForm *form;
  GtkLabel *heading;
  GtkLabel *detail;
  GtkTextView *output;

  Stage stage;
  TlRecordRun *run;
  gint64 start;
  guint clock;
};

G_DEFINE_FINAL_TYPE(TlRecordDialog, tl_record_dialog, ADW_TYPE_WINDOW)

static void
on_form_changed(TlRecordDialog *self)
{
  g_auto(TlRecordPlan) plan = {0};
  bool is_complete = tl_record_form_read(self->form, &plan);

  gtk_widget_set_sensitive(GTK_WIDGET(self->main_button),
                           is_complete || self->stage != STAGE_ASKING);
  if (tl_record_is_sandboxed()) {
    g_autofree char *command = is_complete ? tl_record_plan_to_host_command(&plan) : NULL;

    gtk_label_set_text(self->host_command, command);
    gtk_widget_set_visible(GTK_WIDGET(self->host_command), is_complete);
  }
}

static void
enter_stage(TlRecordDialog *self, Stage stage)
{
  static const struct {
    const char *label;
    const char *style;
  } buttons[] = {
      [STAGE_ASKING] = {N_("_Record"), "suggested-action"},
      [STAGE_RECORDING] = {N_("_Stop"), "destructive-action"},
      [STAGE_STOPPING] = {N_("_Force Stop"), "destructive-action"},
      [STAGE_ENDED] = {N_("_Back")},
  };
  GtkWidget *button = GTK_WIDGET(self->main_button);

  if (buttons[self->stage].style)
    gtk_widget_remove_css_class(button, buttons[self->stage].style);
  if (buttons[stage].style)
    gtk_widget_add_css_class(button, buttons[stage].style);
  gtk_button_set_label(self->main_button,
                       tl_record_is_sandboxed() ? _("C_opy Command") : _(buttons[stage].label));
  self->stage = stage;
  gtk_widget_set_visible(self->close_button, stage == STAGE_ASKING || stage == STAGE_ENDED);
  gtk_stack_set_visible_child_name(self->pages, stage == STAGE_ASKING ? "form" : "run");
  on_form_changed(self);
  if (stage != STAGE_ASKING)
    gtk_widget_grab_focus(button);
}

/* The run */

static gboolean
show_time(gpointer data)
{
  TlRecordDialog *self = data;
  int seconds = (int)((g_get_monotonic_time() - self->start) / G_USEC_PER_SEC);
  g_autofree char *time = g_strdup_printf("%d:%02d", seconds / 60, seconds % 60);

  gtk_label_set_text(self->heading, time);
  return G_SOURCE_CONTINUE;
}

static void
add_output(gpointer owner, const char *text)
{
  GtkTextView *view = TL_RECORD_DIALOG(owner)->output;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_insert(buffer, &end, text, -1);
  gtk_text_buffer_get_start_iter(buffer, &start);
  gtk_text_buffer_get_iter_at_offset(
      buffer, &end, MAX(gtk_text_buffer_get_char_count(buffer) - MAX_OUTPUT_LENGTH, 0));
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_view_scroll_mark_onscreen(view, gtk_text_buffer_get_mark(buffer, "end"));
}

static void
show_ending(TlRecordDialog *self, const char *heading, const char *detail)
{
  gtk_label_set_text(self->heading, heading);
  gtk_label_set_text(self->detail, detail);
  enter_stage(self, STAGE_ENDED);
}

static void
end_run(TlRecordDialog *self)
{
  g_clear_handle_id(&self->clock, g_source_remove);
  g_clear_pointer(&self->run, tl_record_run_free);
}

/* After a failure the dialog stays, since the output says why. */
static void
on_ended(gpointer owner, const char *path, int status)
{
  TlRecordDialog *self = owner;
  g_autofree char *failure = g_strdup_printf(_("The run ended with status %d."), status);

  end_run(self);
  if (!path) {
    show_ending(self, _("Cannot Record"), _("Nothing was recorded."));
    return;
  }
  tl_window_open_together(TL_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self))),
                          (const char *[]){path, NULL});
  if (status == 0 || self->stage == STAGE_STOPPING)
    gtk_window_close(GTK_WINDOW(self));
  else
    show_ending(self, _("Recorded"), failure);
}

static void
start_run(TlRecordDialog *self)
{
  static const TlRecordRunCallbacks callbacks = {add_output, on_ended};
  g_auto(TlRecordPlan) plan = {0};
  g_autoptr(GError) error = NULL;

  if (!tl_record_form_read(self->form, &plan))
    return;
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->output), "", 0);
  self->run = tl_record_run_start(&plan, &callbacks, self, &error);
  if (!self->run) {
    add_output(self, error->message);
    on_ended(self, NULL, EXIT_FAILURE);
    return;
  }

  g_autofree char *name = tl_line_of(plan.name);
  g_autofree char *detail = g_strdup_printf(_("Recording %s"), name);
  gtk_label_set_text(self->detail, detail);
  self->start = g_get_monotonic_time();
  self->clock = g_timeout_add(CLOCK_INTERVAL_MS, show_time, self);
  show_time(self);
  enter_stage(self, STAGE_RECORDING);
}

static void
stop_run(TlRecordDialog *self)
{
  tl_record_run_interrupt(self->run);
  gtk_label_set_text(self->detail, _("Waiting for the program to end"));
  enter_stage(self, STAGE_STOPPING);
}

static void
on_main_button_clicked(TlRecordDialog *self)
{
  if (tl_record_is_sandboxed())
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)),
                           gtk_label_get_text(self->host_command));
  else if (self->stage == STAGE_ASKING)
    start_run(self);
  else if (self->stage == STAGE_RECORDING)
    stop_run(self);
  else if (self->stage == STAGE_STOPPING)
    tl_record_run_kill(self->run);
  else
    enter_stage(self, STAGE_ASKING);
}

/* The dialog */

static gboolean
tl_record_dialog_close_request(GtkWindow *window)
{
  TlRecordDialog *self = TL_RECORD_DIALOG(window);

  if (self->run) {
    stop_run(self);
  } else {
    gtk_widget_hide(GTK_WIDGET(self));
    enter_stage(self, STAGE_ASKING);
  }
  return GDK_EVENT_STOP;
}

static void
tl_record_dialog_dispose(GObject *object)
{
  TlRecordDialog *self = TL_RECORD_DIALOG(object);

  end_run(self);
  if (self->form)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->form), self);
  G_OBJECT_CLASS(tl_record_dialog_parent_class)->dispose(object);
}

static void
tl_record_dialog_class_init(TlRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_record_dialog_dispose;
  GTK_WINDOW_CLASS(klass)->close_request = tl_record_dialog_close_request;
  g_type_ensure(TL_TYPE_RECORD_FORM);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/record.ui");
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, close_button);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, main_button);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, pages);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, sandbox_notice);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, host_command);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, form);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, heading);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, detail);
  gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, output);
  gtk_widget_class_bind_template_callback(widget_class, on_form_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_main_button_clicked);
}

static void
tl_record_dialog_init(TlRecordDialog *self)
{
  GtkTextIter end;

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_text_buffer_get_end_iter(gtk_text_view_get_buffer(self->output), &end);
  gtk_text_buffer_create_mark(gtk_text_view_get_buffer(self->output), "end", &end, FALSE);
  gtk_widget_set_visible(self->sandbox_notice, tl_record_is_sandboxed());
  enter_stage(self, STAGE_ASKING);
}

static void
present_dialog(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkWindow *dialog = g_object_get_data(window, DIALOG_KEY);

  if (!dialog) {
    dialog = g_object_new(TL_TYPE_RECORD_DIALOG, "transient-for", window, NULL);
    g_object_set_data(window, DIALOG_KEY, dialog);
  }
  gtk_window_present(dialog);
}

void
tl_add_record_action(TlWindow *window)
{
  static const GActionEntry action = {"record", present_dialog};

  g_action_map_add_action_entries(G_ACTION_MAP(window), &action, 1, window);
}
