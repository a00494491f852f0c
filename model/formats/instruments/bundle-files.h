/* The files of a bundle, any of which can be a bare zlib stream. */
#pragma once

#include "formats/format.h"

#include <zlib.h>

typedef struct {
  TlBuilder *builder;
  const TlFolder *folder;
  /* The bundle's place in the folder: empty, or ending in a slash. */
  const char *root;
  guint run;
  /* The first failure to read, or limit passed. Afterwards every file is empty. */
  GError *error;
} TlXctraceBundle;

/* The file at that path in the bundle, or NULL. */
const TlFile *tl_xctrace_bundle_find(const TlXctraceBundle *bundle, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Reports that @file is damaged, and with @loss what is therefore missing. */
void tl_xctrace_bundle_report(TlXctraceBundle *bundle, const TlFile *file, const char *loss);

typedef struct {
  TlXctraceBundle *bundle;
  const TlFile *file;
  guint64 offset;
  /* NULL if the file is not compressed. */
  guint8 *compressed;
  z_stream inflater;
  bool ended;
} TlXctraceFileReader;

/* A NULL @file is an empty one. */
void tl_xctrace_file_reader_init(TlXctraceFileReader *reader, TlXctraceBundle *bundle,
                                 const TlFile *file);
void tl_xctrace_file_reader_clear(TlXctraceFileReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlXctraceFileReader, tl_xctrace_file_reader_clear)

/* Returns @size, unless the file ends first. */
gsize tl_xctrace_file_reader_read(TlXctraceFileReader *reader, void *buffer, guint size);

/* Reads all of @file, which can be NULL. A NUL follows the bytes. */
TlBuffer tl_xctrace_bundle_load(TlXctraceBundle *bundle, const TlFile *file);

/* Integers in a bundle are little-endian and unaligned. @size is at most 8. */
static inline guint64
tl_xctrace_integer(const guint8 *bytes, gsize size)
{
  guint64 value = 0;

  memcpy(&value, bytes, size);
  return GUINT64_FROM_LE(value);
}
