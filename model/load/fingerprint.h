/* Tells traces apart by their content, whatever their names, places and packing.
 *
 * Notes are filed under it, so it must stay the same in every release. It is the SHA-256 of the
 * first mebibyte, of 1 KiB in every further 256, and of the size. For a folder it is that of the
 * name, size and first 4 KiB of each data file, or of all files unless there are several. A data
 * file has no suffix, and either has a NUL in those bytes or is called "metadata". */
#pragma once

#include "formats/folder.h"

typedef struct TlFingerprinter TlFingerprinter;

TlFingerprinter *tl_fingerprinter_new(GInputStream *source);
void tl_fingerprinter_free(TlFingerprinter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFingerprinter, tl_fingerprinter_free)

/* To be read in place of the source. */
GInputStream *tl_fingerprinter_get_stream(TlFingerprinter *self);
/* Reads what is left, and returns a new string. */
char *tl_fingerprinter_finish(TlFingerprinter *self, GCancellable *cancellable);

char *tl_fingerprint_folder(const TlFolder *folder);
