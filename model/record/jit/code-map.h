/* The generated code that is alive in one process, as one source reports it. */
#pragma once

#include "record/jit/event.h"
#include "symbols/frame.h"

typedef struct TlCodeMap TlCodeMap;

TlCodeMap *tl_code_map_new(void);
void tl_code_map_free(TlCodeMap *map);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCodeMap, tl_code_map_free)

/* Returns false for an event that makes no sense, such as a load with no name or no bytes. */
bool tl_code_map_apply(TlCodeMap *map, const TlCodeEvent *event);

/* The frames and @module, which can become NULL, last until the next call on the map. */
TlSourceFrames tl_code_map_resolve(TlCodeMap *map, guint64 address, const char **module);
