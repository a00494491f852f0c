#pragma once

#include "symbols/binary.h"
#include "symbols/debug-files.h"

/* Takes @file. @debug_files must outlive the binary. */
TlBinary *tl_binary_new(TlElfFile *file, TlDebugFiles *debug_files);
void tl_binary_free(TlBinary *binary);
