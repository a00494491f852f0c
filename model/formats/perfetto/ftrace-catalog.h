/* What the numbers in kernel events stand for: the events that a trace describes itself, and the
 * kernel's symbols. Any thread can read it while no packet is being read. */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "formats/perfetto/wire.h"

typedef struct {
  /* By the number of the event's field. */
  GHashTable *layouts;
  /* From a generation and an id to a symbol's name. A sequence numbers its symbols afresh many
   * times a second, and bundles are transcribed later, so every generation is kept. */
  TlMap symbols;
  TlInterner names;
  guint32 n_generations;
} TlPfCatalog;

void tl_pf_catalog_init(TlPfCatalog *catalog);
void tl_pf_catalog_clear(TlPfCatalog *catalog);

/* Reads a bundle's GenericEventDescriptor. */
void tl_pf_catalog_describe(TlPfCatalog *catalog, TlWire descriptor);
/* Reads an InternedData message. If @generation is 0, the first symbol starts one. */
void tl_pf_catalog_add_symbols(TlPfCatalog *catalog, guint32 *generation, TlWire interned_data);

/* In the form of ftrace-events.h, or NULL. */
const char *tl_pf_catalog_layout(const TlPfCatalog *catalog, guint number);
/* Its bytes are NULL if the trace does not name it. */
TlInterned tl_pf_catalog_symbol(const TlPfCatalog *catalog, guint32 generation, guint64 iid);
