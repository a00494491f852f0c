/* From paths to a finished trace. */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

typedef struct {
  /* A file, a folder or an archive, compressed or not; "-" is standard input. */
  const char *path;
  /* Added to its times. */
  gint64 shift;
  /* Optional. It is read in place of the path, which then only names it. */
  GInputStream *stream;
  /* The user chose the shift, even if that is 0, and so vouches for the clocks. */
  bool aligned;
} TlLoadInput;

typedef struct {
  /* The run of an Instruments bundle, or 0 for the last. */
  guint run;
  /* Optional. Called now and then, by one loading thread at a time, with a fraction that only
   * grows; it is negative while the size of the input is unknown. */
  void (*progress)(double fraction, gpointer data);
  gpointer progress_data;
  /* Whether to give each source its fingerprint. */
  bool fingerprints;
  /* Optional, and ends in NULL. These and the folders below them are searched for the binaries
   * that a trace names, by build id. */
  const char *const *symbol_folders;
} TlLoadOptions;

/* Loads the inputs onto one time axis. It blocks, and can run on any thread. An error's message
 * is one line that names the file, the cause and the place. @options can be NULL. */
TlTrace *tl_load(const TlLoadInput *inputs, gsize n_inputs, const TlLoadOptions *options,
                 GCancellable *cancellable, GError **error);
