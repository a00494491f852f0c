/* CTF 2's field classes, and the properties that they are made of. Only the first failure is
 * kept, and a function that fails returns something harmless. */
#pragma once

#include "formats/ctf/metadata.h"

#include <json-glib/json-glib.h>

typedef struct {
  TlCtfMetadata *metadata;
  /* Names to TlCtfType. */
  GHashTable *aliases;
  GError *error;
} TlFragmentParser;

void tl_fragment_fail(TlFragmentParser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* @owner can be NULL or any node. A property that is missing gives NULL or @fallback. */
JsonNode *tl_fragment_property(JsonNode *owner, const char *name);
const char *tl_fragment_text(TlFragmentParser *parser, JsonNode *owner, const char *name);
guint64 tl_fragment_number(TlFragmentParser *parser, JsonNode *owner, const char *name,
                           guint64 fallback);
const TlCtfType *tl_fragment_type(TlFragmentParser *parser, JsonNode *owner, const char *name);

/* @array can be NULL or any node. Returns NULL past the end. */
JsonNode *tl_fragment_item(JsonNode *array, guint index);
/* These take any node, and fail unless it is of their kind. */
guint64 tl_fragment_as_number(TlFragmentParser *parser, JsonNode *node);
const char *tl_fragment_as_text(TlFragmentParser *parser, JsonNode *node);
