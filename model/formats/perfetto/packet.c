#include "formats/perfetto/packet.h"

#include "formats/perfetto/attributes.h"
#include "formats/perfetto/decompress.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/ftrace.h"
#include "formats/perfetto/samples.h"
#include "formats/perfetto/schema.h"
#include "formats/perfetto/system.h"
#include "formats/perfetto/track-event.h"

enum {
  CHROME_TRACE_EVENTS = 1,
  CHROME_FTRACE_TEXT = 4,
  CHROME_JSON_TEXT = 5,
};

/* Configuration, statistics, triggers, markers and descriptions of the machine or the recording. */
static const guint8 bookkeeping[] = {33, 34, 35, 36, 46,  47,  48,  51,  67,  69,  70,  72,  78,
                                     83, 86, 89, 90, 107, 109, 113, 123, 124, 127, 128, 130, 134};

G_ALWAYS_INLINE static inline void
decode(TlPfPacket *packet)
{
  bool damaged = false;
  TlWire message = {packet->start, packet->start + packet->size, &damaged};

  for (TlField field; tl_wire_next(&message, &field);) {
    switch (field.number) {
    case PACKET_TIMESTAMP:
      packet->has_timestamp = true;
      packet->timestamp = field.integer;
      break;
    case PACKET_SEQUENCE:
      packet->sequence = field.integer;
      break;
    case PACKET_FLAGS:
      packet->flags |= field.integer;
      break;
    case PACKET_STATE_CLEARED:
      packet->flags |= field.integer ? FLAG_STATE_CLEARED : 0;
      break;
    case PACKET_PREVIOUS_DROPPED:
      packet->previous_dropped = field.integer;
      break;
    case PACKET_CLOCK:
      packet->clock = field.integer;
      break;
    case PACKET_MACHINE:
      packet->is_of_other_machine = field.integer;
      break;
    case PACKET_INTERNED_DATA:
    case PACKET_DEFAULTS:
      packet->has_rare_fields = true;
      break;
    default:
      if (field.type != TL_WIRE_BYTES)
        break;
      packet->has_rare_fields |= packet->data_number != 0;
      packet->data_number = MIN(field.number, G_MAXUINT32);
      packet->data_place = field.bytes.at - packet->start;
      packet->data_size = tl_wire_size(field.bytes);
    }
  }
  packet->damaged = damaged;
}

void
tl_pf_decode_packets(TlPfPacket *packets, gsize count)
{
  for (gsize i = 0; i < count; i++)
    decode(&packets[i]);
}

/* Sequences and time */

static inline void
enter_sequence(TlPfImporter *importer, const TlPfPacket *packet)
{
  guint32 number = tl_map_get(&importer->sequence_numbers, packet->sequence);

  if (G_UNLIKELY(!number)) {
    TlPfSequence *added = g_new0(TlPfSequence, 1);

    added->id = packet->sequence;
    g_ptr_array_add(importer->sequences, added);
    number = *tl_map_slot(&importer->sequence_numbers, added->id) = importer->sequences->len;
  }

  TlPfSequence *sequence = importer->sequence = importer->sequences->pdata[number - 1];
  if (G_UNLIKELY(packet->previous_dropped)) {
    /* Nearly every sequence starts with this flag. */
    importer->tally.faults[TL_PF_LOST_PACKETS] += sequence->has_packets;
    sequence->era = 0;
  }
  if (G_UNLIKELY(packet->flags & FLAG_STATE_CLEARED)) {
    tl_pf_sequence_reset(sequence);
    sequence->era = importer->era;
  }
  sequence->has_packets = true;
}

static void
update_state(TlPfImporter *importer, TlWire message)
{
  for (TlField field; tl_wire_next(&message, &field);) {
    if (field.number == PACKET_DEFAULTS) {
      tl_pf_sequence_set_defaults(importer->sequence, &importer->clocks, field.bytes);
    } else if (field.number == PACKET_INTERNED_DATA) {
      tl_pf_sequence_intern(importer->sequence, field.bytes);
      tl_pf_read_kernel_symbols(importer, field.bytes);
    }
  }
}

