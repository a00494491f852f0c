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

typedef struct {
  TlArchiveReader *reader;
  TlMonitor *monitor;
  bool opened;
  const guint8 *block;
  size_t block_size;
} Filter;

/* A block at a time, because archive_read_data() drops what it has when it meets an error. */
static int
read_block(Filter *filter, GCancellable *cancellable)
{
  struct archive *archive = filter->reader->archive;
  la_int64_t offset;

  if (!filter->opened) {
    struct archive_entry *entry;

    filter->opened = true;
    if (!tl_archive_reader_open(filter->reader, cancellable))
      return ARCHIVE_FATAL;
    int status = archive_read_next_header(archive, &entry);
    if (status != ARCHIVE_OK)
      return status;
  }
  return archive_read_data_block(archive, (const void **)&filter->block, &filter->block_size,
                                 &offset);
}

static gssize
read_filtered(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Filter *filter = state;
  int status = filter->block_size ? ARCHIVE_OK : read_block(filter, cancellable);

  if (status == ARCHIVE_EOF)
    return 0;
  if (status != ARCHIVE_OK) {
    tl_archive_reader_explain(filter->reader, error);
    return -1;
  }
  size = MIN(size, filter->block_size);
  memcpy(buffer, filter->block, size);
  filter->block += size;
  filter->block_size -= size;
  return tl_monitor_count_growth(filter->monitor, size, error) ? (gssize)size : -1;
}

static void
free_filter(gpointer state)
{
  Filter *filter = state;

  tl_archive_reader_free(filter->reader);
  g_free(filter);
}

GInputStream *
tl_archive_filter_new(const char *kind, int (*enable_filter)(struct archive *archive),
                      GInputStream *source, TlMonitor *monitor)
{
  Filter *filter = g_new0(Filter, 1);

  filter->reader = tl_archive_reader_new(kind, source);
  filter->monitor = monitor;
  enable_filter(filter->reader->archive);
  archive_read_support_format_raw(filter->reader->archive);
  archive_read_support_format_empty(filter->reader->archive);
  return tl_stream_new(read_filtered, filter, free_filter);
}
