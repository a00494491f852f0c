/* Backtraces, with the names of their frames. */
#pragma once

#include "formats/perfetto/importer.h"

TlStackId tl_pf_interned_callstack(TlPfImporter *importer, guint64 iid);
TlStackId tl_pf_inline_callstack(TlPfImporter *importer, TlWire callstack);
