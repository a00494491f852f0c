/* Exports into the running test's folder. */
#pragma once

#include "building.h"
#include "export/export.h"
#include "traces.h"

const TlExportFormat *find_format(const char *name);
/* These return the file's path. @changes can be NULL. */
const char *export_scope(const TlScope *scope, const char *format, TlExportChanges *changes);
const char *export_whole(TlTrace *trace, const char *format, TlExportChanges *changes);

char *read_file(const char *path);
/* "kind count" for each, joined by ", ". */
void assert_changes(const TlExportChanges *changes, const char *expected);
