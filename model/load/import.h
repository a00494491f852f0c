/* Finds the importer for some bytes or some files, and runs it. */
#pragma once

#include "formats/format.h"
#include "load/file-set.h"

typedef struct {
  TlImport import;
  TlMonitor *monitor;
  bool fingerprints;
  /* The input that is being read. */
  const TlLoadInput *input;
  guint input_index;
} TlImporter;

/* Where data comes from. */
typedef struct {
  /* As the user knows it. */
  const char *name;
  /* Whether @name is also the path of a regular file or a folder. */
  bool on_disk;
  /* How many times it has been unpacked. */
  guint n_layers;
} TlOrigin;

/* An error's message leaves out the origin's name. Unknown data is TL_ERROR_NOT_A_TRACE. */
bool tl_import_stream(TlImporter *importer, const TlOrigin *origin, GInputStream *stream,
                      GError **error);

/* Loads the files as one trace, or else each that is a trace. With @as_whole, it fails and sets no
 * error unless they are one. */
bool tl_import_files(TlImporter *importer, const TlOrigin *origin, TlFileSet *files, bool as_whole,
                     GError **error);
