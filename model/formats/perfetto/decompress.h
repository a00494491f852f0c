/* The packets that one compressed packet holds. */
#pragma once

#include "formats/perfetto/wire.h"

/* The most bytes of one packet, and of the packets in a compressed one. */
#define TL_PF_MAX_PACKET_SIZE ((gsize)256 * 1024 * 1024)

/* Each appends all that it can to @out, and returns whether that is the whole. */
bool tl_pf_inflate(TlWire compressed, TlBuffer *out);
bool tl_pf_decompress_zstd(TlWire compressed, TlBuffer *out);
