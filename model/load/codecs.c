#define ZLIB_CONST

#include "load/codecs.h"

#include "base/error.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

static bool
fail(GError **error, const char *message)
{
  g_set_error_literal(error, TL_ERROR, TL_ERROR_DAMAGED, message);
  return false;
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
    /* Tape blocks and some writers pad a member with zeros. */
    while (buffers->in < buffers->in_end && *buffers->in == 0)
      buffers->in++;
    if (buffers->in == buffers->in_end)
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
new_zstd(const char *name)
{
  return ZSTD_createDStream();
}

static void
free_zstd(gpointer state)
{
  ZSTD_freeDStream(state);
}

static bool
step_zstd(gpointer state, TlCodecBuffers *buffers, GError **error)
{
  ZSTD_inBuffer in = {buffers->in, buffers->in_end - buffers->in};
  ZSTD_outBuffer out = {buffers->out, buffers->out_end - buffers->out};

  if (buffers->complete && in.size == 0)
    return true;

  size_t status = ZSTD_decompressStream(state, &out, &in);
  buffers->in += in.pos;
  buffers->out += out.pos;
  buffers->complete = status == 0;
  if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_LIMIT,
                        _("its zstd window is over 128 MiB, which is the limit; unpack it first"));
    return false;
  }
  return !ZSTD_isError(status) || fail(error, ZSTD_getErrorName(status));
}

const TlCodec tl_codec_zstd = {new_zstd, free_zstd, step_zstd};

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
