/* Finds binaries and their debugging information on this machine, and keeps them open. It reads
 * only regular files, and never the network. One thread at a time uses it and its binaries. */
#pragma once

#include "symbols/binary.h"

#include <gio/gio.h>

typedef struct TlBinaries TlBinaries;

/* @folders, which can be NULL, are searched with all below them for what a path does not give. */
TlBinaries *tl_binaries_new(const char *const *folders);
void tl_binaries_free(TlBinaries *binaries);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlBinaries, tl_binaries_free)

/* Replaces the folders, before anything is looked for. Cancelling cuts their search short. */
void tl_binaries_set_folders(TlBinaries *binaries, const char *const *folders,
                             GCancellable *cancellable);
bool tl_binaries_has_folders(const TlBinaries *binaries);

/* The binary with @build_id: at @path, among the system's debug files, or in the folders. With a
 * NULL or empty id, it is whatever is at @path now. The path "[vdso]" is the running kernel's.
 *
 * The binary belongs to @binaries. An error is a sentence for the `problem` table, which says
 * whether the file is missing, with G_FILE_ERROR, or is another build. */
TlBinary *tl_binaries_find(TlBinaries *binaries, const char *path, const TlBuildId *build_id,
                           GError **error);
/* The same for a trace, which may be of another machine: nothing is taken on trust. @link leads to
 * more places, and its checksum serves where there is no build id. */
TlBinary *tl_binaries_find_traced(TlBinaries *binaries, const char *path, const TlBuildId *build_id,
                                  const TlDebugLink *link, GError **error);

/* The `kind` in the `problem` table for an error of these two. */
const char *tl_binaries_problem_kind(const GError *error);
