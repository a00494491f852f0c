/* A sampler watches a program and reports into a recording. The recorder calls it on one thread. */
#pragma once

#include "record/recording.h"

typedef struct {
  int pid;
  /* The process is the recorder's child, and executes its program only once start() has returned.
   * Until then it is a copy of the recorder. */
  bool launched;
  /* Samples a second. */
  guint rate;
  /* Whether to name generated code. */
  bool jit;
  /* Another sampler watches the same threads, so weigh the samples in time to keep them apart. */
  bool shared;
  /* More folders of binaries, ending in NULL. Can be NULL. */
  const char *const *symbol_folders;
} TlSamplerTarget;

/* A sampler follows the target's threads and descendants by itself, and never stops any of them.
 * The recorder notices that the target has ended; until then, a process that is gone is no error.
 */
typedef struct {
  guint default_rate;
  /* Returns the sampler's state. */
  gpointer (*start)(TlRecording *recording, const TlSamplerTarget *target, GError **error);
  /* Optional. Adds to a launched program's variables, and takes the list. */
  char **(*extend_environment)(gpointer state, char **environment);
  /* Optional. With it, tick() is called when this descriptor is readable and ten times a second.
   * Without it, tick() is called at the target's rate, and ticks that are missed are counted. */
  int (*get_descriptor)(gpointer state);
  /* An error ends the recording. */
  gboolean (*tick)(gpointer state, gint64 now, GError **error);
  /* Reports what is still open and frees the state, also after an error. It fails if the target
   * never was something that this sampler can read; @error can be NULL. */
  gboolean (*stop)(gpointer state, gint64 now, GError **error);
} TlSampler;
