/* Watches over a load: it reports progress, and says when to stop. Any thread can use it. */
#pragma once

#include "load/load.h"

#include <stdbool.h>

typedef struct TlMonitor TlMonitor;

TlMonitor *tl_monitor_new(const TlLoadOptions *options, GCancellable *cancellable);
void tl_monitor_free(TlMonitor *monitor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMonitor, tl_monitor_free)

GCancellable *tl_monitor_get_cancellable(TlMonitor *monitor);

/* Starts an input, whose reading takes the progress as far as @end. Progress is unknown until
 * there are bytes to expect. */
void tl_monitor_begin(TlMonitor *monitor, double end);
/* Changes the number of bytes that are left to read, and returns what it was. */
guint64 tl_monitor_expect(TlMonitor *monitor, gint64 more);
void tl_monitor_report(TlMonitor *monitor, double fraction);

/* These count bytes: of the user's own files, of files taken out of an archive, and of growth by
 * unpacking. Like tl_monitor_check(), they fail once the load must stop. */
bool tl_monitor_count_input(TlMonitor *monitor, gsize size, GError **error);
bool tl_monitor_count_extracted(TlMonitor *monitor, gsize size, GError **error);
bool tl_monitor_count_growth(TlMonitor *monitor, guint64 size, GError **error);

/* Fails after cancelling, with no memory or disk left, and past the limit on expansion. */
bool tl_monitor_check(TlMonitor *monitor, GError **error);
