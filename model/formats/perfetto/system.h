/* What Perfetto reads from /proc, such as names and the use of memory. */
#pragma once

#include "formats/perfetto/importer.h"

void tl_pf_read_process_tree(TlPfImporter *importer, TlWire tree);
void tl_pf_read_process_stats(TlPfImporter *importer, TlWire stats);
void tl_pf_read_system_stats(TlPfImporter *importer, TlWire stats);
