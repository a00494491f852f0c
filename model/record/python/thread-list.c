#include "record/python/thread-list.h"

#include "record/python/chain.h"

/* Of interpreters and threads together. It also ends a walk around a stale ring. */
#define MAX_LISTED 65536

typedef struct {
  bool enabled;
  guint64 holder;
} Gil;

static guint64
find_gil(const TlPythonRuntime *runtime, TlRemote *remote, guint64 interpreter)
{
  int offset = runtime->layout.interpreter.gil;
  return offset == TL_ABSENT ? runtime->gil : tl_remote_word(remote, interpreter + offset);
}

static Gil
read_gil(const TlPythonRuntime *runtime, TlRemote *remote, guint64 interpreter)
{
  const TlPythonLayout *layout = &runtime->layout;

  if (runtime->gil_holder)
    return (Gil){true, tl_remote_word(remote, runtime->gil_holder)};

  guint64 gil = find_gil(runtime, remote, interpreter);
  bool is_locked = tl_remote_int(remote, gil + layout->gil.locked) == 1;
  return (Gil){
      .enabled =
          layout->gil.enabled == TL_ABSENT || tl_remote_int(remote, gil + layout->gil.enabled),
      .holder = is_locked ? tl_remote_word(remote, gil + layout->gil.holder) : 0,
  };
}

static bool
list_interpreter(const TlPythonRuntime *runtime, TlRemote *remote, guint64 interpreter,
                 GArray *threads, guint *n_seen)
{
  const TlPythonLayout *layout = &runtime->layout;
  Gil gil = read_gil(runtime, remote, interpreter);
  guint64 state = tl_remote_word(remote, interpreter + layout->interpreter.threads);

  for (; state; state = tl_remote_word(remote, state + layout->thread.next)) {
    if (++*n_seen > MAX_LISTED ||
        tl_remote_word(remote, state + layout->thread.interpreter) != interpreter)
      return false;

    TlListedThread thread = {interpreter, state, tl_remote_word(remote, state + layout->thread.id)};
    if (gil.enabled)
      thread.gil = state == gil.holder ? TL_GIL_HELD : TL_GIL_NOT_HELD;
    /* Until a thread starts, its state has the ids of the thread that made it. */
    if (thread.gil == TL_GIL_HELD || tl_python_has_frames((TlPythonHeap){remote, layout}, state))
      g_array_append_val(threads, thread);
  }
  return true;
}

bool
tl_python_list_threads(const TlPythonRuntime *runtime, TlRemote *remote, GArray *threads)
{
  guint64 interpreter = tl_remote_word(remote, runtime->interpreters);
  guint64 oldest = 0;
  guint n_seen = 0;

  g_array_set_size(threads, 0);
  while (interpreter) {
    if (++n_seen > MAX_LISTED || !list_interpreter(runtime, remote, interpreter, threads, &n_seen))
      return false;
    oldest = interpreter;
    interpreter = tl_remote_word(remote, interpreter + runtime->layout.interpreter.next);
  }

  /* The field lies next to the GIL's holder, and so proves that offset. */
  return threads->len == 0 || !runtime->main_interpreter ||
         tl_remote_word(remote, runtime->main_interpreter) == oldest;
}

/* Empty unless one GIL governs all the threads, and was last held by one of them. */
static TlGilHistory
read_history(const TlPythonRuntime *runtime, TlRemote *remote, const GArray *threads)
{
  const TlListedThread *items = (const TlListedThread *)threads->data;
  const TlPythonLayout *layout = &runtime->layout;

  if (threads->len == 0 || layout->gil.switches == TL_ABSENT || items[0].gil == TL_GIL_UNKNOWN ||
      items[0].interpreter != items[threads->len - 1].interpreter)
    return (TlGilHistory){0};

  guint64 gil = find_gil(runtime, remote, items[0].interpreter);
  guint64 holder = tl_remote_word(remote, gil + layout->gil.holder);
  for (guint i = 0; i < threads->len; i++) {
    if (items[i].state == holder)
      return (TlGilHistory){holder, tl_remote_word(remote, gil + layout->gil.switches)};
  }
  return (TlGilHistory){0};
}

/* The GIL counts how often it changed hands. If that was once at most, nobody else had it. */
void
tl_python_mark_unchanged(const TlPythonRuntime *runtime, TlRemote *remote, GArray *threads,
                         TlGilHistory *history)
{
  TlGilHistory before = *history;
  TlGilHistory now = *history = read_history(runtime, remote, threads);
  bool knows_holders = before.last_holder && now.last_holder &&
                       now.switches - before.switches == (now.last_holder != before.last_holder);

  for (guint i = 0; knows_holders && i < threads->len; i++) {
    TlListedThread *thread = &g_array_index(threads, TlListedThread, i);
    thread->is_unchanged = thread->state != before.last_holder && thread->state != now.last_holder;
  }
}

int
tl_python_read_tid(TlPythonHeap heap, const TlListedThread *thread, int place)
{
  /* Before 3.11, only the C library's record of the thread has it: glibc's, musl's, older musl's.
   * Early releases of 3.11 also leave the parent's id in place after a fork. */
  static const int in_record[TL_N_TID_PLACES - 1] = {720, 48, 56};
  int native_id = heap.layout->thread.native_id;

  if (place > 0)
    return tl_remote_int(heap.remote, thread->id + in_record[place - 1]);
  return native_id == TL_ABSENT ? 0 : tl_remote_int(heap.remote, thread->state + native_id);
}
