#include "formats/instruments/bundle-files.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

#define PIECE_SIZE (64 * 1024)
/* For a file that is held whole. Small ones can be nearly all padding, so any ratio is theirs. */
#define MAX_EXPANSION 200
#define ALWAYS_ALLOWED_SIZE ((guint64)32 << 20)
#define MAX_SIZE ((guint64)2047 << 20)

const TlFile *
tl_xctrace_bundle_find(const TlXctraceBundle *bundle, const char *format, ...)
{
  g_autoptr(GString) path = g_string_new(bundle->root);
  va_list arguments;

  va_start(arguments, format);
  g_string_append_vprintf(path, format, arguments);
  va_end(arguments);
  return tl_folder_find(bundle->folder, path->str);
}

void
tl_xctrace_bundle_report(TlXctraceBundle *bundle, const TlFile *file, const char *loss)
{
  tl_builder_problem(bundle->builder, "damaged", 1, _("The file %s is damaged: %s."),
                     file->path + strlen(bundle->root), loss);
}

static gsize
read_raw(TlXctraceFileReader *reader, void *buffer, gsize size)
{
  if (!reader->file || reader->bundle->error)
    return 0;

  gssize n_read = tl_file_read(reader->file, reader->offset, buffer, size, &reader->bundle->error);
  reader->offset += MAX(n_read, 0);
  return MAX(n_read, 0);
}

void
tl_xctrace_file_reader_init(TlXctraceFileReader *reader, TlXctraceBundle *bundle,
                            const TlFile *file)
{
  guint8 first = 0;

  *reader = (TlXctraceFileReader){bundle, file};
  read_raw(reader, &first, 1);
  reader->offset = 0;
  if (first == 0x78) {
    reader->compressed = g_malloc(PIECE_SIZE);
    inflateInit(&reader->inflater);
  }
}

void
tl_xctrace_file_reader_clear(TlXctraceFileReader *reader)
{
  if (reader->compressed)
    inflateEnd(&reader->inflater);
  g_clear_pointer(&reader->compressed, g_free);
}

gsize
tl_xctrace_file_reader_read(TlXctraceFileReader *reader, void *buffer, guint size)
{
  z_stream *inflater = &reader->inflater;

  if (!reader->compressed)
    return read_raw(reader, buffer, size);

  inflater->next_out = buffer;
  inflater->avail_out = size;
  while (inflater->avail_out > 0 && !reader->ended) {
    if (inflater->avail_in == 0) {
      inflater->next_in = reader->compressed;
      inflater->avail_in = read_raw(reader, reader->compressed, PIECE_SIZE);
    }

    int status = inflate(inflater, Z_NO_FLUSH);
    reader->ended = status != Z_OK;
    if (reader->ended && status != Z_STREAM_END) {
      g_autofree char *loss =
          g_strdup_printf(_("it cannot be decompressed past byte %lu"), inflater->total_in);
      tl_xctrace_bundle_report(reader->bundle, reader->file, loss);
    }
  }
  return size - inflater->avail_out;
}

TlBuffer
tl_xctrace_bundle_load(TlXctraceBundle *bundle, const TlFile *file)
{
  guint64 limit =
      CLAMP(MIN(file ? file->size : 0, MAX_SIZE) * MAX_EXPANSION, ALWAYS_ALLOWED_SIZE, MAX_SIZE);
  g_auto(TlXctraceFileReader) reader;
  TlBuffer content = {0};
  gsize n_read = PIECE_SIZE;

  tl_xctrace_file_reader_init(&reader, bundle, file);
  while (n_read == PIECE_SIZE && content.size <= limit) {
    n_read =
        tl_xctrace_file_reader_read(&reader, tl_buffer_reserve(&content, PIECE_SIZE), PIECE_SIZE);
    content.size += n_read;
  }
  if (file && content.size > limit && !bundle->error)
    g_set_error(&bundle->error, TL_ERROR, TL_ERROR_LIMIT,
                _("The file %s expands past its limit of %u MiB"), file->path,
                (guint)(limit >> 20));
  if (bundle->error)
    content.size = 0;
  *(char *)tl_buffer_reserve(&content, 1) = '\0';
  return content;
}
