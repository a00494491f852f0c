/* Writes a small bundle. Each run has three samples, at 100 times its number and just after, and
 * in the recent layout one signpost. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define BUNDLE "wrapper/demo.trace/"
#define PROFILE_STORE "corespace/run1/core/stores/indexed-store-0/"

typedef struct {
  /* The layout of Instruments 26, and not of 8. */
  bool recent;
  bool compressed;
  guint n_runs;
  /* These go past a limit. */
  bool long_texts;
  bool deep_backtrace;
} BundleOptions;

/* Returns the bundle's files: GBytes by their paths in it. */
GHashTable *write_bundle(BundleOptions options);
/* Replaces one file. */
void write_bundle_file(const char *path, const void *bytes, gsize size);

GBytes *compress_bytes(const void *bytes, gsize size);
