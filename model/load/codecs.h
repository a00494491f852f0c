/* Decoders that are fed a piece at a time, and so give all that they can of data that is cut. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A step moves the pointers past what it has read and written. */
typedef struct {
  const guint8 *in;
  const guint8 *in_end;
  guint8 *out;
  guint8 *out_end;
  /* Whether the data may end where the last step stopped. */
  bool complete;
} TlCodecBuffers;

typedef struct {
  gpointer (*new_state)(const char *name);
  GDestroyNotify free_state;
  /* On data that is not valid, it fails with TL_ERROR_DAMAGED and a few words on why. */
  bool (*step)(gpointer state, TlCodecBuffers *buffers, GError **error);
} TlCodec;

extern const TlCodec tl_codec_gzip;
/* A zlib stream after the line "TRACE:", as `atrace -z` prints it. */
extern const TlCodec tl_codec_atrace;
extern const TlCodec tl_codec_zstd;
extern const TlCodec tl_codec_xz;
extern const TlCodec tl_codec_bzip2;
/* To UTF-8, from the UTF-16 that its name gives. */
extern const TlCodec tl_codec_utf16;
