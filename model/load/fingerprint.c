#include "load/fingerprint.h"

#include "load/stream.h"

#define WHOLE_START ((guint64)1 << 20)
#define STRIDE ((guint64)256 << 10)
#define SAMPLE_SIZE 1024
#define FILE_START 4096

struct TlFingerprinter {
  GInputStream *source;
  GInputStream *stream;
  GChecksum *checksum;
  guint64 offset;
};

static void
add_size(GChecksum *checksum, guint64 size)
{
  guint64 little_endian = GUINT64_TO_LE(size);

  g_checksum_update(checksum, (const guchar *)&little_endian, sizeof little_endian);
}

static gssize
read_and_sample(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable,
                GError **error)
{
  TlFingerprinter *self = state;
  gssize n_read = g_input_stream_read(self->source, buffer, size, cancellable, error);
  guint64 end = self->offset + MAX(n_read, 0);

  for (guint64 stride = self->offset - self->offset % STRIDE; stride < end; stride += STRIDE) {
    guint64 from = MAX(stride, self->offset);
    guint64 to = MIN(stride + (stride < WHOLE_START ? STRIDE : SAMPLE_SIZE), end);

    if (from < to)
      g_checksum_update(self->checksum, buffer + (from - self->offset), (gssize)(to - from));
  }
  self->offset = end;
  return n_read;
}

TlFingerprinter *
tl_fingerprinter_new(GInputStream *source)
{
  TlFingerprinter *self = g_new(TlFingerprinter, 1);

  *self = (TlFingerprinter){source, tl_stream_new(read_and_sample, self, NULL),
                            g_checksum_new(G_CHECKSUM_SHA256)};
  return self;
}

void
tl_fingerprinter_free(TlFingerprinter *self)
{
  g_object_unref(self->stream);
  g_checksum_free(self->checksum);
  g_free(self);
}

GInputStream *
tl_fingerprinter_get_stream(TlFingerprinter *self)
{
  return self->stream;
}

char *
tl_fingerprinter_finish(TlFingerprinter *self, GCancellable *cancellable)
{
  while (g_input_stream_skip(self->stream, STRIDE, cancellable, NULL) > 0)
    continue;
  add_size(self->checksum, self->offset);
  return g_strdup(g_checksum_get_string(self->checksum));
}

/* Tracers give their data files no suffix. What a user later saves beside them has one, or is text
 * such as a README. */
static bool
is_data(const TlFile *file, const guchar *start, gsize size)
{
  return !strchr(file->name, '.') &&
         (memchr(start, 0, size) || g_str_equal(file->name, "metadata"));
}

static void
add_file(GChecksum *checksum, const TlFile *file, const guchar *start, gsize size)
{
  g_checksum_update(checksum, (const guchar *)file->name, (gssize)strlen(file->name) + 1);
  add_size(checksum, file->size);
  g_checksum_update(checksum, start, (gssize)size);
}

char *
tl_fingerprint_folder(const TlFolder *folder)
{
  g_autoptr(GChecksum) of_all = g_checksum_new(G_CHECKSUM_SHA256);
  g_autoptr(GChecksum) of_data = g_checksum_new(G_CHECKSUM_SHA256);
  gsize n_data_files = 0;

  for (gsize i = 0; i < folder->n_files; i++) {
    const TlFile *file = folder->files[i];
    guchar start[FILE_START];
    gssize n_read = tl_file_read(file, 0, start, sizeof start, NULL);
    gsize size = MAX(n_read, 0);

    add_file(of_all, file, start, size);
    if (is_data(file, start, size)) {
      add_file(of_data, file, start, size);
      n_data_files++;
    }
  }
  return g_strdup(g_checksum_get_string(n_data_files > 1 ? of_data : of_all));
}
