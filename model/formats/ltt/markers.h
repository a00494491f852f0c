/* The event types of formats 2.x, from the metadata channel. */
#pragma once

#include "formats/ltt/schema.h"
#include "formats/ltt/streams.h"

bool tl_ltt_load_markers(TlLttSchema *schema, const TlLttFiles *files, GError **error);
