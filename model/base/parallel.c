#include "base/parallel.h"

#include <stdatomic.h>

guint
tl_parallel_threads(void)
{
  const char *chosen = g_getenv("TRACELANE_THREADS");
  guint64 count = chosen ? g_ascii_strtoull(chosen, NULL, 10) : g_get_num_processors();

  return CLAMP(count, 1, TL_PARALLEL_MAX_THREADS);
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
  guint threads = tl_parallel_threads();

  run_on_threads(MIN(threads, count), run_loop, &loop);
}

typedef struct {
  const TlPipeline *stages;
  gpointer data;
  GMutex take_lock;
  guint64 n_taken;
  bool exhausted;
  GMutex commit_lock;
  GCond committed;
  guint64 n_committed;
  atomic_bool stopped;
} Run;

static bool
take_piece(Run *run, gpointer worker, guint64 *turn)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->take_lock);

  run->exhausted = run->exhausted || run->stopped || !run->stages->take(worker, run->data);
  if (!run->exhausted)
    *turn = run->n_taken++;
  return !run->exhausted;
}

static void
commit_piece(Run *run, gpointer worker, guint64 turn)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->commit_lock);

  while (run->n_committed != turn)
    g_cond_wait(&run->committed, &run->commit_lock);
  if (!run->stopped && !run->stages->commit(worker, run->data))
    run->stopped = true;
  run->n_committed++;
  g_cond_broadcast(&run->committed);
}

static gpointer
run_worker(gpointer data)
{
  Run *run = data;
  guint64 turn = 0;

  g_mutex_lock(&run->take_lock);
  gpointer worker = run->stages->new_worker(run->data);
  g_mutex_unlock(&run->take_lock);

  while (take_piece(run, worker, &turn)) {
    run->stages->work(worker);
    commit_piece(run, worker, turn);
  }
  run->stages->free_worker(worker);
  return NULL;
}

void
tl_pipeline_run(const TlPipeline *pipeline, gpointer data)
{
  Run run = {.stages = pipeline, .data = data};

  g_mutex_init(&run.take_lock);
  g_mutex_init(&run.commit_lock);
  g_cond_init(&run.committed);
  run_on_threads(tl_parallel_threads(), run_worker, &run);
  g_cond_clear(&run.committed);
  g_mutex_clear(&run.commit_lock);
  g_mutex_clear(&run.take_lock);
}
