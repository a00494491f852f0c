/* What the loader asks of an importer, and what it gives it. */
#pragma once

#include "build/builder.h"
#include "formats/folder.h"

typedef struct {
  TlBuilder *builder;
  GCancellable *cancellable;
  /* The run of an Instruments bundle that the user chose, or 0 for the last. */
  guint run;
} TlImport;

/* How much of a file's start an importer gets to recognise it by, if the file is that long. */
#define TL_HEAD_SIZE (64 * 1024)

/* A format has the first pair of functions or the second. The first format in the table that
 * recognises the input gets it, and names itself with tl_builder_set_format().
 *
 * An importer fails only if it has nothing to show. Otherwise it adds all that is whole, reports
 * the rest as problems, and succeeds. Reading counts as progress, and fails once the user has
 * cancelled. */
typedef struct {
  /* @head ends in a NUL that @size leaves out. */
  bool (*recognise_stream)(const char *head, gsize size);
  /* @stream is at its start. It is already decompressed; text with a byte order mark is already
   * UTF-8 without one. A compressed file that is cut just ends, and the loader reports that. */
  bool (*import_stream)(TlImport *import, GInputStream *stream, GError **error);

  bool (*recognise_folder)(const TlFolder *folder);
  bool (*import_folder)(TlImport *import, const TlFolder *folder, GError **error);
} TlFormat;
