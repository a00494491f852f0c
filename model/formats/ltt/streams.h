/* Finds the stream files of a trace in a folder. */
#pragma once

#include "formats/format.h"
#include "formats/ltt/block.h"
#include "formats/text/span.h"

typedef struct {
  const TlFile *file;
  /* Of its first block. */
  TlLttHeaderState state;
  TlLttBlock header;
  /* A file of the kernel has a channel and a CPU, and a usertrace a thread and its process. */
  TlSpan channel;
  gint32 cpu;
  /* From a flight recorder, which keeps only the latest blocks. */
  bool overwritten;
  gint64 tid;
  gint64 pid;
} TlLttStream;

typedef struct {
  /* TlLttStream items, in the order of their paths. */
  GArray *streams;
  /* The start of the paths of the trace's files: empty, or ending in a slash. */
  TlSpan root;
  /* The header that gives the version and the clock of the whole trace. */
  TlLttBlock header;
} TlLttFiles;

void tl_ltt_files_clear(TlLttFiles *files);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLttFiles, tl_ltt_files_clear)

bool tl_ltt_folder_has_streams(const TlFolder *folder);
/* Reports the files that look like streams and are left out. */
bool tl_ltt_files_find(TlLttFiles *files, const TlFolder *folder, TlBuilder *builder,
                       GError **error);

/* Whether it holds loads of facilities or definitions of markers. */
bool tl_ltt_stream_has_definitions(const TlLttStream *stream);
