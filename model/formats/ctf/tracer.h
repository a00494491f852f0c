/* Which tracer wrote a trace, and on what system, by the metadata's environment. */
#pragma once

#include "build/records.h"
#include "formats/ctf/metadata.h"

/* For a stream on @clock. The texts are the metadata's. */
TlTracer tl_ctf_describe_tracer(const TlCtfMetadata *metadata, const TlCtfClock *clock);
