/* Track events that carry a phase of the JSON format. */
#pragma once

#include "formats/perfetto/importer.h"

/* Reads the legacy part of the current event, and returns whether that made the event's rows. */
bool tl_pf_read_legacy_event(TlPfImporter *importer);
