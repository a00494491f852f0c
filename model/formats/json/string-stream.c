#include "formats/json/string-stream.h"

struct _TlJsonStringStream {
  GInputStream parent_instance;
  TlJsonScanner *scanner;
  TlBuffer part;
  gsize position;
  bool has_more_parts;
};

G_DEFINE_FINAL_TYPE(TlJsonStringStream, tl_json_string_stream, G_TYPE_INPUT_STREAM)

bool
tl_json_string_stream_is_at_end(TlJsonStringStream *stream)
{
  while (stream->position == stream->part.size && stream->has_more_parts) {
    stream->position = stream->part.size = 0;
    stream->has_more_parts = tl_json_read_string_part(stream->scanner, &stream->part);
  }
  return stream->position == stream->part.size;
}

static gssize
read_content(GInputStream *input, void *buffer, gsize size, GCancellable *cancellable,
             GError **error)
{
  TlJsonStringStream *stream = TL_JSON_STRING_STREAM(input);

  if (tl_json_string_stream_is_at_end(stream))
    return 0;
  size = MIN(size, stream->part.size - stream->position);
  memcpy(buffer, stream->part.data + stream->position, size);
  stream->position += size;
  return size;
}

static gboolean
pass_the_rest(GInputStream *input, GCancellable *cancellable, GError **error)
{
  TlJsonStringStream *stream = TL_JSON_STRING_STREAM(input);

  while (!tl_json_string_stream_is_at_end(stream))
    stream->position = stream->part.size;
  tl_buffer_clear(&stream->part);
  stream->position = 0;
  return TRUE;
}

static void
tl_json_string_stream_class_init(TlJsonStringStreamClass *class)
{
  G_INPUT_STREAM_CLASS(class)->read_fn = read_content;
  G_INPUT_STREAM_CLASS(class)->close_fn = pass_the_rest;
}

static void
tl_json_string_stream_init(TlJsonStringStream *stream)
{
  stream->has_more_parts = true;
}

TlJsonStringStream *
tl_json_string_stream_new(TlJsonScanner *scanner)
{
  TlJsonStringStream *stream = g_object_new(tl_json_string_stream_get_type(), NULL);

  scanner->at++;
  stream->scanner = scanner;
  return stream;
}
