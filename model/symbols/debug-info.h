/* Source lines and inlined calls, from DWARF. */
#pragma once

#include "symbols/debug-files.h"
#include "symbols/frame.h"

#include <elfutils/libdw.h>

typedef struct TlDebugInfo TlDebugInfo;

/* Returns NULL if @file, which must outlive the result, has no DWARF that can be read. */
TlDebugInfo *tl_debug_info_new(const TlElfFile *file, TlDebugFiles *files);
void tl_debug_info_free(TlDebugInfo *info);

/* Those of .debug_frame, or NULL. */
Dwarf_CFI *tl_debug_info_call_frames(TlDebugInfo *info);

typedef struct {
  /* The linker's name if there is one. Each can be NULL. */
  const char *function;
  const char *file;
  /* What the file is relative to, unless it is absolute. */
  const char *folder;
  guint32 line;
} TlDebugFrame;

/* Fills at least one frame, from the outermost, and returns their number. */
guint tl_debug_info_find(TlDebugInfo *info, guint64 address,
                         TlDebugFrame frames[TL_MAX_SOURCE_FRAMES]);
