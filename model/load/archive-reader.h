/* Feeds a stream to libarchive. */
#pragma once

#include <archive.h>
#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
  struct archive *archive;
  /* Such as "tar", for messages. */
  const char *kind;
  GInputStream *source;
  GCancellable *cancellable;
  bool source_ended;
  guint64 n_source_bytes;
  GError *source_error;
  guint8 buffer[128 * 1024];
} TlArchiveReader;

/* The caller enables formats and filters on the archive, and then opens it. */
TlArchiveReader *tl_archive_reader_new(const char *kind, GInputStream *source);
void tl_archive_reader_free(TlArchiveReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlArchiveReader, tl_archive_reader_free)

bool tl_archive_reader_open(TlArchiveReader *reader, GCancellable *cancellable);
/* Says why libarchive stopped: an error of the source, or else TL_ERROR_DAMAGED. */
void tl_archive_reader_explain(TlArchiveReader *reader, GError **error);
