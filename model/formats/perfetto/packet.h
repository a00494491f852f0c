/* One TracePacket: its sequence, its time and its data. */
#pragma once

#include "formats/perfetto/importer.h"

/* The tag before each packet: field 1, with a length. */
#define TL_PF_PACKET_TAG 0x0a

void tl_pf_read_packet(TlPfImporter *importer, const guint8 *start, gsize size);

typedef enum {
  TL_PF_NOT_A_PACKET,
  /* It has only fields that could be anything's. */
  TL_PF_MAYBE_A_PACKET,
  TL_PF_A_PACKET,
} TlPfLikeness;

/* @is_cut says that the bytes are only the start of the packet. */
TlPfLikeness tl_pf_judge_packet(const guint8 *start, gsize size, bool is_cut);
