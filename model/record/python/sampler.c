#include "record/python/sampler.h"

#include "base/error.h"
#include "record/proc.h"
#include "record/python/process.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>

#define MILLISECOND (TL_NS_PER_SECOND / 1000)
/* Not a round number, so that it does not keep step with the program's own timers. */
#define DEFAULT_RATE 499
/* Children are looked for often while the family is changing, since that is when more are born. */
#define MIN_CHILDREN_INTERVAL (20 * MILLISECOND)
#define MAX_CHILDREN_INTERVAL (200 * MILLISECOND)
/* A new process is likely to execute Python soon, and an old one is not. */
#define SEARCHES_AN_AGE 16
#define MAX_SEARCH_INTERVAL (100 * MILLISECOND)
/* Of a longer pause in sampling, as when the recorder was stopped, nothing is claimed. */
#define MAX_DELAY (250 * MILLISECOND)
/* How long a process that is given by its id may take to show some Python. */
#define PATIENCE (2000 * MILLISECOND)
/* While it is being loaded, any interpreter looks like an unknown build. */
#define LOADING_TIME (100 * MILLISECOND)

typedef struct {
  int pid;
  /* NULL while it runs something else. */
  TlPythonProcess *python;
  bool refused;
  gint64 found;
  gint64 next_search;
  /* When it first looked like an unknown build, or 0. */
  gint64 odd_since;
} Member;

typedef struct {
  TlPythonTools tools;
  TlPythonFinder *finder;
  int pid;
  bool launched;
  gint64 started;
  gint64 last_tick;
  gint64 max_period;
  /* The target and its descendants, in the order in which they were found, and their ids. */
  GArray *family;
  GHashTable *pids;
  gint64 last_birth;
  gint64 next_children;
  bool saw_python;
  /* The likeliest reason, should no Python turn up. */
  GError *obstacle;
} Sampler;

static void
add_member(Sampler *sampler, int pid, gint64 now)
{
  if (!g_hash_table_add(sampler->pids, GINT_TO_POINTER(pid)))
    return;
  g_array_append_vals(sampler->family, &(Member){.pid = pid, .found = now}, 1);
  sampler->last_birth = now;
}

static void
leave_python(Member *member, gint64 now)
{
  if (member->python)
    tl_python_process_close(g_steal_pointer(&member->python), now);
  member->found = member->next_search = now;
  member->odd_since = 0;
}

static void
update_family(Sampler *sampler, gint64 now)
{
  for (guint i = 0; i < sampler->family->len;) {
    Member *member = &g_array_index(sampler->family, Member, i);

    if (kill(member->pid, 0) != 0 && errno == ESRCH) {
      leave_python(member, now);
      if (!sampler->tools.is_shared)
        tl_recording_end_thread(sampler->tools.recording, member->pid, member->pid);
      g_hash_table_remove(sampler->pids, GINT_TO_POINTER(member->pid));
      g_array_remove_index_fast(sampler->family, i);
      continue;
    }

    g_autoptr(GArray) children = tl_proc_list_children(member->pid);
    for (guint child = 0; child < children->len; child++)
      add_member(sampler, g_array_index(children, int, child), now);
    i++;
  }
  sampler->next_children = now + CLAMP((now - sampler->last_birth) / SEARCHES_AN_AGE,
                                       MIN_CHILDREN_INTERVAL, MAX_CHILDREN_INTERVAL);
}

static bool
sample_member(Sampler *sampler, Member *member, gint64 now, GError **error)
{
  if (!member->python && !member->refused && now >= member->next_search) {
    TlPythonRuntime runtime;
    member->next_search = now + MIN((now - member->found) / SEARCHES_AN_AGE, MAX_SEARCH_INTERVAL);
    if (tl_python_finder_find(sampler->finder, sampler->tools.remote, member->pid, &runtime, error))
      member->python = tl_python_process_new(&sampler->tools, member->pid, &runtime);
  }
  if (!member->python)
    return false;
  if (tl_python_process_sample(member->python, now, error))
    return true;
  leave_python(member, now);
  return false;
}

static bool
may_be_loading(Member *member, const GError *obstacle, gint64 now)
{
  if (!g_error_matches(obstacle, TL_ERROR, TL_ERROR_DAMAGED))
    return false;
  if (!member->odd_since)
    member->odd_since = now;
  return now - member->odd_since < LOADING_TIME;
}

