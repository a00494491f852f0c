/* One run of tracelane-cli record. It gets a terminal of its own, so that the program writes its
 * output line by line, and all of its processes can be interrupted together. */
#pragma once

#include "record/plan.h"

typedef struct TlRecordRun TlRecordRun;

typedef struct {
  /* Printable UTF-8. */
  void (*output)(gpointer owner, const char *text);
  /* @path is NULL if nothing was recorded. It may free the run. */
  void (*ended)(gpointer owner, const char *path, int status);
} TlRecordRunCallbacks;

TlRecordRun *tl_record_run_start(const TlRecordPlan *plan, const TlRecordRunCallbacks *callbacks,
                                 gpointer owner, GError **error);
/* A run that is under way is hung up on, and its file is kept. */
void tl_record_run_free(TlRecordRun *self);

/* As Ctrl+C does. */
void tl_record_run_interrupt(TlRecordRun *self);
/* Kills a launched program. */
void tl_record_run_kill(TlRecordRun *self);
