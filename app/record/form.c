#include "record/form.h"

#include "choosing.h"
#include "job.h"
#include "places.h"
#include "record/native/sampler.h"
#include "record/proc.h"
#include "record/processes.h"
#include "record/python/sampler.h"

#include <glib/gi18n-lib.h>

enum {
  MODE_NATIVE,
  MODE_PYTHON,
  MODE_JIT,
};

struct _TlRecordForm {
  AdwBin parent_instance;

  GtkWidget *switcher;
  GtkStack *target;
  GtkEditable *command;
  GtkEditable *folder;
  GtkWidget *process_search;
  GtkStringList *processes;
  GtkSingleSelection *process_selection;
  AdwComboRow *mode;
  GtkAdjustment *rate;
  GtkLabel *destination;

  GCancellable *listing;
};

G_DEFINE_FINAL_TYPE(TlRecordForm, tl_record_form, ADW_TYPE_BIN)

static guint changed_signal;

static bool
is_attaching(TlRecordForm *self)
{
  return g_strcmp0(gtk_stack_get_visible_child_name(self->target), "process") == 0;
}

static char *
expand_home(const char *folder)
{
  if (folder[0] == '~' && (folder[1] == '\0' || folder[1] == '/'))
    return g_strconcat(g_get_home_dir(), folder + 1, NULL);
  return g_canonicalize_filename(folder, g_get_home_dir());
}

static char *
shorten_home(const char *path)
{
  g_autoptr(GFile) home = g_file_new_for_path(g_get_home_dir());
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autofree char *inside = g_file_get_relative_path(home, file);
  g_autofree char *shortened = inside ? g_strconcat("~/", inside, NULL) : g_strdup(path);

  return g_filename_display_name(g_file_equal(home, file) ? "~" : shortened);
}

bool
tl_record_form_read(TlRecordForm *self, TlRecordPlan *plan)
{
  guint mode = adw_combo_row_get_selected(self->mode);

  *plan = (TlRecordPlan){.python = mode == MODE_PYTHON,
                         .jit = mode == MODE_JIT,
                         .rate = (guint)gtk_adjustment_get_value(self->rate)};
  if (!is_attaching(self)) {
    plan->folder = expand_home(gtk_editable_get_text(self->folder));
    return tl_record_plan_set_command(plan, gtk_editable_get_text(self->command));
  }

  GtkStringObject *line = gtk_single_selection_get_selected_item(self->process_selection);
  if (!line)
    return false;
  plan->pid = (int)g_ascii_strtoll(gtk_string_object_get_string(line), NULL, 10);
  plan->name = tl_proc_read_name(plan->pid, plan->pid);
  plan->name = plan->name ? plan->name : g_strdup_printf("%d", plan->pid);
  return true;
}

static void
on_changed(TlRecordForm *self)
{
  g_signal_emit(self, changed_signal, 0);
}

static void
on_mode_changed(TlRecordForm *self)
{
  static const char *const descriptions[] = {
      [MODE_NATIVE] = N_("Compiled code, and when each thread ran"),
      [MODE_PYTHON] = N_("Python functions, and who holds the GIL"),
      [MODE_JIT] = N_("Native, with names for generated code"),
  };
  guint mode = adw_combo_row_get_selected(self->mode);

  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->mode), _(descriptions[mode]));
  gtk_adjustment_set_value(self->rate, mode == MODE_PYTHON ? tl_python_sampler.default_rate
                                                           : tl_native_sampler.default_rate);
  on_changed(self);
}

static void
show_processes(gpointer owner, gpointer result, const GError *error)
{
  TlRecordForm *self = owner;
  g_auto(GStrv) lines = result;

  gtk_string_list_splice(self->processes, 0,
                         g_list_model_get_n_items(G_LIST_MODEL(self->processes)),
                         (const char *const *)lines);
  on_changed(self);
}

static void
on_target_shown(TlRecordForm *self)
{
  static const TlJob job = {tl_list_processes, NULL, (GDestroyNotify)g_strfreev, show_processes};

  if (!gtk_widget_get_mapped(GTK_WIDGET(self->target)))
    return;
  if (is_attaching(self))
    tl_job_start(&self->listing, &job, NULL, self);
  gtk_widget_grab_focus(is_attaching(self) ? self->process_search : GTK_WIDGET(self->command));
  on_changed(self);
}

static void
on_folder_chosen(GtkWidget *owner, const char *const *paths)
{
  g_autofree char *shown = shorten_home(paths[0]);

  gtk_editable_set_text(TL_RECORD_FORM(owner)->folder, shown);
}

static void
choose_folder(TlRecordForm *self)
{
  tl_choose_files(GTK_WIDGET(self), _("Working Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                  NULL, on_folder_chosen);
}

static void
tl_record_form_dispose(GObject *object)
{
  TlRecordForm *self = TL_RECORD_FORM(object);

  tl_job_cancel(&self->listing);
  G_OBJECT_CLASS(tl_record_form_parent_class)->dispose(object);
}

static void
tl_record_form_class_init(TlRecordFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_record_form_dispose;
  changed_signal = g_signal_new("changed", TL_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/record-form.ui");
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, switcher);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, target);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, command);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, folder);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, process_search);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, processes);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, process_selection);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, mode);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, rate);
  gtk_widget_class_bind_template_child(widget_class, TlRecordForm, destination);
  gtk_widget_class_bind_template_callback(widget_class, on_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_mode_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_target_shown);
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
}

static void
tl_record_form_init(TlRecordForm *self)
{
  g_autofree char *here = g_get_current_dir();
  g_autofree char *shown_here = shorten_home(here);
  g_autofree char *recordings = tl_recordings_folder();
  g_autofree char *shown_recordings = shorten_home(recordings);
  g_autofree char *destination = g_strdup_printf(_("Recordings are kept in %s"), shown_recordings);

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_editable_set_text(self->folder, shown_here);
  gtk_label_set_text(self->destination, destination);
  gtk_adjustment_set_upper(self->rate, TL_MAX_RECORD_RATE);
  gtk_widget_set_visible(self->switcher, !tl_record_is_sandboxed());
  gtk_widget_set_visible(GTK_WIDGET(self->destination), !tl_record_is_sandboxed());
  on_mode_changed(self);
}
