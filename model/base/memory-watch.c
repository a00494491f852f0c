#include "base/memory-watch.h"

#include "base/budget.h"

#include <glib/gi18n-lib.h>

#define LEAST_RESERVE ((guint64)16 << 20)
#define GREATEST_RESERVE ((guint64)256 << 20)
#define RESERVE_DIVISOR 8
/* The room is measured again when this fraction of the spare room has been announced. It is small
 * because what malloc() gives out is not announced. */
#define MEASURING_DIVISOR 32

struct TlMemoryWatch {
  GCancellable *cancellable;
  GError *failure;
  /* The job stops when it leaves less than this. 0 where there is no cap. */
  guint64 reserves[TL_N_CAPS];
};

static GMutex lock;
static GSList *watches;
static guint64 bytes_until_measuring;

static guint64
choose_reserve(TlMemoryCap cap)
{
  guint64 room = tl_memory_room(cap);

  if (room == TL_UNCAPPED)
    return 0;
  /* In one step, all that the job holds can double, and the disk is no help. */
  if (cap == TL_CAP_ADDRESS_SPACE)
    return room / 2 + LEAST_RESERVE;
  return CLAMP(room / RESERVE_DIVISOR, LEAST_RESERVE, GREATEST_RESERVE);
}

TlMemoryWatch *
tl_memory_watch_new(GCancellable *cancellable)
{
  TlMemoryWatch *watch = g_new0(TlMemoryWatch, 1);

  watch->cancellable = g_object_ref(cancellable);
  for (TlMemoryCap cap = 0; cap < TL_N_CAPS; cap++)
    watch->reserves[cap] = choose_reserve(cap);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  watches = g_slist_prepend(watches, watch);
  bytes_until_measuring = 0;
  return watch;
}

void
tl_memory_watch_free(TlMemoryWatch *watch)
{
  g_mutex_lock(&lock);
  watches = g_slist_remove(watches, watch);
  g_mutex_unlock(&lock);
  g_clear_error(&watch->failure);
  g_object_unref(watch->cancellable);
  g_free(watch);
}

bool
tl_memory_watch_check(TlMemoryWatch *watch, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

  if (watch->failure)
    g_set_error(error, G_IO_ERROR, watch->failure->code, _("too large for memory, and %s"),
                watch->failure->message);
  return !watch->failure;
}

static void
stop(TlMemoryWatch *watch, int code, const char *cause)
{
  if (!watch->failure)
    watch->failure = g_error_new_literal(G_IO_ERROR, code, cause);
  g_cancellable_cancel(watch->cancellable);
}

void
tl_memory_watches_stop(const GError *cause)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

  for (const GSList *link = watches; link; link = link->next)
    stop(link->data, cause->code, cause->message);
}

static bool
measure(TlMemoryWatch *watch, TlMemoryCap cap, gsize size)
{
  static const char *const causes[TL_N_CAPS] = {
      [TL_CAP_ADDRESS_SPACE] = N_("“ulimit -v” allows no more"),
      [TL_CAP_DATA] = N_("“ulimit -d” allows no more"),
      [TL_CAP_CONTROL_GROUP] = N_("the container or control group allows no more"),
  };
  bool can_spill = cap != TL_CAP_ADDRESS_SPACE;
  guint64 room = tl_memory_room(cap);
  guint64 reserve = watch->reserves[cap];
  /* Blocks go to disk early, which leaves a second reserve to what cannot. */
  guint64 wanted = size + (can_spill ? 2 * reserve : reserve);

  if (room < (can_spill ? reserve : wanted))
    stop(watch, G_IO_ERROR_NO_SPACE, _(causes[cap]));
  bytes_until_measuring =
      MIN(bytes_until_measuring, (room - MIN(room, wanted)) / MEASURING_DIVISOR);
  return !can_spill || room >= wanted;
}

bool
tl_memory_watches_expect(gsize size)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  bool fits = true;

  if (size < bytes_until_measuring) {
    bytes_until_measuring -= size;
    return true;
  }

  bytes_until_measuring = G_MAXUINT64;
  for (const GSList *link = watches; link; link = link->next) {
    TlMemoryWatch *watch = link->data;

    for (TlMemoryCap cap = 0; cap < TL_N_CAPS; cap++)
      fits &= !watch->reserves[cap] || measure(watch, cap, size);
  }
  return fits;
}
