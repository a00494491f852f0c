#include "formats/perfetto/framing.h"

#include "base/error.h"
#include "base/parallel.h"
#include "formats/perfetto/decompress.h"
#include "formats/perfetto/packet.h"

#include <glib/gi18n-lib.h>

#define READ_SIZE ((gsize)64 * 1024)
#define MAX_HEADER_SIZE 11
/* Using the packets is more than half of the work, and one thread must do it. */
#define READING_THREADS 2
#define CACHE_LINE_SIZE 64

/* The tracing service ends a packet with these bytes now and then. */
static const guint8 sync_marker[] = {0x82, 0x47, 0x7a, 0x76, 0xb2, 0x8d, 0x42, 0xba,
                                     0x81, 0xdc, 0x33, 0x32, 0x6d, 0x57, 0xa0, 0x79};

typedef enum {
  FRAME_WHOLE,
  FRAME_CUT,
  FRAME_DAMAGED,
} Frame;

/* Leaves @bytes at the packet's body, if its header is whole. */
static inline Frame
read_header(TlWire *bytes, guint64 *size)
{
  bool may_be_cut = tl_wire_size(*bytes) < MAX_HEADER_SIZE;

  if (*bytes->at++ != TL_PF_PACKET_TAG)
    return FRAME_DAMAGED;
  if (!tl_wire_varint(bytes, size))
    return may_be_cut ? FRAME_CUT : FRAME_DAMAGED;
  if (*size > TL_PF_MAX_PACKET_SIZE)
    return FRAME_DAMAGED;
  return *size <= tl_wire_size(*bytes) ? FRAME_WHOLE : FRAME_CUT;
}

