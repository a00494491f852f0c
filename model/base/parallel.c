#include "base/parallel.h"

#include "base/budget.h"

#include <stdatomic.h>

/* A thread has a stack of 8 MiB, and pieces at work that must fit in the reserve of a load. */
#define ROOM_FOR_A_THREAD ((guint64)64 << 20)

guint
tl_parallel_threads(void)
{
  const char *chosen = g_getenv("TRACELANE_THREADS");
  guint64 count = chosen ? g_ascii_strtoull(chosen, NULL, 10) : g_get_num_processors();

  return CLAMP(count, 1, TL_PARALLEL_MAX_THREADS);
}

static guint
count_affordable_threads(guint64 wanted)
{
  /* The counts below take system calls. */
  if (wanted <= 1)
    return 1;

  guint available = tl_parallel_threads();
  guint64 affordable = tl_memory_least_room() / ROOM_FOR_A_THREAD;
  return CLAMP(affordable, 1, MIN(available, wanted));
}

/* The calling thread is one of the @count, so the work gets done even if no other can start. */
static void
run_on_threads(guint count, GThreadFunc function, gpointer data)
{
  GThread *others[TL_PARALLEL_MAX_THREADS];
  guint n_others = 0;

  for (guint i = 1; i < count; i++) {
    GThread *thread = g_thread_try_new("worker", function, data, NULL);
    if (thread)
      others[n_others++] = thread;
  }
  function(data);
  while (n_others)
    g_thread_join(others[--n_others]);
}

typedef struct {
  atomic_size_t next;
  gsize count;
  void (*job)(gsize index, gpointer data);
  gpointer data;
} Loop;

static gpointer
run_loop(gpointer data)
{
  Loop *loop = data;

  for (gsize index = loop->next++; index < loop->count; index = loop->next++)
    loop->job(index, loop->data);
  return NULL;
}

void
tl_parallel_for(gsize count, void (*job)(gsize index, gpointer data), gpointer data)
{
  Loop loop = {.count = count, .job = job, .data = data};

  run_on_threads(count_affordable_threads(count), run_loop, &loop);
}

/* With more workers than threads, a thread can go on while an earlier piece is still at work. */
#define WORKERS_PER_THREAD 2

typedef struct {
  const TlPipeline *stages;
  gpointer data;
  /* What commits touch is often as large as a core's cache, so it stays on one thread. */
  GThread *committer;
  guint n_workers;

  GMutex lock;
  GCond changed;
  /* Piece N is with worker N modulo their number. */
  gpointer workers[TL_PARALLEL_MAX_THREADS];
  bool worked[TL_PARALLEL_MAX_THREADS];
  guint64 n_taken;
  guint64 n_committed;
  guint64 n_settled;
  bool taking;
  bool settling;
  bool exhausted;
  bool stopped;
} Run;

/* These three hold the lock except while a stage runs. */

static void
take_and_work(Run *run)
{
  guint slot = run->n_taken % run->n_workers;

  run->taking = true;
  g_mutex_unlock(&run->lock);
  if (!run->workers[slot])
    run->workers[slot] = run->stages->new_worker(run->data);
  bool taken = run->stages->take(run->workers[slot], run->data);
  g_mutex_lock(&run->lock);
  run->taking = false;
  run->exhausted |= !taken;
  if (!taken)
    return;

  run->n_taken++;
  g_cond_broadcast(&run->changed);
  g_mutex_unlock(&run->lock);
  run->stages->work(run->workers[slot]);
  g_mutex_lock(&run->lock);
  run->worked[slot] = true;
}

static void
commit(Run *run)
{
  guint slot = run->n_committed % run->n_workers;

  g_mutex_unlock(&run->lock);
  bool wants_more = run->stages->commit(run->workers[slot], run->data);
  g_mutex_lock(&run->lock);
  run->stopped = !wants_more;
  run->worked[slot] = false;
  run->n_committed++;
  run->n_settled += !run->stages->settle;
}

static void
settle(Run *run)
{
  gpointer worker = run->workers[run->n_settled % run->n_workers];

  run->settling = true;
  g_mutex_unlock(&run->lock);
  run->stages->settle(worker);
  g_mutex_lock(&run->lock);
  run->settling = false;
  run->n_settled++;
}

static gpointer
run_stages(gpointer data)
{
  Run *run = data;
  bool commits = g_thread_self() == run->committer;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);

  while (!run->stopped && (!run->exhausted || run->n_settled < run->n_taken)) {
    bool can_settle = !run->settling && run->n_settled < run->n_committed;
    bool can_take =
        !run->exhausted && !run->taking && run->n_taken - run->n_settled < run->n_workers;

    /* The committer leaves settling to the others while it can, to keep its own cache. */
    if (commits && run->worked[run->n_committed % run->n_workers]) {
      commit(run);
    } else if (can_take && (commits || !can_settle)) {
      take_and_work(run);
    } else if (can_settle) {
      settle(run);
    } else {
      g_cond_wait(&run->changed, &run->lock);
      continue;
    }
    g_cond_broadcast(&run->changed);
  }
  return NULL;
}

void
tl_pipeline_run(const TlPipeline *pipeline, gpointer data)
{
  guint n_threads =
      count_affordable_threads(pipeline->max_threads ? pipeline->max_threads : G_MAXUINT);
  guint per_thread = WORKERS_PER_THREAD + (pipeline->settle != NULL);
  guint n_workers = n_threads == 1 ? 1 : MIN(n_threads * per_thread, TL_PARALLEL_MAX_THREADS);
  Run run = {pipeline, data, g_thread_self(), n_workers};

  g_mutex_init(&run.lock);
  g_cond_init(&run.changed);
  run_on_threads(n_threads, run_stages, &run);
  for (guint slot = 0; slot < n_workers; slot++)
    g_clear_pointer(&run.workers[slot], pipeline->free_worker);
  g_cond_clear(&run.changed);
  g_mutex_clear(&run.lock);
}
