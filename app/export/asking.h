/* Asks what to export, and then to which file. */
#pragma once

#include "window.h"

#define TL_MAX_QUESTIONS 2

/* @answers has the index of the choice in each group. */
typedef struct {
  /* How the name of the file ends. */
  const char *(*ending)(const guint *answers);
  /* Called unless the user gives up. */
  void (*save)(TlTab *tab, const guint *answers, const char *path);
} TlExportKind;

/* A dialog about the window's selected tab. The caller adds its groups, and presents it. */
GtkWindow *tl_export_dialog_new(TlWindow *window, const char *heading, const TlExportKind *kind);
/* Starts a group of choices, of which the first is chosen. */
void tl_export_dialog_add_group(GtkWindow *dialog, const char *title);
/* Returns the choice's button. @detail can be NULL. */
GtkCheckButton *tl_export_dialog_add_choice(GtkWindow *dialog, guint answer, const char *title,
                                            const char *detail);
