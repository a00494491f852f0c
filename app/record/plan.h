/* What the user asked to record, and where the recording goes. */
#pragma once

#include "record/request.h"

typedef struct {
  /* NULL when attaching. */
  GStrv command;
  char *folder;
  int pid;
  /* The program's, for the name of the file. */
  char *name;
  bool python;
  bool jit;
  guint rate;
} TlRecordPlan;

void tl_record_plan_clear(TlRecordPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlRecordPlan, tl_record_plan_clear)

/* Reads @line as a terminal would. Returns false if it is empty or a quote is left open. */
bool tl_record_plan_set_command(TlRecordPlan *plan, const char *line);
TlRecordRequest tl_record_plan_to_request(const TlRecordPlan *plan, const char *output);
/* For a shell outside the Flatpak's sandbox. */
char *tl_record_plan_to_host_command(const TlRecordPlan *plan);

char *tl_recordings_folder(void);
/* Makes an empty file there under a name that no other has, and returns its path. */
char *tl_record_plan_reserve_output(const TlRecordPlan *plan, GError **error);
