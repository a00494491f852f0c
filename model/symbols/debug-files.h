/* The places where a build's other files can be. */
#pragma once

#include "symbols/elf-file.h"

#include <gio/gio.h>

typedef struct {
  /* NULL if there are none. */
  char **folders;
  GCancellable *cancellable;
  /* From a trimmed build id, as text, to an array of paths. It is made when first needed. */
  GHashTable *index;
} TlDebugFiles;

void tl_debug_files_clear(TlDebugFiles *files);

typedef struct {
  /* Where the binary is or was. */
  const char *path;
  /* If this is empty, the link's checksum identifies the file. */
  TlBuildId build_id;
  TlDebugLink link;
} TlWantedFile;

/* Each opens a file of that build, or returns NULL. The first prefers the binary as it runs, and
 * the second a file with DWARF, or else with a full symbol table. */
TlElfFile *tl_debug_files_find_binary(TlDebugFiles *files, const TlWantedFile *wanted);
TlElfFile *tl_debug_files_find_debug(TlDebugFiles *files, const TlWantedFile *wanted);
