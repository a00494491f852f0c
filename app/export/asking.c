#include "export/asking.h"

#include "choosing.h"
#include "controls.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

#define QUESTIONS_KEY "export-questions"
#define ANSWER_KEY "export-answer"

/* The dialog holds it, and the tab a copy while the file is chosen. */
typedef struct {
  const TlExportKind *kind;
  TlTab *tab;
  guint answers[TL_MAX_QUESTIONS];
  guint n_groups;
  /* Of the last group. */
  GtkListBox *list;
  GtkCheckButton *first_button;
} Questions;

static void
questions_free(gpointer data)
{
  Questions *questions = data;

  g_clear_weak_pointer(&questions->tab);
  g_free(questions);
}

/* The file */

static void
on_file_chosen(GtkWidget *tab, const char *const *paths)
{
  const Questions *questions = g_object_get_data(G_OBJECT(tab), QUESTIONS_KEY);

  if (tl_tab_get_view(TL_TAB(tab)))
    questions->kind->save(TL_TAB(tab), questions->answers, paths[0]);
}

/* The trace's own name without its endings, unless that gives the very same name. */
static char *
suggest_name(TlTab *tab, const char *ending)
{
  g_autofree char *own = g_filename_display_basename(tl_tab_get_paths(tab)[0]);
  int size = (int)strcspn(own, ".");

  if (size == 0 || g_str_equal(own, "-"))
    return g_strconcat("trace", ending, NULL);
  return g_strdup_printf("%.*s%s%s", size, own, g_str_equal(own + size, ending) ? "-export" : "",
                         ending);
}

static void
choose_file(AdwMessageDialog *dialog)
{
  Questions *questions = g_object_get_data(G_OBJECT(dialog), QUESTIONS_KEY);
  if (!questions->tab || !gtk_widget_get_root(GTK_WIDGET(questions->tab)))
    return;

  g_autofree char *name = suggest_name(questions->tab, questions->kind->ending(questions->answers));
  g_object_set_data_full(G_OBJECT(questions->tab), QUESTIONS_KEY,
                         g_memdup2(questions, sizeof *questions), g_free);
  tl_choose_files(GTK_WIDGET(questions->tab), adw_message_dialog_get_heading(dialog),
                  GTK_FILE_CHOOSER_ACTION_SAVE, name, on_file_chosen);
}

/* The choices */

GtkWindow *
tl_export_dialog_new(TlWindow *window, const char *heading, const TlExportKind *kind)
{
  AdwMessageDialog *dialog = tl_question_new(window, heading, NULL, "export", _("_Export…"));
  Questions *questions = g_new0(Questions, 1);

  questions->kind = kind;
  g_set_weak_pointer(&questions->tab, tl_window_get_tab(window));
  g_object_set_data_full(G_OBJECT(dialog), QUESTIONS_KEY, questions, questions_free);

  adw_message_dialog_set_extra_child(dialog, gtk_box_new(GTK_ORIENTATION_VERTICAL, 8));
  g_signal_connect(dialog, "response::export", G_CALLBACK(choose_file), NULL);
  return GTK_WINDOW(dialog);
}

void
tl_export_dialog_add_group(GtkWindow *dialog, const char *title)
{
  Questions *questions = g_object_get_data(G_OBJECT(dialog), QUESTIONS_KEY);
  GtkBox *box = GTK_BOX(adw_message_dialog_get_extra_child(ADW_MESSAGE_DIALOG(dialog)));

  g_return_if_fail(questions->n_groups < TL_MAX_QUESTIONS);
  questions->list = tl_boxed_list_new();
  questions->first_button = NULL;
  tl_set_accessible_name(questions->list, title);
  gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0F, "margin-top",
                                   questions->n_groups ? 8 : 0, "css-classes",
                                   (const char *[]){"heading", NULL}, NULL));
  gtk_box_append(box, GTK_WIDGET(questions->list));
  questions->n_groups++;
}

static void
on_toggled(GtkCheckButton *button, guint *answer)
{
  if (gtk_check_button_get_active(button))
    *answer = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), ANSWER_KEY));
}

GtkCheckButton *
tl_export_dialog_add_choice(GtkWindow *dialog, guint answer, const char *title, const char *detail)
{
  Questions *questions = g_object_get_data(G_OBJECT(dialog), QUESTIONS_KEY);
  GtkCheckButton *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "group",
                                        questions->first_button, NULL);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle",
                                   detail ? detail : "", "activatable-widget", button, NULL);

  g_object_set_data(G_OBJECT(button), ANSWER_KEY, GUINT_TO_POINTER(answer));
  g_signal_connect(button, "toggled", G_CALLBACK(on_toggled),
                   &questions->answers[questions->n_groups - 1]);
  adw_action_row_add_prefix(row, GTK_WIDGET(button));
  gtk_list_box_append(questions->list, GTK_WIDGET(row));
  if (!questions->first_button) {
    questions->first_button = button;
    gtk_check_button_set_active(button, TRUE);
  }
  return button;
}
