/* Stops a job before it runs out of memory.
 *
 * No allocation can report a failure. A watched job is therefore cancelled while it still has the
 * room to wind down, and can then ask for the cause. Any thread can call these functions. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct TlMemoryWatch TlMemoryWatch;

TlMemoryWatch *tl_memory_watch_new(GCancellable *cancellable);
void tl_memory_watch_free(TlMemoryWatch *watch);
bool tl_memory_watch_check(TlMemoryWatch *watch, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMemoryWatch, tl_memory_watch_free)

/* Tells the watches that @size more bytes are about to be mapped, or to be parsed. Returns false if
 * memory is so short that they should go to disk. */
bool tl_memory_watches_expect(gsize size);

void tl_memory_watches_stop(const GError *cause);
