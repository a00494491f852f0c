#include "load/decoder.h"

#include "base/error.h"
#include "load/codecs.h"
#include "load/hold-back.h"
#include "load/stream.h"

/* Small, since each byte that is read raises the limit on expansion. */
#define INPUT_SIZE (16 * 1024)
#define OUTPUT_SIZE (128 * 1024)
/* A read with this much room is decoded in place, which spares a copy. */
#define DIRECT_SIZE 4096

struct TlEncoding {
  const char *name;
  const char *magic;
  const TlCodec *codec;
};

static const TlEncoding encodings[] = {
    {"gzip", "\x1f\x8b\x08", &tl_codec_gzip},
    {"zstd", "\x28\xb5\x2f\xfd", &tl_codec_zstd},
    /* pzstd starts with a frame that is to be skipped. */
    {"zstd", "\x50\x2a\x4d\x18", &tl_codec_zstd},
    {"xz", "\3757zXZ", &tl_codec_xz},
    {"bzip2", "BZh", &tl_codec_bzip2},
    {"zlib", "TRACE:\n\x78\x9c", &tl_codec_atrace},
    {"zlib", "capturing trace... done\nTRACE:\n\x78\x9c", &tl_codec_atrace},
    {"UTF-16LE", "\xff\xfe", &tl_codec_utf16},
    {"UTF-16BE", "\xfe\xff", &tl_codec_utf16},
};

/* Its three letters alone could start a line of text. */
static bool
is_text_like_bzip2(const char *head, gsize size)
{
  return g_str_has_prefix(head, "BZh") &&
         (size < 10 || !(g_str_has_prefix(head + 4, "1AY&SY") || head[4] == '\x17'));
}

const TlEncoding *
tl_encoding_detect(const char *head, gsize size)
{
  for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++) {
    if (g_str_has_prefix(head, encodings[i].magic) && !is_text_like_bzip2(head, size))
      return &encodings[i];
  }
  return NULL;
}

typedef struct {
  const TlEncoding *encoding;
  GInputStream *source;
  TlMonitor *monitor;
  gpointer state;
  TlCodecBuffers buffers;
  guint64 n_source_bytes;
  /* Why there is nothing after the output. */
  GError *error;
  bool ended;
  const guint8 *undelivered;
  guint8 input[INPUT_SIZE];
  guint8 output[OUTPUT_SIZE];
} Decoder;

/* Keeps the few bytes that the codec could not use yet. */
static void
read_more(Decoder *decoder, GCancellable *cancellable)
{
  TlCodecBuffers *buffers = &decoder->buffers;
  gsize kept = buffers->in_end - buffers->in;

  memmove(decoder->input, buffers->in, kept);
  gssize size = g_input_stream_read(decoder->source, decoder->input + kept, INPUT_SIZE - kept,
                                    cancellable, &decoder->error);
  decoder->ended = size <= 0;
  if (size == 0 && !buffers->complete)
    tl_set_cut_error(&decoder->error, decoder->encoding->name, decoder->n_source_bytes);

  size = MAX(size, 0);
  decoder->n_source_bytes += size;
  buffers->in = decoder->input;
  buffers->in_end = decoder->input + kept + size;
}

static void
decode_more(Decoder *decoder, guint8 *room, gsize size, GCancellable *cancellable)
{
  TlCodecBuffers *buffers = &decoder->buffers;
  const guint8 *in_before = buffers->in;
  g_autoptr(GError) cause = NULL;

  decoder->undelivered = buffers->out = room;
  buffers->out_end = room + size;
  if (!decoder->encoding->codec->step(decoder->state, buffers, &cause)) {
    if (cause->code == TL_ERROR_DAMAGED)
      tl_set_invalid_error(&decoder->error, decoder->encoding->name,
                           decoder->n_source_bytes - (buffers->in_end - buffers->in),
                           cause->message);
    else
      decoder->error = g_steal_pointer(&cause);
    decoder->ended = true;
  } else if (buffers->out == room && buffers->in == in_before) {
    read_more(decoder, cancellable);
  }
}

static gssize
read_decoded(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Decoder *decoder = state;

  while (decoder->undelivered == decoder->buffers.out && !decoder->ended) {
    if (size >= DIRECT_SIZE)
      decode_more(decoder, buffer, size, cancellable);
    else
      decode_more(decoder, decoder->output, OUTPUT_SIZE, cancellable);
  }

  size = MIN(size, (gsize)(decoder->buffers.out - decoder->undelivered));
  if (size == 0 && decoder->error) {
    g_propagate_error(error, g_error_copy(decoder->error));
    return -1;
  }
  if (decoder->undelivered != buffer)
    memcpy(buffer, decoder->undelivered, size);
  decoder->undelivered += size;
  return tl_monitor_count_growth(decoder->monitor, size, error) ? (gssize)size : -1;
}

static void
free_decoder(gpointer state)
{
  Decoder *decoder = state;

  decoder->encoding->codec->free_state(decoder->state);
  g_clear_error(&decoder->error);
  g_object_unref(decoder->source);
  g_free(decoder);
}

GInputStream *
tl_decoder_new(const TlEncoding *encoding, GInputStream *source, TlMonitor *monitor)
{
  Decoder *decoder = g_new0(Decoder, 1);
  decoder->encoding = encoding;
  decoder->source = g_object_ref(source);
  decoder->monitor = monitor;
  decoder->state = encoding->codec->new_state(encoding->name);
  decoder->undelivered = decoder->output;
  decoder->buffers = (TlCodecBuffers){decoder->input, decoder->input, decoder->output,
                                      decoder->output + OUTPUT_SIZE};

  g_autoptr(GInputStream) decoded = tl_stream_new(read_decoded, decoder, free_decoder);
  return tl_hold_back_new(decoded, &decoder->n_source_bytes);
}
