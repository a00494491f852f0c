/* The files that were found in a folder or an archive, and the way to their bytes. */
#pragma once

#include "formats/folder.h"
#include "load/monitor.h"

#define TL_MAX_FILES 500000

typedef struct TlFileSet TlFileSet;

/* For the files under the folder @root. */
TlFileSet *tl_file_set_new_on_disk(const char *root, TlMonitor *monitor);
/* For files that lie one after another in the file @descriptor, which it takes. */
TlFileSet *tl_file_set_new_packed(int descriptor, TlMonitor *monitor);
void tl_file_set_free(TlFileSet *set);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFileSet, tl_file_set_free)

/* Whether a file or folder of that name is only the clutter of a desktop or a tool. */
bool tl_name_is_hidden(const char *name);

/* A later file with the same path takes the place of an earlier one. @offset is where a packed
 * file starts. */
bool tl_file_set_add(TlFileSet *set, const char *path, guint64 offset, guint64 size,
                     GError **error);
/* Adds a second name for @target, or skips it if there is no such file. */
bool tl_file_set_add_link(TlFileSet *set, const char *path, const char *target, GError **error);
/* Notes something that is there and cannot be read. */
bool tl_file_set_skip(TlFileSet *set, const char *path, const char *reason, GError **error);
/* A line for each, which starts with its path. */
const GPtrArray *tl_file_set_get_skipped(const TlFileSet *set);

/* Ends the adding. The folder's top is the deepest one that holds every file, so that wrapping
 * makes no difference. */
const TlFolder *tl_file_set_finish(TlFileSet *set);

/* For a file of that folder: its path as it was added, and its bytes. */
const char *tl_file_get_full_path(const TlFile *file);
GInputStream *tl_file_open_stream(const TlFile *file);
