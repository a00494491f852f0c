/* The process that is recorded: the recorder's child, or one that was running already. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The codes are the exit statuses that a shell would give. */
#define TL_LAUNCH_ERROR (tl_launch_error_quark())

typedef enum {
  TL_LAUNCH_ERROR_NOT_EXECUTABLE = 126,
  TL_LAUNCH_ERROR_NOT_FOUND = 127,
} TlLaunchError;

GQuark tl_launch_error_quark(void);

typedef struct {
  int pid;
  /* Readable once the process has ended. */
  int descriptor;
  /* The rest is only for a child. */
  const char *name;
  int gate;
} TlProgram;

/* Makes a child that waits to be released. It has the descriptors, signal dispositions and limits
 * of this moment, so call this before changing any, and before starting a thread. */
TlProgram *tl_program_fork(const char *const *command, GError **error);
TlProgram *tl_program_attach(int pid, GError **error);
/* A child that was never released ends without having run. */
void tl_program_free(TlProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlProgram, tl_program_free)

static inline bool
tl_program_is_child(const TlProgram *program)
{
  return program->name != NULL;
}

/* Returns once the child has executed its command. */
bool tl_program_release(TlProgram *program, const char *const *environment, GError **error);
/* Waits for the child, and returns its status as a shell would. */
int tl_program_reap(TlProgram *program);

/* The exit status, or 128 plus the signal that ended the process. */
int tl_shell_status(int wait_status);
