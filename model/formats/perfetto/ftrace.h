/* The kernel's events. Bundles are held by CPU, and transcribed on every core in batches. */
#pragma once

#include "formats/perfetto/importer.h"

TlPfFtrace *tl_pf_ftrace_new(TlBuilder *builder);
void tl_pf_ftrace_free(TlPfFtrace *ftrace);

void tl_pf_read_system_info(TlPfImporter *importer, TlWire info);
void tl_pf_read_kernel_symbols(TlPfImporter *importer, TlWire interned_data);
void tl_pf_read_ftrace_bundle(TlPfImporter *importer, TlWire bundle);
bool tl_pf_finish_ftrace(TlPfImporter *importer, GCancellable *cancellable, GError **error);