static inline void
read_time(TlPfImporter *importer, const TlPfPacket *packet)
{
  TlPfClock *clock = importer->sequence->state.clock;
  guint64 ticks = packet->timestamp;

  if (packet->clock)
    clock = tl_pf_clocks_get(&importer->clocks, packet->sequence, packet->clock);
  else if (!clock)
    clock = importer->boot_clock;
  if (clock->incremental)
    ticks = clock->last += ticks;

  importer->clock = packet->has_timestamp ? clock : NULL;
  importer->ticks = (gint64)MIN(ticks, G_MAXINT64);
}

/* Data */

static void read_inner_packet(TlPfImporter *importer, TlWire message);

static void
read_compressed(TlPfImporter *importer, guint64 number, TlWire compressed)
{
  g_auto(TlBuffer) bytes = {0};
  bool damaged = number == PACKET_ZSTD ? !tl_pf_decompress_zstd(compressed, &bytes)
                                       : !tl_pf_inflate(compressed, &bytes);
  TlWire packets = tl_wire_of_buffer(&bytes, &damaged);

  if (!tl_pf_expand(importer, bytes.size))
    return;
  for (TlField field; tl_wire_next(&packets, &field);)
    if (field.number == TL_PF_PACKET_TAG >> 3)
      read_inner_packet(importer, field.bytes);
  importer->damaged = damaged;
  importer->era += damaged;
}

static bool
is_bookkeeping(guint64 number, TlWire data)
{
  if (number == PACKET_CHROME_EVENTS)
    return !tl_wire_find(data, CHROME_TRACE_EVENTS).number &&
           !tl_wire_find(data, CHROME_FTRACE_TEXT).number &&
           !tl_wire_find(data, CHROME_JSON_TEXT).number;
  return number <= G_MAXUINT8 && memchr(bookkeeping, (int)number, sizeof bookkeeping);
}

static void
read_snapshot(TlPfImporter *importer, TlWire snapshot)
{
  tl_pf_clocks_read_snapshot(&importer->clocks, importer->sequence->id, snapshot);
}

static void (*const readers[])(TlPfImporter *importer, TlWire data) = {
    [PACKET_FTRACE] = tl_pf_read_ftrace_bundle,
    [PACKET_PROCESS_TREE] = tl_pf_read_process_tree,
    [PACKET_CLOCK_SNAPSHOT] = read_snapshot,
    [PACKET_SYSTEM_STATS] = tl_pf_read_system_stats,
    [PACKET_PROCESS_STATS] = tl_pf_read_process_stats,
    [PACKET_TRACK_EVENT] = tl_pf_read_track_event,
    [PACKET_PROCESS_DESCRIPTOR] = tl_pf_read_process_descriptor,
    [PACKET_THREAD_DESCRIPTOR] = tl_pf_read_thread_descriptor,
    [PACKET_SYSTEM_INFO] = tl_pf_read_system_info,
    [PACKET_TRACK_DESCRIPTOR] = tl_pf_read_track_descriptor,
    [PACKET_PERF_SAMPLE] = tl_pf_read_perf_sample,
    [PACKET_ATTRIBUTES] = tl_pf_read_attributes,
    [PACKET_STACK_SAMPLE] = tl_pf_read_stack_sample,
};

static inline bool
has_reader(guint64 number)
{
  return number < G_N_ELEMENTS(readers) && readers[number];
}

static inline void
read_data(TlPfImporter *importer, guint64 number, TlWire data, bool is_inner)
{
  bool is_compressed = number == PACKET_DEFLATED || number == PACKET_ZSTD;

  if (G_LIKELY(has_reader(number)))
    readers[number](importer, data);
  else if (is_compressed && is_inner)
    importer->damaged = true;
  else if (is_compressed)
    read_compressed(importer, number, data);
  else if (number && !is_bookkeeping(number, data))
    importer->tally.payloads[number < TL_PF_PAYLOAD_LIMIT ? number : 0]++;
}

