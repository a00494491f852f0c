/* The event types of formats 0.x, from the loads of facilities and the files in eventdefs/. */
#pragma once

#include "formats/ltt/schema.h"
#include "formats/ltt/streams.h"

bool tl_ltt_load_facilities(TlLttSchema *schema, const TlLttFiles *files, const TlFolder *folder,
                            TlBuilder *builder, GError **error);
