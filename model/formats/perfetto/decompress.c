#include "formats/perfetto/decompress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define STEP ((gsize)64 * 1024)
/* Accepts a zlib or a gzip header. */
#define ANY_HEADER 32

bool
tl_pf_inflate(TlWire compressed, TlBuffer *out)
{
  z_stream stream = {.next_in = compressed.at, .avail_in = tl_wire_size(compressed)};
  int status = inflateInit2(&stream, MAX_WBITS + ANY_HEADER);

  while (status == Z_OK && out->size < TL_PF_MAX_PACKET_SIZE) {
    stream.next_out = tl_buffer_reserve(out, STEP);
    stream.avail_out = STEP;
    status = inflate(&stream, Z_NO_FLUSH);
    out->size += STEP - stream.avail_out;
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

bool
tl_pf_decompress_zstd(TlWire compressed, TlBuffer *out)
{
  ZSTD_DCtx *context = ZSTD_createDCtx();
  ZSTD_inBuffer input = {compressed.at, tl_wire_size(compressed)};
  bool whole = false;
  bool stuck = !context;

  while (!whole && !stuck && out->size < TL_PF_MAX_PACKET_SIZE) {
    ZSTD_outBuffer output = {tl_buffer_reserve(out, STEP), STEP};
    size_t wanted = ZSTD_decompressStream(context, &output, &input);

    out->size += output.pos;
    whole = wanted == 0 && input.pos == input.size;
    stuck = ZSTD_isError(wanted) || (input.pos == input.size && output.pos < STEP);
  }
  ZSTD_freeDCtx(context);
  return whole;
}