/* Text that starts with an empty line can read as a packet, but has no control characters. */
static bool
is_binary(const guint8 *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if (bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\r' && bytes[i] != '\t')
      return true;
  return false;
}

bool
tl_pf_recognise(const char *head, gsize head_size)
{
  TlWire rest = {(const guint8 *)head, (const guint8 *)head + head_size};
  TlPfLikeness likeness = TL_PF_MAYBE_A_PACKET;

  while (likeness == TL_PF_MAYBE_A_PACKET && rest.at < rest.end) {
    guint64 size = 0;
    Frame frame = read_header(&rest, &size);

    if (frame == FRAME_DAMAGED)
      return false;
    size = MIN(size, tl_wire_size(rest));
    likeness = tl_pf_judge_packet(rest.at, size, frame == FRAME_CUT);
    rest.at += size;
  }
  return likeness == TL_PF_A_PACKET && (rest.at == rest.end || *rest.at == TL_PF_PACKET_TAG) &&
         is_binary((const guint8 *)head, head_size);
}

typedef struct {
  TlPfImporter *importer;
  /* The rest is the taking stage's, which runs beside the importer's. */
  _Alignas(CACHE_LINE_SIZE) GInputStream *stream;
  GCancellable *cancellable;
  GError *error;
  bool ended;
  /* The bytes that are not used yet, and where they start in the file. */
  TlBuffer window;
  guint64 offset;
  guint64 n_packets;
  /* The framing was lost, and a marker is being looked for. */
  bool searching;
  bool follows_gap;
  guint64 n_gaps;
  guint64 first_gap;
} Reader;

/* Whole packets, and where their bytes start in the file. */
typedef struct {
  TlBuffer bytes;
  guint64 offset;
  TlBuffer packets;
} Piece;

/* Returns where to go on from. */
static const guint8 *
search_marker(Reader *reader, TlWire rest)
{
  const guint8 *marker = memmem(rest.at, tl_wire_size(rest), sync_marker, sizeof sync_marker);

  reader->searching = !marker;
  return marker ? marker + sizeof sync_marker
                : rest.end - MIN(tl_wire_size(rest), sizeof sync_marker - 1);
}

/* Lists the piece's whole packets, and returns how many bytes are done with. */
static gsize
frame_packets(Reader *reader, Piece *piece)
{
  const guint8 *start = piece->bytes.data;
  TlWire rest = tl_wire_of_buffer(&piece->bytes, NULL);

  if (reader->searching)
    rest.at = search_marker(reader, rest);
  while (!reader->searching && rest.at < rest.end) {
    TlWire body = rest;
    guint64 size = 0;
    Frame frame = read_header(&body, &size);

    if (frame == FRAME_CUT)
      break;
    if (G_LIKELY(frame == FRAME_WHOLE)) {
      *tl_buffer_push(&piece->packets, TlPfPacket) =
          (TlPfPacket){body.at, size, body.at - rest.at, reader->follows_gap};
      rest.at = body.at + size;
    } else {
      reader->first_gap = reader->n_gaps++ ? reader->first_gap : piece->offset + (rest.at - start);
      rest.at = search_marker(reader, rest);
    }
    reader->follows_gap = frame != FRAME_WHOLE;
  }
  return rest.at - start;
}

static gpointer
new_piece(gpointer data)
{
  return g_new0(Piece, 1);
}

static void
free_piece(gpointer worker)
{
  Piece *piece = worker;

  tl_buffer_clear(&piece->bytes);
  tl_buffer_clear(&piece->packets);
  g_free(piece);
}

static bool
take_piece(gpointer worker, gpointer data)
{
  Piece *piece = worker;
  Reader *reader = data;
  TlBuffer spent = piece->bytes;
  gsize used = 0;

  if (reader->ended)
    return false;
  piece->bytes = reader->window;
  piece->offset = reader->offset;
  piece->packets.size = 0;
  while (used == 0 && !reader->ended) {
    gsize n_read = 0;

    g_input_stream_read_all(reader->stream, tl_buffer_reserve(&piece->bytes, READ_SIZE), READ_SIZE,
                            &n_read, reader->cancellable, &reader->error);
    reader->ended = n_read < READ_SIZE;
    piece->bytes.size += n_read;
    used = frame_packets(reader, piece);
  }

  reader->window = (TlBuffer){spent.data, 0, spent.capacity};
  tl_buffer_append(&reader->window, piece->bytes.data + used, piece->bytes.size - used);
  reader->offset += used;
  reader->n_packets += tl_buffer_count(&piece->packets, TlPfPacket);
  return !reader->error;
}

static void
decode_piece(gpointer worker)
{
  Piece *piece = worker;

  tl_pf_decode_packets(tl_buffer_items(&piece->packets, TlPfPacket),
                       tl_buffer_count(&piece->packets, TlPfPacket));
}

static bool
read_piece(gpointer worker, gpointer data)
{
  const Piece *piece = worker;
  TlPfImporter *importer = ((Reader *)data)->importer;

  for (gsize i = 0; i < tl_buffer_count(&piece->packets, TlPfPacket); i++) {
    const TlPfPacket *packet = &tl_buffer_items(&piece->packets, TlPfPacket)[i];

    importer->offset = piece->offset + (packet->start - piece->bytes.data) - packet->header_size;
    tl_pf_read_packet(importer, packet);
    if (importer->expands_too_far)
      return false;
  }
  return true;
}

static void
report_framing(const Reader *reader)
{
  TlBuilder *builder = reader->importer->builder;
  unsigned long long gap = reader->first_gap;

  if (reader->searching && reader->n_gaps == 1)
    tl_builder_problem(builder, "damaged", 1,
                       _("There is no packet at byte %llu; nothing after it was read."), gap);
  else
    tl_builder_problem(builder, "damaged", reader->n_gaps,
                       _("Bytes that are not packets were skipped up to the next "
                         "synchronisation marker, first at byte %llu."),
                       gap);
  if (!reader->searching && reader->window.size)
    tl_builder_problem(builder, "truncated", 1,
                       _("The trace is cut short in the packet at byte %llu; all before it is "
                         "shown."),
                       (unsigned long long)reader->offset);
}

static bool
check_outcome(Reader *reader, GError **error)
{
  if (reader->error)
    g_propagate_error(error, g_steal_pointer(&reader->error));
  else if (reader->importer->expands_too_far)
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT,
                _("by byte %llu, the trace expands to more than %d times its size, which is the "
                  "limit"),
                (unsigned long long)reader->importer->offset, TL_EXPANSION_RATIO);
  else if (reader->n_packets == 0)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the Perfetto trace is cut short in its first packet, at byte %zu"),
                reader->window.size);
  else
    return true;
  return false;
}

bool
tl_pf_read_packets(TlPfImporter *importer, GInputStream *stream, GCancellable *cancellable,
                   GError **error)
{
  static const TlPipeline pipeline = {new_piece,    free_piece, take_piece,
                                      decode_piece, read_piece, READING_THREADS};
  Reader reader = {importer, stream, cancellable};

  tl_pipeline_run(&pipeline, &reader);

  bool is_usable = check_outcome(&reader, error);
  if (is_usable)
    report_framing(&reader);
  tl_buffer_clear(&reader.window);
  return is_usable;
}
