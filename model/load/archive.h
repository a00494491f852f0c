/* Tar and zip archives. */
#pragma once

#include "load/file-set.h"

/* "tar" or "zip" if data that starts with @head is an archive, or else NULL. */
const char *tl_archive_detect(const char *head, gsize size);

/* Copies the files into one temporary file that has no name, so that no path in an archive is ever
 * written to. If only some could be read, it succeeds and sets @damage. */
TlFileSet *tl_archive_extract(const char *kind, GInputStream *stream, TlMonitor *monitor,
                              GError **damage, GError **error);