/* What is wrong with the target itself ends the recording. A descendant is only left out. */
static bool
survive(Sampler *sampler, Member *member, const GError *obstacle, GError **error)
{
  bool is_denied = g_error_matches(obstacle, G_FILE_ERROR, G_FILE_ERROR_ACCES);
  bool is_final = g_error_matches(obstacle, TL_ERROR, TL_ERROR_UNSUPPORTED);

  if (member->pid == sampler->pid && (is_final || (is_denied && !sampler->launched))) {
    g_propagate_error(error, g_error_copy(obstacle));
    return false;
  }
  if (is_final) {
    member->refused = true;
    tl_recording_count_problem(sampler->tools.recording, "unknown_python", 1, obstacle->message);
  }
  if (is_final || !g_error_matches(sampler->obstacle, TL_ERROR, TL_ERROR_UNSUPPORTED)) {
    g_clear_error(&sampler->obstacle);
    sampler->obstacle = g_error_copy(obstacle);
  }
  return true;
}

static bool
check_saw_python(Sampler *sampler, GError **error)
{
  bool has_samples = tl_recording_count_samples(sampler->tools.recording) > 0;

  if (sampler->saw_python && (has_samples || !sampler->launched))
    return true;
  if (sampler->obstacle && !sampler->saw_python)
    g_propagate_error(error, g_error_copy(sampler->obstacle));
  else if (sampler->launched)
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("The program ended before a sample caught it, or a child, running Python code"));
  else
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("Found no Python in process %d or its children"), sampler->pid);
  return false;
}

static gboolean
tick(gpointer state, gint64 now, GError **error)
{
  Sampler *sampler = state;

  /* Ticks are missed mostly while the program is busy, so counting them would favour its rests. But
   * the native sampler's unit is time, and the two must not be added. */
  if (!sampler->tools.is_shared)
    sampler->tools.period = CLAMP(now - sampler->last_tick, 1, sampler->max_period);
  sampler->last_tick = now;
  if (now >= sampler->next_children)
    update_family(sampler, now);

  for (guint i = 0; i < sampler->family->len; i++) {
    Member *member = &g_array_index(sampler->family, Member, i);
    g_autoptr(GError) obstacle = NULL;

    sampler->saw_python |= sample_member(sampler, member, now, &obstacle);
    if (obstacle && !may_be_loading(member, obstacle, now) &&
        !survive(sampler, member, obstacle, error))
      return false;
  }
  return sampler->launched || now < sampler->started + PATIENCE || check_saw_python(sampler, error);
}

/* A process may always read itself, unless the call is forbidden or missing altogether. */
static bool
check_reading_exists(GError **error)
{
  g_autoptr(TlRemote) remote = tl_remote_new();
  g_auto(TlReadPlan) plan = {0};
  guint8 byte = 0;

  tl_remote_fetch(remote, getpid(), &plan);
  if (tl_remote_read(remote, (guintptr)&byte, &byte, sizeof byte))
    return true;
  g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
              _("Cannot read the memory of any process (process_vm_readv: %s): give the container "
                "CAP_SYS_PTRACE, or record outside it"),
              g_strerror(tl_remote_get_failure(remote)));
  return false;
}

static gpointer
start(TlRecording *recording, const TlSamplerTarget *target, GError **error)
{
  if (!check_reading_exists(error))
    return NULL;

  Sampler *sampler = g_new0(Sampler, 1);

  sampler->tools = (TlPythonTools){recording, tl_remote_new(), tl_python_stacks_new(recording)};
  sampler->finder = tl_python_finder_new();
  sampler->pid = target->pid;
  sampler->launched = target->launched;
  sampler->started = sampler->last_tick = tl_recording_now();
  sampler->tools.is_shared = target->shared;
  sampler->max_period = TL_NS_PER_SECOND / target->rate + MAX_DELAY;
  sampler->family = g_array_new(false, false, sizeof(Member));
  sampler->pids = g_hash_table_new(NULL, NULL);
  add_member(sampler, target->pid, sampler->started);
  return sampler;
}

static gboolean
stop(gpointer state, gint64 now, GError **error)
{
  Sampler *sampler = state;
  bool saw_python = check_saw_python(sampler, error);

  for (guint i = 0; i < sampler->family->len; i++)
    leave_python(&g_array_index(sampler->family, Member, i), now);
  g_array_unref(sampler->family);
  g_hash_table_unref(sampler->pids);
  g_clear_error(&sampler->obstacle);
  tl_python_finder_free(sampler->finder);
  tl_python_stacks_free(sampler->tools.stacks);
  tl_remote_free(sampler->tools.remote);
  g_free(sampler);
  return saw_python;
}

const TlSampler tl_python_sampler = {
    .default_rate = DEFAULT_RATE,
    .start = start,
    .tick = tick,
    .stop = stop,
};
