/* json-glib, for a stranger's text. */
#pragma once

#include <json-glib/json-glib.h>

/* Fails with TL_ERROR_LIMIT unless the text is one object that nests no deeper than @max_depth,
 * and with TL_ERROR_DAMAGED if that is not valid. */
JsonNode *tl_json_parse_object(const char *text, gsize size, int max_depth, GError **error);
