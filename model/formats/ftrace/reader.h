/* Turns pieces of ftrace text into records, on every core. */
#pragma once

#include "build/records.h"
#include "formats/format.h"
#include "formats/text/lines.h"

/* What some lines held besides their records. */
typedef struct {
  guint64 n_events;
  guint64 n_ticked;
  guint64 n_lost;
  guint64 n_overwritten;
  guint64 n_graph_lines;
  guint64 n_unknown;
  /* Line numbers, or 0. */
  guint64 first_unknown;
  guint64 cut_line;
} TlFtraceTally;

/* Fills @piece with the next lines, or returns false. */
typedef bool (*TlFtraceSource)(gpointer data, TlLinePiece *piece);

typedef struct {
  TlImport *import;
  TlRecords *records;
  TlFtraceTally tally;
  TlFtraceSource source;
  gpointer source_data;
} TlFtraceReader;

void tl_ftrace_reader_init(TlFtraceReader *reader, TlImport *import);
void tl_ftrace_reader_clear(TlFtraceReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlFtraceReader, tl_ftrace_reader_clear)

/* Reads until @source returns false. It can be called again, with more text of the same trace. */
void tl_ftrace_reader_read(TlFtraceReader *reader, TlFtraceSource source, gpointer data);
/* Fails if there was no event. */
bool tl_ftrace_reader_finish(TlFtraceReader *reader, GError **error);
