/* Backtraces, and the samples that have them. */
#pragma once

#include "formats/perfetto/importer.h"

TlStackId tl_pf_interned_callstack(TlPfImporter *importer, guint64 iid);
TlStackId tl_pf_inline_callstack(TlPfImporter *importer, TlWire callstack);

void tl_pf_read_perf_sample(TlPfImporter *importer, TlWire message);
void tl_pf_read_stack_sample(TlPfImporter *importer, TlWire message);
