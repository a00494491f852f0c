#include "formats/ctf/reader.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

#define STREAM_MAGIC 0xC1FC1FC1
#define MAX_EVENT_SIZE ((gsize)64 << 20)

void
tl_ctf_reader_init(TlCtfReader *reader, const TlCtfProgram *program, gsize piece_size)
{
  *reader = (TlCtfReader){.piece_size = piece_size};
  tl_ctf_decoder_init(&reader->decoder, program);
}

void
tl_ctf_reader_clear(TlCtfReader *reader)
{
  tl_ctf_decoder_clear(&reader->decoder);
  tl_buffer_clear(&reader->window);
}

static bool
fail(const TlCtfReader *reader, guint64 position, const char *cause, GError **error)
{
  g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("at byte %llu, %s"),
              (unsigned long long)reader->packet_offset + position / 8, cause);
  return false;
}

/* The window */

static guint64
bits_left_in_file(const TlCtfReader *reader)
{
  return (reader->file->size - reader->packet_offset) * 8;
}

static void
show_window(TlCtfReader *reader)
{
  TlCtfDecoder *decoder = &reader->decoder;

  decoder->bytes = reader->window.data;
  decoder->origin = reader->packet_offset - reader->window_offset;
  decoder->limit = MIN((reader->window.size - decoder->origin) * 8, reader->content_size);
}

static bool
move_window(TlCtfReader *reader, guint64 offset, gsize size, GError **error)
{
  size = MIN(size, reader->file->size - offset);
  reader->window.size = 0;
  reader->window_offset = offset;

  guint8 *bytes = tl_buffer_reserve(&reader->window, size + TL_CTF_SLACK);
  if (tl_file_read(reader->file, offset, bytes, size, error) < 0)
    return false;
  reader->window.size = size;
  show_window(reader);
  return true;
}

static const char *
describe(TlCtfStatus status)
{
  switch (status) {
  case TL_CTF_NO_OPTION:
    return _("a variant has no option for its selector");
  case TL_CTF_TOO_MANY_ELEMENTS:
    return _("arrays have more than a million elements");
  case TL_CTF_TOO_MANY_STEPS:
    return _("more than a thousand fields take no room");
  case TL_CTF_WIDE_VARINT:
    return _("an integer is wider than 64 bits");
  default:
    return _("the data ends inside a field");
  }
}

/* For when decoding from @position failed. Returns true if it is worth another try. */
static bool
read_further(TlCtfReader *reader, TlCtfStatus status, guint64 position, GError **error)
{
  if (status != TL_CTF_SHORT || reader->decoder.limit == reader->content_size)
    return fail(reader, position, describe(status), error);

  guint64 offset = reader->packet_offset + position / 8;
  gsize tried = reader->window_offset + reader->window.size - offset;
  if (tried >= MAX_EVENT_SIZE)
    return fail(reader, position, _("an event is larger than 64 MiB"), error);
  return move_window(reader, offset, MAX(reader->piece_size, MIN(2 * tried, MAX_EVENT_SIZE)),
                     error);
}

/* Packets */

static guint64
get_role(const TlCtfReader *reader, TlCtfRole role, guint64 fallback)
{
  return reader->decoder.role_bits[role] ? reader->decoder.roles[role] : fallback;
}

static bool
decode_packet_part(TlCtfReader *reader, guint32 start, GError **error)
{
  TlCtfDecoder *decoder = &reader->decoder;
  guint64 position = decoder->position;
  guint64 cycles = decoder->cycles;
  TlCtfStatus status;

  while ((status = tl_ctf_decoder_run(decoder, start)) != TL_CTF_DECODED) {
    if (!read_further(reader, status, position, error))
      return false;
    decoder->position = position;
    decoder->cycles = cycles;
  }
  return true;
}