/* The schema allows one kind of data in a packet, but some writers put several. */
static void
read_all_data(TlPfImporter *importer, TlWire message, bool is_inner)
{
  for (TlField field; tl_wire_next(&message, &field);)
    if (field.type == TL_WIRE_BYTES && field.number != PACKET_DEFAULTS &&
        field.number != PACKET_INTERNED_DATA)
      read_data(importer, field.number, field.bytes, is_inner);
}

G_ALWAYS_INLINE static inline void
use_packet(TlPfImporter *importer, const TlPfPacket *packet, bool is_inner)
{
  TlWire message = {packet->start, packet->start + packet->size, &importer->damaged};
  const guint8 *data = packet->start + packet->data_place;

  enter_sequence(importer, packet);
  if (G_UNLIKELY(packet->has_rare_fields))
    update_state(importer, message);
  read_time(importer, packet);

  if (G_UNLIKELY(packet->flags & FLAG_NEEDS_STATE && !tl_pf_has_state(importer)))
    tl_pf_count(importer, TL_PF_NO_STATE);
  else if (G_UNLIKELY(packet->has_rare_fields))
    read_all_data(importer, message, is_inner);
  else
    read_data(importer, packet->data_number,
              (TlWire){data, data + packet->data_size, &importer->damaged}, is_inner);
}

G_ALWAYS_INLINE static inline void
read_packet(TlPfImporter *importer, const TlPfPacket *packet, bool is_inner)
{
  importer->era += packet->follows_gap;
  importer->damaged = packet->damaged;
  if (G_UNLIKELY(packet->is_of_other_machine))
    tl_pf_count(importer, TL_PF_OTHER_MACHINE);
  else if (G_LIKELY(!importer->damaged))
    use_packet(importer, packet, is_inner);

  if (G_UNLIKELY(importer->damaged))
    tl_pf_tally_damage(&importer->tally, importer->offset);
}

static void
read_inner_packet(TlPfImporter *importer, TlWire message)
{
  TlPfPacket packet = {tl_wire_size(message) ? message.at : (const guint8 *)"",
                       tl_wire_size(message)};

  tl_pf_decode_packets(&packet, 1);
  read_packet(importer, &packet, true);
}

void
tl_pf_read_packet(TlPfImporter *importer, const TlPfPacket *packet)
{
  read_packet(importer, packet, false);
}

/* Recognising */

static TlPfLikeness
judge_field(guint64 number, TlWireType type)
{
  static const guint8 numbers[] = {
      PACKET_UID,           PACKET_TIMESTAMP,        PACKET_SEQUENCE, PACKET_FLAGS,
      PACKET_STATE_CLEARED, PACKET_PREVIOUS_DROPPED, PACKET_CLOCK,    PACKET_PID,
      PACKET_MACHINE,       PACKET_FIRST_OF_SEQUENCE};
  static const guint8 messages[] = {PACKET_CHROME_EVENTS, PACKET_INTERNED_DATA, PACKET_DEFAULTS,
                                    PACKET_DEFLATED, PACKET_ZSTD};

  if (number > G_MAXUINT8)
    return TL_PF_MAYBE_A_PACKET;
  if (memchr(numbers, (int)number, sizeof numbers))
    return type == TL_WIRE_VARINT ? TL_PF_A_PACKET : TL_PF_NOT_A_PACKET;
  if (has_reader(number) || memchr(messages, (int)number, sizeof messages) ||
      memchr(bookkeeping, (int)number, sizeof bookkeeping))
    return type == TL_WIRE_BYTES ? TL_PF_A_PACKET : TL_PF_NOT_A_PACKET;
  return TL_PF_MAYBE_A_PACKET;
}

TlPfLikeness
tl_pf_judge_packet(const guint8 *start, gsize size, bool is_cut)
{
  TlPfLikeness best = TL_PF_MAYBE_A_PACKET;
  bool damaged = false;
  TlWire message = {start, start + size, &damaged};

  /* A field that is cut still has its number and type. */
  for (TlField field; !damaged && (tl_wire_next(&message, &field) || damaged);) {
    TlPfLikeness likeness = judge_field(field.number, field.type);

    if (likeness == TL_PF_NOT_A_PACKET || (damaged && !is_cut))
      return TL_PF_NOT_A_PACKET;
    best = MAX(best, likeness);
  }
  return best;
}
