/* Joins the files of each stream: split files, rotation chunks and snapshots. */
#pragma once

#include "build/builder.h"
#include "formats/ctf/packets.h"

/* Takes the packets of @files, which are scanned TlCtfFile, and reports the tracer's losses.
 * Returns a TlBuffer of TlCtfPacket for each stream, in order and with each packet once. */
GArray *tl_ctf_join_streams(GPtrArray *files, TlBuilder *builder);
