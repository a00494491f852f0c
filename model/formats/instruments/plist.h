/* Parses property lists with libplist, which trusts its input: it recurses as deep as a list
 * nests, and copies a shared object for each use. */
#pragma once

#include "base/memory.h"

#include <plist/plist.h>

/* Takes a binary list, or an XML one with few containers. Returns NULL for one that is damaged,
 * nests too deep or would expand too far. Free the result with plist_free(). */
plist_t tl_xctrace_plist_parse(const TlBuffer *content);

/* The items of an array, or none. Asking libplist for each by its index would be quadratic. */
GPtrArray *tl_xctrace_plist_items(plist_t array);
