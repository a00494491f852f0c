#include "stand-ins.h"

#include "choosing.h"
#include "record/run.h"

static struct {
  GtkWidget *owner;
  GtkFileChooserAction action;
  TlChosen chosen;
} question;

void note_question(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                   const char *name, TlChosen chosen) __asm__("__wrap_tl_choose_files");
TlRecordRun *refuse_recording(const TlRecordPlan *plan, const TlRecordRunCallbacks *callbacks,
                              gpointer owner, GError **error) __asm__("__wrap_tl_record_run_start");

void
note_question(GtkWidget *owner, const char *title, GtkFileChooserAction action, const char *name,
              TlChosen chosen)
{
  g_set_weak_pointer(&question.owner, owner);
  question.action = action;
  question.chosen = chosen;
}

TlRecordRun *
refuse_recording(const TlRecordPlan *plan, const TlRecordRunCallbacks *callbacks, gpointer owner,
                 GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "not in this test");
  return NULL;
}

bool
is_choosing(GtkFileChooserAction *action)
{
  *action = question.action;
  return question.owner != NULL;
}

void
answer_chooser(const char *path)
{
  GtkWidget *owner = question.owner;

  g_assert_nonnull(owner);
  g_clear_weak_pointer(&question.owner);
  if (path && gtk_widget_get_realized(owner))
    question.chosen(owner, (const char *[]){path, NULL});
}
