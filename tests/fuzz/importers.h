/* Each makes a trace of the bytes if it can, and checks it. */
#pragma once

#include "targets.h"

/* These two call the target's importer directly, which spares the loader's buffers. */
void fuzz_import_stream(const FuzzTarget *target, const char *bytes, gsize size);
void fuzz_import_folder(const FuzzTarget *target, const char *bytes, gsize size);
/* Through compression, encodings and archives, to any importer. */
void fuzz_load(const FuzzTarget *target, const char *bytes, gsize size);
