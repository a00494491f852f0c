/* Writes a trace, or a range of it, in another format. */
#pragma once

#include "analysis/scope.h"
#include "export/changes.h"
#include "export/output.h"

typedef struct TlExport TlExport;

typedef struct {
  /* As it is typed, and how its files' names end. */
  const char *name;
  const char *ending;
  /* These two are marked with N_(). The second says what it can and cannot hold. */
  const char *title;
  const char *summary;
  void (*write)(TlExport *export);
} TlExportFormat;

/* They end with one that has no name. */
extern const TlExportFormat tl_export_formats[];

typedef struct {
  const TlExportFormat *format;
  /* Only its range counts, and not its tracks. What is open at an edge is cut there. */
  const TlScope *scope;
  /* Optional. Called now and then, on the thread that exports. */
  void (*progress)(double fraction, gpointer data);
  gpointer progress_data;
} TlExportOptions;

/* Writes and finishes @output. It blocks, and can run on any thread. */
bool tl_export(const TlExportOptions *options, TlOutput *output, TlExportChanges *changes,
               GCancellable *cancellable, GError **error);
