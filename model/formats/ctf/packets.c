#include "formats/ctf/packets.h"

#include "base/error.h"
#include "formats/ctf/reader.h"

#include <glib/gi18n-lib.h>

#define HEADER_PIECE_SIZE 256
#define SEARCH_PIECE_SIZE 4096
#define MAGIC_SIZE 4
/* After this many damaged packets, the rest of a file is given up. */
#define MAX_DAMAGED_PACKETS 100

TlCtfFile *
tl_ctf_file_new(const TlFile *file, const TlCtfProgram *program)
{
  TlCtfFile *stream_file = g_new0(TlCtfFile, 1);

  stream_file->file = file;
  stream_file->program = program;
  return stream_file;
}

void
tl_ctf_file_free(TlCtfFile *file)
{
  tl_buffer_clear(&file->packets);
  g_clear_error(&file->damage.first);
  g_free(file);
}

void
tl_ctf_damage_add(TlCtfDamage *damage, const TlFile *file, GError *error)
{
  if (damage->count++ == 0)
    g_propagate_prefixed_error(&damage->first, error, "%s: ", file->path);
  else
    g_error_free(error);
}

static void
add_packet(TlCtfFile *file, const TlCtfReader *reader)
{
  const TlCtfDecoder *decoder = &reader->decoder;
  guint end_bits = decoder->role_bits[TL_CTF_ROLE_END_TIME];
  guint64 end = decoder->roles[TL_CTF_ROLE_END_TIME];

  if (!file->stream) {
    file->stream = reader->stream;
    memcpy(file->roles, decoder->roles, sizeof file->roles);
    memcpy(file->role_bits, decoder->role_bits, sizeof file->role_bits);
    file->roles[TL_CTF_ROLE_CPU] = reader->packet_cpu;
  }
  end = end_bits ? tl_ctf_clock_advance(decoder->cycles, end, end_bits) : 0;
  *tl_buffer_push(&file->packets, TlCtfPacket) = (TlCtfPacket){
      .file = file,
      .offset = reader->packet_offset,
      .content_size = reader->content_size / 8,
      .begin = decoder->cycles,
      /* A crash leaves the end at 0. */
      .end = MAX(end, decoder->cycles),
      .sequence = decoder->roles[TL_CTF_ROLE_SEQUENCE],
      .discarded = decoder->roles[TL_CTF_ROLE_DISCARDED],
  };
}

static const guint8 *
find_magic(const guint8 *bytes, gsize size)
{
  for (const guint8 *at = bytes; at + MAGIC_SIZE <= bytes + size; at++) {
    if (tl_ctf_is_stream_magic(at))
      return at;
  }
  return NULL;
}

/* Where a packet may start, from @offset on; or the end of the file. */
static guint64
search_packet(const TlFile *file, guint64 offset)
{
  guint8 piece[SEARCH_PIECE_SIZE];
  gssize size;

  while ((size = tl_file_read(file, offset, piece, sizeof piece, NULL)) >= MAGIC_SIZE) {
    const guint8 *magic = find_magic(piece, size);
    if (magic)
      return offset + (magic - piece);
    offset += size - (MAGIC_SIZE - 1);
  }
  return file->size;
}

void
tl_ctf_file_scan(TlCtfFile *file)
{
  g_auto(TlCtfReader) reader;
  guint64 size = file->file->size;
  guint64 offset = 0;

  tl_ctf_reader_init(&reader, file->program, HEADER_PIECE_SIZE);
  while (offset < size && file->damage.count < MAX_DAMAGED_PACKETS) {
    GError *error = NULL;

    if (!tl_ctf_reader_open_packet(&reader, file->file, offset, &error)) {
      tl_ctf_damage_add(&file->damage, file->file, error);
      offset = reader.decoder.role_bits[TL_CTF_ROLE_MAGIC] ? search_packet(file->file, offset + 1)
                                                           : size;
      continue;
    }

    add_packet(file, &reader);
    if (reader.packet_size > size - offset) {
      error =
          g_error_new(TL_ERROR, TL_ERROR_DAMAGED, _("at byte %llu, the file ends inside a packet"),
                      (unsigned long long)size);
      tl_ctf_damage_add(&file->damage, file->file, error);
    }
    offset += reader.packet_size;
  }
}

bool
tl_ctf_file_is_foreign(const TlCtfFile *file)
{
  const TlCtfMetadata *metadata = file->program->metadata;

  return metadata->has_uuid && file->role_bits[TL_CTF_ROLE_UUID] &&
         memcmp(&file->roles[TL_CTF_ROLE_UUID], metadata->uuid, sizeof metadata->uuid) != 0;
}
