/* Reads the packets and events of a stream file, through a window of bounded size. */
#pragma once

#include "formats/ctf/decoder.h"
#include "formats/folder.h"

typedef struct {
  TlCtfDecoder decoder;
  const TlFile *file;
  TlBuffer window;
  guint64 window_offset;
  gsize piece_size;

  /* The current packet. */
  const TlCtfStreamProgram *stream;
  guint64 packet_offset;
  /* In bytes, as declared. */
  guint64 packet_size;
  /* In bits, as far as the file has them. */
  guint64 content_size;
  bool content_is_cut;
  guint64 packet_cpu;
} TlCtfReader;

/* It reads @piece_size bytes at a time, and more only for an event that needs it. */
void tl_ctf_reader_init(TlCtfReader *reader, const TlCtfProgram *program, gsize piece_size);
void tl_ctf_reader_clear(TlCtfReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCtfReader, tl_ctf_reader_clear)

/* Decodes the packet's header and context, whose fields are then the decoder's roles. */
bool tl_ctf_reader_open_packet(TlCtfReader *reader, const TlFile *file, guint64 offset,
                               GError **error);

/* Decodes the packet's next event, which the decoder's values, clock and CPU role then describe.
 * Returns NULL at the packet's end, and on failure. */
const TlCtfEventProgram *tl_ctf_reader_next_event(TlCtfReader *reader, GError **error);
