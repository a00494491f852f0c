/* One TracePacket: its sequence, its time and its data. */
#pragma once

#include "formats/perfetto/importer.h"

/* What a packet's own fields say. Places in it count from @start. */
typedef struct {
  const guint8 *start;
  guint32 size;
  /* The bytes of its tag and length, which come before @start. */
  guint8 header_size;
  /* Bytes before it were skipped, which may have held packets of any sequence. */
  bool follows_gap : 1;

  bool damaged : 1;
  bool has_timestamp : 1;
  bool previous_dropped : 1;
  bool has_rare_fields : 1;
  bool is_of_other_machine : 1;
  guint8 flags;
  guint32 sequence;
  guint32 clock;
  guint64 timestamp;
  guint32 data_number;
  guint32 data_place;
  guint32 data_size;
} TlPfPacket;

/* Completes packets that have only the members up to @follows_gap. Any thread can do it. */
void tl_pf_decode_packets(TlPfPacket *packets, gsize count);
void tl_pf_read_packet(TlPfImporter *importer, const TlPfPacket *packet);

typedef enum {
  TL_PF_NOT_A_PACKET,
  /* It has only fields that could be anything's. */
  TL_PF_MAYBE_A_PACKET,
  TL_PF_A_PACKET,
} TlPfLikeness;

/* @is_cut says that the bytes are only the start of the packet. */
TlPfLikeness tl_pf_judge_packet(const guint8 *start, gsize size, bool is_cut);
