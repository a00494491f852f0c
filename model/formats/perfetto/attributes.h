/* What Tracelane's own traces say about themselves: their span and their problems. */
#pragma once

#include "formats/perfetto/importer.h"

void tl_pf_read_attributes(TlPfImporter *importer, TlWire attributes);
