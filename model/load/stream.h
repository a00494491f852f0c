/* A GInputStream made from a function, so that each layer of the loader need not be a class. */
#pragma once

#include <gio/gio.h>

typedef gssize (*TlReadFunc)(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable,
                             GError **error);

/* @free_state can be NULL. */
GInputStream *tl_stream_new(TlReadFunc read, gpointer state, GDestroyNotify free_state);

/* These are TL_ERROR_DAMAGED. @kind is a name such as "gzip". */
void tl_set_cut_error(GError **error, const char *kind, guint64 offset);
void tl_set_invalid_error(GError **error, const char *kind, guint64 offset, const char *cause);

/* Cancels @follower when @leader, which can be NULL, is cancelled. Returns the handler for
 * g_cancellable_disconnect(). */
gulong tl_cancel_along(GCancellable *leader, GCancellable *follower);
