/* Reads the rows of a store. */
#pragma once

#include "formats/instruments/store-layout.h"
#include "formats/instruments/tables.h"

/* Adds the store to @tables, as far as it is whole. Returns the number of rows. */
guint64 tl_xctrace_store_load(const TlXctraceStore *store, TlXctraceBundle *bundle,
                              TlXctraceRunValues *values, TlXctraceTables *tables);
