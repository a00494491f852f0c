#define ZLIB_CONST

#include "load/codecs.h"

#include "base/budget.h"
#include "base/error.h"

#include <bzlib.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
/* `xz -9` needs 65. */
#define XZ_MEMORY ((guint64)256 << 20)
#define ZSTD_WINDOW_BITS 27
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

static bool
fail(GError **error, const char *message)
{
  g_set_error_literal(error, TL_ERROR, TL_ERROR_DAMAGED, message);
  return false;
}

/* A library takes its window from malloc() in one piece, and must leave room for the load. */
static guint64
afford_window(guint64 limit)
{
  guint64 affordable = tl_memory_least_room() / 2;

  return MIN(limit, affordable);
}

static bool
fail_for_memory(GError **error)
{
  g_set_error_literal(error, TL_ERROR, TL_ERROR_LIMIT,
                      _("too large for memory while it is compressed; unpack it first"));
  return false;
}

/* Tape blocks and some writers pad a member with zeros. */
static bool
find_next_member(TlCodecBuffers *buffers)
{
  while (buffers->in < buffers->in_end && *buffers->in == 0)
    buffers->in++;
  return buffers->in < buffers->in_end;
}

static gpointer
new_gzip(const char *name)
{
  z_stream *zlib = g_new0(z_stream, 1);

  /* If this fails, so does the first step. */
  inflateInit2(zlib, GZIP_WINDOW_BITS);
  return zlib;
}

static void
free_gzip(gpointer state)
{
  inflateEnd(state);
  g_free(state);
}

static bool
step_gzip(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  z_stream *zlib = state;

  if (buffers->complete) {
    if (!find_next_member(buffers))
      return true;
    inflateReset(zlib);
  }

  zlib->next_in = buffers->in;
  zlib->avail_in = buffers->in_end - buffers->in;
  zlib->next_out = buffers->out;
  zlib->avail_out = buffers->out_end - buffers->out;
  int status = inflate(zlib, Z_NO_FLUSH);
  buffers->in = zlib->next_in;
  buffers->out = zlib->next_out;
  buffers->complete = status == Z_STREAM_END;
  if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
    return true;
  return fail(error, zlib->msg ? zlib->msg : zError(status));
}

const TlCodec tl_codec_gzip = {new_gzip, free_gzip, step_gzip};

static gpointer
new_atrace(const char *name)
{
  z_stream *zlib = g_new0(z_stream, 1);

  inflateInit(zlib);
  return zlib;
}

static bool
step_atrace(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  static const char heading[] = "TRACE:\n";
  const z_stream *zlib = state;

  if (zlib->total_in == 0) {
    const guint8 *found =
        memmem(buffers->in, buffers->in_end - buffers->in, heading, strlen(heading));
    if (found)
      buffers->in = found + strlen(heading);
  }
  return step_gzip(state, buffers, error);
}

const TlCodec tl_codec_atrace = {new_atrace, free_gzip, step_atrace};

typedef struct {
  ZSTD_DStream *stream;
  guint window_bits;
} Zstd;

static gpointer
new_zstd(const char *name)
{
  Zstd *zstd = g_new(Zstd, 1);

  *zstd = (Zstd){ZSTD_createDStream(), g_bit_storage(afford_window(1 << ZSTD_WINDOW_BITS)) - 1};
  if (zstd->stream)
    ZSTD_DCtx_setParameter(zstd->stream, ZSTD_d_windowLogMax, (int)zstd->window_bits);
  return zstd;
}

static void
free_zstd(gpointer state)
{
  Zstd *zstd = state;

  ZSTD_freeDStream(zstd->stream);
  g_free(zstd);
}

static bool
step_zstd(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  const Zstd *zstd = state;
  ZSTD_inBuffer in = {buffers->in, buffers->in_end - buffers->in};
  ZSTD_outBuffer out = {buffers->out, buffers->out_end - buffers->out};

  if (!zstd->stream)
    return fail_for_memory(error);
  if (buffers->complete && in.size == 0)
    return true;

  size_t status = ZSTD_decompressStream(zstd->stream, &out, &in);
  buffers->in += in.pos;
  buffers->out += out.pos;
  buffers->complete = status == 0;

  bool too_wide = ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge;
  if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation ||
      (too_wide && zstd->window_bits < ZSTD_WINDOW_BITS))
    return fail_for_memory(error);
  if (too_wide) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_LIMIT,
                        _("its zstd window is over 128 MiB, which is the limit; unpack it first"));
    return false;
  }
  return !ZSTD_isError(status) || fail(error, ZSTD_getErrorName(status));
}