static bool
identify_packet(TlCtfReader *reader, GError **error)
{
  const TlCtfProgram *program = reader->decoder.program;
  const TlCtfStreamProgram *streams = &g_array_index(program->streams, TlCtfStreamProgram, 0);

  if ((guint32)get_role(reader, TL_CTF_ROLE_MAGIC, STREAM_MAGIC) != STREAM_MAGIC)
    return fail(reader, 0, _("no packet starts where one should"), error);

  guint64 id = get_role(reader, TL_CTF_ROLE_STREAM_CLASS, streams[0].id);
  guint32 number = tl_map_get(&program->stream_ids, id);
  if (!number)
    return fail(reader, 0, _("a packet is of a stream that the metadata does not declare"), error);
  reader->stream = &streams[number - 1];
  return true;
}

static bool
measure_packet(TlCtfReader *reader, GError **error)
{
  guint64 in_file = bits_left_in_file(reader);
  guint64 content = get_role(reader, TL_CTF_ROLE_CONTENT_SIZE,
                             get_role(reader, TL_CTF_ROLE_PACKET_SIZE, in_file));
  guint64 total = get_role(reader, TL_CTF_ROLE_PACKET_SIZE, (content + 7) / 8 * 8);

  if (total % 8 || content > total || content < reader->decoder.position)
    return fail(reader, 0, _("a packet's sizes are impossible"), error);
  reader->packet_size = total / 8;
  reader->content_size = MIN(content, in_file);
  reader->content_is_cut = content > in_file;
  reader->packet_cpu = get_role(reader, TL_CTF_ROLE_CPU, G_MAXUINT64);
  show_window(reader);
  return true;
}

bool
tl_ctf_reader_open_packet(TlCtfReader *reader, const TlFile *file, guint64 offset, GError **error)
{
  TlCtfDecoder *decoder = &reader->decoder;
  bool is_in_window = file == reader->file && offset - reader->window_offset < reader->window.size;

  reader->file = file;
  reader->packet_offset = offset;
  reader->content_size = bits_left_in_file(reader);
  decoder->position = 0;
  memset(decoder->role_bits, 0, sizeof decoder->role_bits);
  if (is_in_window)
    show_window(reader);
  else if (!move_window(reader, offset, reader->piece_size, error))
    return false;

  return decode_packet_part(reader, decoder->program->packet_header, error) &&
         identify_packet(reader, error) &&
         decode_packet_part(reader, reader->stream->packet_context, error) &&
         measure_packet(reader, error);
}

/* Events */

const TlCtfEventProgram *
tl_ctf_reader_next_event(TlCtfReader *reader, GError **error)
{
  TlCtfDecoder *decoder = &reader->decoder;
  const TlCtfStreamProgram *stream = reader->stream;
  const TlCtfOp *first = &g_array_index(decoder->program->ops, TlCtfOp, stream->event_header);
  guint64 position = decoder->position;
  guint64 cycles = decoder->cycles;

  if (tl_ctf_align(position, first) >= reader->content_size)
    return NULL;

  for (;;) {
    decoder->values.size = 0;
    decoder->roles[TL_CTF_ROLE_CPU] = reader->packet_cpu;
    decoder->roles[TL_CTF_ROLE_EVENT_CLASS] = stream->default_event;

    TlCtfStatus status = tl_ctf_decoder_run(decoder, stream->event_header);
    if (G_LIKELY(status == TL_CTF_DECODED)) {
      guint32 number = tl_map_get(&stream->events, decoder->roles[TL_CTF_ROLE_EVENT_CLASS]);
      if (G_UNLIKELY(!number)) {
        fail(reader, position, _("an event has an id that the metadata does not declare"), error);
        return NULL;
      }

      const TlCtfEventProgram *event =
          &g_array_index(decoder->program->events, TlCtfEventProgram, number - 1);
      status = tl_ctf_decoder_run(decoder, event->fields);
      if (G_LIKELY(status == TL_CTF_DECODED && decoder->position > position))
        return event;
      if (status == TL_CTF_DECODED) {
        fail(reader, position, _("an event takes no room"), error);
        return NULL;
      }
    }

    /* A cut is reported for the packet, and the last bits of a byte are padding. */
    if (status == TL_CTF_SHORT && decoder->limit == reader->content_size &&
        (reader->content_is_cut || reader->content_size - position < 8))
      return NULL;
    if (!read_further(reader, status, position, error))
      return NULL;
    decoder->position = position;
    decoder->cycles = cycles;
  }
}
