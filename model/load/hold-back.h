#pragma once

#include <gio/gio.h>

/* Gives the bytes of @unpacked, but holds them back for as long as they are on course for the limit
 * on expansion. Unpacking is much faster than parsing, so a bomb is refused that much sooner.
 * @n_packed counts the bytes that @unpacked has used, and lives as long as it does. */
GInputStream *tl_hold_back_new(GInputStream *unpacked, const guint64 *n_packed);
