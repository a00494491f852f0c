#pragma once

#include <gio/gio.h>

#define TL_READ_AHEAD_SIZE ((gsize)8 << 20)

/* The bytes of @source, which another thread reads a few megabytes ahead. An error comes after the
 * bytes before it. */
GInputStream *tl_read_ahead_new(GInputStream *source, GCancellable *cancellable, GError **error);
