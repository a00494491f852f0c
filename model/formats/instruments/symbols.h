/* Turns the addresses of a bundle's run into frames, by whichever symbols its version keeps. They
 * are read when a process or an image is first asked about. */
#pragma once

#include "formats/instruments/keyed-archive.h"

typedef struct TlXctraceSymbols TlXctraceSymbols;

/* @run_data is the run's dictionary in @form, which must outlive the result. */
TlXctraceSymbols *tl_xctrace_symbols_new(TlKeyedArchive *form, plist_t run_data);
void tl_xctrace_symbols_free(TlXctraceSymbols *symbols);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceSymbols, tl_xctrace_symbols_free)

TlFrameId tl_xctrace_symbols_frame(TlXctraceSymbols *symbols, gint64 pid, guint64 address);
