/* The symbols of one process as Instruments 8 to 11 keep them: a list in form.template of the
 * functions that were sampled, with the line of each sampled address. */
#pragma once

#include "base/map.h"
#include "formats/instruments/keyed-archive.h"

typedef struct {
  TlBuffer frames;
  /* From an address to its place in the frames, from 1. */
  TlMap lines;
  TlBuffer functions;
} TlXctraceSymbolList;

/* @symbols is a PFTPersistentSymbols, or NULL. */
TlXctraceSymbolList *tl_xctrace_symbol_list_new(TlKeyedArchive *form, plist_t symbols);
void tl_xctrace_symbol_list_free(TlXctraceSymbolList *list);

/* Fills in what is known of the frame's address. Returns false if that is nothing. */
bool tl_xctrace_symbol_list_describe(const TlXctraceSymbolList *list, TlFrame *frame);
