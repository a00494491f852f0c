#include "load/archive-reader.h"

#include "load/stream.h"

TlArchiveReader *
tl_archive_reader_new(const char *kind, GInputStream *source)
{
  TlArchiveReader *reader = g_new0(TlArchiveReader, 1);

  reader->archive = archive_read_new();
  reader->kind = kind;
  reader->source = g_object_ref(source);
  return reader;
}

void
tl_archive_reader_free(TlArchiveReader *reader)
{
  archive_read_free(reader->archive);
  g_clear_error(&reader->source_error);
  g_object_unref(reader->source);
  g_free(reader);
}

static la_ssize_t
read_source(struct archive *archive, void *data, const void **bytes)
{
  TlArchiveReader *reader = data;

  if (reader->source_error)
    return ARCHIVE_FATAL;

  gssize size = g_input_stream_read(reader->source, reader->buffer, sizeof reader->buffer,
                                    reader->cancellable, &reader->source_error);
  *bytes = reader->buffer;
  reader->source_ended = size == 0;
  reader->n_source_bytes += MAX(size, 0);
  return size;
}

bool
tl_archive_reader_open(TlArchiveReader *reader, GCancellable *cancellable)
{
  reader->cancellable = cancellable;
  return archive_read_open(reader->archive, reader, NULL, read_source, NULL) == ARCHIVE_OK;
}

void
tl_archive_reader_explain(TlArchiveReader *reader, GError **error)
{
  const char *cause = archive_error_string(reader->archive);

  if (reader->source_error)
    g_propagate_error(error, g_error_copy(reader->source_error));
  else if (reader->source_ended || !cause)
    tl_set_cut_error(error, reader->kind, reader->n_source_bytes);
  else
    tl_set_invalid_error(error, reader->kind, MAX(archive_filter_bytes(reader->archive, -1), 0),
                         cause);
}
