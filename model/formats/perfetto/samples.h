/* The samples of perf and of other profilers. */
#pragma once

#include "formats/perfetto/importer.h"

void tl_pf_read_perf_sample(TlPfImporter *importer, TlWire message);
void tl_pf_read_stack_sample(TlPfImporter *importer, TlWire message);
