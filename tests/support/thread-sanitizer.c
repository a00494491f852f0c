/* GLib locks with futexes, which ThreadSanitizer cannot see. The linker sends the project's calls
 * here, where each one also tells the sanitizer of the order that it guarantees, and no more. */
#include <glib.h>

#include <sanitizer/tsan_interface.h>

#define WRAP(Result, name, parameters)                                                             \
  Result __real_##name parameters;                                                                 \
  Result __wrap_##name parameters;                                                                 \
  Result __wrap_##name parameters

WRAP(void, g_mutex_lock, (GMutex * mutex))
{
  __real_g_mutex_lock(mutex);
  __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, (GMutex * mutex))
{
  __tsan_release(mutex);
  __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, (GCond * condition, GMutex *mutex))
{
  __tsan_release(mutex);
  __real_g_cond_wait(condition, mutex);
  __tsan_acquire(mutex);
}

WRAP(void, g_async_queue_push, (GAsyncQueue * queue, gpointer item))
{
  __tsan_release(item);
  __real_g_async_queue_push(queue, item);
}

static gpointer
acquire_item(gpointer item)
{
  if (item)
    __tsan_acquire(item);
  return item;
}

WRAP(gpointer, g_async_queue_pop, (GAsyncQueue * queue))
{
  return acquire_item(__real_g_async_queue_pop(queue));
}

WRAP(gpointer, g_async_queue_try_pop, (GAsyncQueue * queue))
{
  return acquire_item(__real_g_async_queue_try_pop(queue));
}

const char *__tsan_default_suppressions(void);

/* GAsyncQueue frees its own links under a lock that it takes inside GLib. */
const char *
__tsan_default_suppressions(void)
{
  return "race:g_queue_pop_tail\n";
}
