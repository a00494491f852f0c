/* What the tests know of the sample library from running it, and not from its symbols. */
#pragma once

#include "symbols/binaries.h"
#include "symbols/sample-paths.h"

#define SAMPLE_ID "\x01\x23\x45\x67\x89\xab\xcd\xef"

/* The addresses are the linker's. */
typedef struct {
  guint64 outer;
  guint64 cpp;
  guint64 data;
  /* Where the probe returns to, and the frames there as "FUNCTION:LINE" with spaces between. */
  guint64 after_probe;
  char probe_frames[64];
} Sample;

const Sample *sample_get(void);

/* Runs objcopy from @input to a path under the test's folder, which it returns. */
const char *sample_copy(const char *input, const char *options, const char *relative_path);
/* Fails the test unless the command succeeds. */
void sample_run(const char *format, ...) G_GNUC_PRINTF(1, 2);
