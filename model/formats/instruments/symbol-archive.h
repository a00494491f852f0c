/* The symbols of one image, from a .symbolsarchive file. */
#pragma once

#include "formats/instruments/images.h"

typedef struct TlXctraceSymbolArchive TlXctraceSymbolArchive;

/* It has no symbols if the bundle lacks the file. */
TlXctraceSymbolArchive *tl_xctrace_symbol_archive_new(TlXctraceBundle *bundle, const guint8 *uuid);
void tl_xctrace_symbol_archive_free(TlXctraceSymbolArchive *archive);

/* The name of the function that holds @address in @image, or NULL. */
const char *tl_xctrace_symbol_archive_find(const TlXctraceSymbolArchive *archive,
                                           const TlXctraceImage *image, guint64 address);
