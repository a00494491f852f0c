#include "load/monitor.h"

#include "base/error.h"
#include "base/memory-watch.h"
#include "formats/expansion.h"
#include "load/stream.h"

#include <glib/gi18n-lib.h>

#define SMALLEST_STEP 0.002
#define BYTES_BETWEEN_PULSES (4 << 20)

struct TlMonitor {
  TlLoadOptions options;
  /* Cancelled by the user's, and when there is no more room for the trace. */
  GCancellable *cancellable;
  GCancellable *users_cancellable;
  gulong cancel_handler;
  TlMemoryWatch *memory_watch;

  GMutex mutex;
  double fraction;
  double end;
  double reported;
  bool size_is_known;
  guint64 bytes_left;
  guint64 bytes_since_pulse;
  guint64 input_bytes;
  guint64 growth;
  bool expands_too_far;
};

TlMonitor *
tl_monitor_new(const TlLoadOptions *options, GCancellable *cancellable)
{
  TlMonitor *monitor = g_new0(TlMonitor, 1);

  monitor->options = *options;
  monitor->cancellable = g_cancellable_new();
  monitor->users_cancellable = cancellable;
  monitor->cancel_handler = tl_cancel_along(cancellable, monitor->cancellable);
  monitor->memory_watch = tl_memory_watch_new(monitor->cancellable);
  g_mutex_init(&monitor->mutex);
  return monitor;
}

void
tl_monitor_free(TlMonitor *monitor)
{
  tl_memory_watch_free(monitor->memory_watch);
  g_cancellable_disconnect(monitor->users_cancellable, monitor->cancel_handler);
  g_object_unref(monitor->cancellable);
  g_mutex_clear(&monitor->mutex);
  g_free(monitor);
}

GCancellable *
tl_monitor_get_cancellable(TlMonitor *monitor)
{
  return monitor->cancellable;
}

void
tl_monitor_begin(TlMonitor *monitor, double end)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  monitor->fraction = monitor->end;
  monitor->end = end;
  monitor->size_is_known = false;
  monitor->bytes_left = 0;
  monitor->input_bytes = 0;
  monitor->growth = 0;
}

guint64
tl_monitor_expect(TlMonitor *monitor, gint64 more)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  guint64 before = monitor->bytes_left;

  monitor->bytes_left = more < 0 && before < (guint64)-more ? 0 : before + more;
  monitor->size_is_known |= more > 0;
  return before;
}

static void
notify(TlMonitor *monitor, double fraction)
{
  monitor->reported = MAX(monitor->reported, fraction);
  if (monitor->options.progress)
    monitor->options.progress(fraction, monitor->options.progress_data);
}

void
tl_monitor_report(TlMonitor *monitor, double fraction)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  notify(monitor, MAX(monitor->reported, fraction));
}

static void
pulse(TlMonitor *monitor, gsize size)
{
  if (monitor->bytes_since_pulse == 0)
    notify(monitor, -1);
  monitor->bytes_since_pulse += size;
  if (monitor->bytes_since_pulse >= BYTES_BETWEEN_PULSES)
    monitor->bytes_since_pulse = 0;
}

/* Covers its share of the way that is left, so that the fraction never falls when more bytes turn
 * up. */
static void
advance(TlMonitor *monitor, gsize size)
{
  if (!monitor->size_is_known) {
    pulse(monitor, size);
    return;
  }
  if (monitor->bytes_left == 0)
    return;

  guint64 step = MIN(size, monitor->bytes_left);
  monitor->fraction += (monitor->end - monitor->fraction) * step / monitor->bytes_left;
  monitor->bytes_left -= step;
  if (monitor->fraction >= monitor->reported + SMALLEST_STEP)
    notify(monitor, monitor->fraction);
}

static bool
check_locked(TlMonitor *monitor, GError **error)
{
  if (monitor->expands_too_far) {
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT,
                _("it unpacks to more than %d times its size, which is the limit; unpack it first "
                  "if it really is a trace"),
                TL_EXPANSION_RATIO);
    return false;
  }
  return !g_cancellable_is_cancelled(monitor->cancellable) ||
         (tl_memory_watch_check(monitor->memory_watch, error) &&
          !g_cancellable_set_error_if_cancelled(monitor->cancellable, error));
}

bool
tl_monitor_count_input(TlMonitor *monitor, gsize size, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  monitor->input_bytes += size;
  tl_memory_watches_expect(size);
  advance(monitor, size);
  return check_locked(monitor, error);
}

bool
tl_monitor_count_extracted(TlMonitor *monitor, gsize size, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  tl_memory_watches_expect(size);
  advance(monitor, size);
  return check_locked(monitor, error);
}

bool
tl_monitor_count_growth(TlMonitor *monitor, guint64 size, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  monitor->growth += size;
  tl_memory_watches_expect(size);
  if (tl_expands_too_far(monitor->growth, monitor->input_bytes))
    monitor->expands_too_far = true;
  return check_locked(monitor, error);
}

bool
tl_monitor_check(TlMonitor *monitor, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  return check_locked(monitor, error);
}
