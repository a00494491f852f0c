#include "job.h"

typedef struct {
  const TlJob *job;
  GCancellable **slot;
  gpointer input;
  gpointer owner;
} Request;

static void
run_request(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  gpointer result = request->job->run(request->input, cancellable, &error);

  if (error)
    g_task_return_error(task, error);
  else
    g_task_return_pointer(task, result, result ? request->job->free_result : NULL);
}

static void
finish_request(GObject *source, GAsyncResult *outcome, gpointer data)
{
  GTask *task = G_TASK(outcome);
  g_autofree Request *request = data;

  /* The owner, and the slot with it, may be gone once the job is cancelled. */
  if (!g_cancellable_is_cancelled(g_task_get_cancellable(task))) {
    g_autoptr(GError) error = NULL;
    gpointer result = g_task_propagate_pointer(task, &error);

    g_clear_object(request->slot);
    request->job->done(request->owner, result, error);
  }
  if (request->job->free_input)
    request->job->free_input(request->input);
}

void
tl_job_start(GCancellable **slot, const TlJob *job, gpointer input, gpointer owner)
{
  Request *request = g_new(Request, 1);

  tl_job_cancel(slot);
  *slot = g_cancellable_new();
  *request = (Request){job, slot, input, owner};

  g_autoptr(GTask) task = g_task_new(NULL, *slot, finish_request, request);
  g_task_set_task_data(task, request, NULL);
  g_task_run_in_thread(task, run_request);
}

void
tl_job_cancel(GCancellable **slot)
{
  g_cancellable_cancel(*slot);
  g_clear_object(slot);
}

typedef struct {
  gpointer data;
  GDestroyNotify destroy;
} Litter;

static void
destroy_litter(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Litter *litter = data;

  litter->destroy(litter->data);
  g_task_return_boolean(task, TRUE);
}

void
tl_job_discard(gpointer data, GDestroyNotify destroy)
{
  if (!data)
    return;

  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_set_task_data(task, g_memdup2(&(Litter){data, destroy}, sizeof(Litter)), g_free);
  g_task_run_in_thread(task, destroy_litter);
}