const TlCodec tl_codec_zstd = {new_zstd, free_zstd, step_zstd};

static gpointer
new_xz(const char *name)
{
  return g_new0(lzma_stream, 1);
}

static void
free_xz(gpointer state)
{
  lzma_end(state);
  g_free(state);
}

static bool
step_xz(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  lzma_stream *xz = state;
  lzma_ret status = LZMA_OK;

  if (buffers->complete && !find_next_member(buffers))
    return true;
  if (buffers->complete || !xz->internal)
    status = lzma_stream_decoder(xz, afford_window(XZ_MEMORY), 0);

  xz->next_in = buffers->in;
  xz->avail_in = buffers->in_end - buffers->in;
  xz->next_out = buffers->out;
  xz->avail_out = buffers->out_end - buffers->out;
  if (status == LZMA_OK)
    status = lzma_code(xz, LZMA_RUN);
  buffers->in = xz->next_in;
  buffers->out = xz->next_out;
  buffers->complete = status == LZMA_STREAM_END;
  if (status == LZMA_MEM_ERROR || (status == LZMA_MEMLIMIT_ERROR && lzma_memusage(xz) <= XZ_MEMORY))
    return fail_for_memory(error);
  if (status == LZMA_MEMLIMIT_ERROR) {
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT,
                _("its xz dictionary needs over %d MiB, which is the limit; unpack it first"),
                (int)(XZ_MEMORY >> 20));
    return false;
  }
  return status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR ||
         fail(error, _("it does not decode"));
}

const TlCodec tl_codec_xz = {new_xz, free_xz, step_xz};

static gpointer
new_bzip2(const char *name)
{
  return g_new0(bz_stream, 1);
}

static void
free_bzip2(gpointer state)
{
  BZ2_bzDecompressEnd(state);
  g_free(state);
}

static bool
step_bzip2(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  bz_stream *bzip2 = state;

  if (buffers->complete && !find_next_member(buffers))
    return true;
  /* If this fails, so does the call below. */
  if (!bzip2->state)
    BZ2_bzDecompressInit(bzip2, 0, FALSE);

  bzip2->next_in = (char *)buffers->in;
  bzip2->avail_in = buffers->in_end - buffers->in;
  bzip2->next_out = (char *)buffers->out;
  bzip2->avail_out = buffers->out_end - buffers->out;
  int status = BZ2_bzDecompress(bzip2);
  buffers->in = (const guint8 *)bzip2->next_in;
  buffers->out = (guint8 *)bzip2->next_out;
  buffers->complete = status == BZ_STREAM_END;
  if (buffers->complete)
    BZ2_bzDecompressEnd(bzip2);
  if (status == BZ_MEM_ERROR)
    return fail_for_memory(error);
  return status == BZ_OK || status == BZ_STREAM_END || fail(error, _("it does not decode"));
}

const TlCodec tl_codec_bzip2 = {new_bzip2, free_bzip2, step_bzip2};

static gpointer
new_utf16(const char *name)
{
  return g_charset_converter_new("UTF-8", name, NULL);
}

static bool
step_utf16(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  g_autoptr(GError) cause = NULL;
  gsize n_read = 0;
  gsize n_written = 0;

  if (buffers->in < buffers->in_end)
    g_converter_convert(state, buffers->in, buffers->in_end - buffers->in, buffers->out,
                        buffers->out_end - buffers->out, G_CONVERTER_NO_FLAGS, &n_read, &n_written,
                        &cause);
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)) {
    /* Half of a surrogate pair. */
    n_read = sizeof(gunichar2);
    n_written = strlen(REPLACEMENT_CHARACTER);
    memcpy(buffers->out, REPLACEMENT_CHARACTER, n_written);
  } else if (cause && !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
    return fail(error, cause->message);
  }
  buffers->in += n_read;
  buffers->out += n_written;
  buffers->complete = buffers->in == buffers->in_end;
  return true;
}

const TlCodec tl_codec_utf16 = {new_utf16, g_object_unref, step_utf16};
