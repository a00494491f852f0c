#include "record/native/events.h"

#include "base/map.h"
#include "record/clock.h"
#include "record/proc.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MAX_RING_SIZE (8 << 20)
#define MIN_RING_SIZE (64 << 10)
#define MAX_TOTAL_RING_SIZE (128 << 20)
/* Of the stack that comes with a sample. A ring should hold a quarter of a second's samples. */
#define MAX_STACK_SIZE (32 << 10)
#define MIN_STACK_SIZE (8 << 10)
#define RING_FILLS_PER_SECOND 4

#define PARANOID_SETTING "/proc/sys/kernel/perf_event_paranoid"
/* The highest that lets users record their own programs. */
#define PARANOID_USER_ONLY 2

typedef struct perf_event_attr Attributes;

struct TlEvents {
  /* Of int. An event that is inherited can only be mapped for a single CPU. */
  GArray *cpus;
  /* For each CPU, an event that only holds the ring, so that the ring outlives any thread. */
  GArray *holders;
  GArray *watchers;
  TlRings *rings;

  Attributes clock;
  bool has_tracepoints;
  TlTracepoints tracepoints;
  TlMap tracepoint_ids;
};

static int
open_event(const Attributes *attributes, int tid, int cpu)
{
  return (int)syscall(SYS_perf_event_open, attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static void
close_event(gpointer event)
{
  close(*(int *)event);
}

static GArray *
new_event_list(void)
{
  GArray *events = g_array_new(FALSE, FALSE, sizeof(int));

  g_array_set_clear_func(events, close_event);
  return events;
}

static Attributes
attributes_of(guint32 type, guint64 config)
{
  return (Attributes){.type = type,
                      .size = sizeof(Attributes),
                      .config = config,
                      .sample_type = TL_PERF_COMMON_FIELDS,
                      .sample_id_all = true,
                      .use_clockid = true,
                      .clockid = CLOCK_MONOTONIC};
}

/* Refusals */

static char *
explain_refusal(int cause)
{
  g_autofree char *setting = NULL;
  g_file_get_contents(PARANOID_SETTING, &setting, NULL, NULL);

  int level = setting ? (int)g_ascii_strtoll(setting, NULL, 10) : 0;
  if (cause == EPERM || level <= PARANOID_USER_ONLY)
    return g_strdup(_("a container or security policy forbids perf_event_open; give the "
                      "container CAP_PERFMON, or record outside it"));
  return g_strdup_printf(_("kernel.perf_event_paranoid is %d; run “sudo sysctl "
                           "kernel.perf_event_paranoid=%d”, or record as root (in a container, "
                           "with CAP_PERFMON)"),
                         level, PARANOID_USER_ONLY);
}

static bool
fail_to_open(int cause, GError **error)
{
  if (cause == EACCES || cause == EPERM) {
    g_autofree char *advice = explain_refusal(cause);

    g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                _("the kernel does not permit sampling: %s"), advice);
  } else {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                _("the kernel cannot take samples: perf_event_open: %s"), g_strerror(cause));
  }
  return false;
}

/* The recorder may sample itself, so a refusal is about the thread. */
static bool
fail_to_watch(int cause, int tid, GError **error)
{
  if (cause == EACCES || cause == EPERM)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                _("process %d is another user’s or is protected; record it as root"), tid);
  else if (cause == EMFILE)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_TOO_MANY_OPEN_FILES,
                _("the process has too many threads for the limit on open files; raise it with "
                  "“ulimit -Hn”"));
  else
    g_set_error(error, G_IO_ERROR, cause == ESRCH ? G_IO_ERROR_NOT_FOUND : G_IO_ERROR_FAILED,
                _("cannot record process %d: %s"), tid, g_strerror(cause));
  return false;
}

/* What to ask for */

static bool
is_accepted(Attributes attributes)
{
  attributes.disabled = true;

  int event = open_event(&attributes, 0, -1);
  return event >= 0 && close(event) == 0;
}

static bool
choose_clock(TlEvents *self, guint rate, bool from_exec, GError **error)
{
  Attributes *clock = &self->clock;

  *clock = attributes_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
  clock->sample_period = TL_NS_PER_SECOND / rate;
  clock->sample_type |= PERF_SAMPLE_CALLCHAIN;
  if (TL_PERF_REGISTERS) {
    clock->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    clock->sample_regs_user = TL_PERF_REGISTERS;
  }
  clock->disabled = clock->enable_on_exec = from_exec;
  clock->inherit = clock->task = clock->context_switch = true;
  clock->comm = clock->comm_exec = clock->mmap = clock->mmap2 = true;

  /* Some kernels refuse a chain that could hold their frames, even where no sample can. */
  clock->exclude_kernel = clock->exclude_callchain_kernel = true;
  if (!is_accepted(*clock))
    return fail_to_open(errno, error);
  /* The kernel's own frames need a perf_event_paranoid of 1 or less. */
  clock->exclude_kernel = clock->exclude_callchain_kernel = false;
  clock->exclude_kernel = clock->exclude_callchain_kernel = !is_accepted(*clock);
  /* The unwinder knows a cut chain by this length, so a higher setting must not change it. */
  clock->sample_max_stack = PERF_MAX_STACK_DEPTH;
  clock->sample_max_stack = is_accepted(*clock) ? PERF_MAX_STACK_DEPTH : 0;
  /* These two came with Linux 5.12 and 6.0. */
  clock->build_id = true;
  clock->build_id = is_accepted(*clock);
  clock->read_format = PERF_FORMAT_LOST;
  clock->read_format = is_accepted(*clock) ? PERF_FORMAT_LOST : 0;
  return true;
}

/* An event that watches a thread gets the wakings by it, and on some kernels also those of it. */
static Attributes
tracepoint_attributes(const TlEvents *self, guint id)
{
  Attributes attributes = attributes_of(PERF_TYPE_TRACEPOINT, id);

  attributes.sample_period = 1;
  attributes.sample_type |= PERF_SAMPLE_RAW;
  attributes.read_format = self->clock.read_format;
  attributes.inherit = true;
  attributes.disabled = attributes.enable_on_exec = self->clock.enable_on_exec;
  return attributes;
}

/* Rings */

static bool
open_holders(TlEvents *self, gsize ring_size, GError **error)
{
  Attributes holder = attributes_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);

  holder.exclude_kernel = holder.watermark = true;
  holder.wakeup_watermark = MIN(ring_size / 4, 1 << 19);
  g_array_set_size(self->holders, 0);
  for (guint i = 0; i < self->cpus->len; i++) {
    int event = open_event(&holder, 0, g_array_index(self->cpus, int, i));

    if (event < 0)
      return fail_to_open(errno, error);
    g_array_append_val(self->holders, event);
  }
  return true;
}

/* Rings are locked in memory, of which a user has an allowance that others may share. */
static bool
map_rings(TlEvents *self, guint rate, GError **error)
{
  for (gsize size = MAX_RING_SIZE; size >= MIN_RING_SIZE; size /= 2) {
    if (size * self->cpus->len > MAX_TOTAL_RING_SIZE && size > MIN_RING_SIZE)
      continue;
    if (!open_holders(self, size, error))
      return false;

    self->rings = tl_rings_new((const int *)self->holders->data, self->holders->len, size);
    if (self->rings) {
      gsize share = size * RING_FILLS_PER_SECOND / rate;

      self->clock.sample_stack_user = CLAMP(share, MIN_STACK_SIZE, MAX_STACK_SIZE) / 8 * 8;
      return true;
    }
  }
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
              _("the kernel has no room for the samples (%s); end other recordings, or run “sudo "
                "sysctl kernel.perf_event_mlock_kb=8192”"),
              g_strerror(errno));
  return false;
}

/* Each thread that exists already takes up to three descriptors for each CPU. */
static void
raise_descriptor_limit(void)
{
  struct rlimit limit;

  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

TlEvents *
tl_events_new(guint rate, bool from_exec, GError **error)
{
  g_autoptr(TlEvents) self = g_new0(TlEvents, 1);

  raise_descriptor_limit();
  self->holders = new_event_list();
  self->watchers = new_event_list();
  if (!choose_clock(self, rate, from_exec, error) || !(self->cpus = tl_proc_list_cpus(error)) ||
      !map_rings(self, rate, error))
    return NULL;
  self->has_tracepoints = tl_tracepoints_find(&self->tracepoints);
  return g_steal_pointer(&self);
}

void
tl_events_free(TlEvents *self)
{
  g_array_unref(self->watchers);
  g_clear_pointer(&self->rings, tl_rings_free);
  g_array_unref(self->holders);
  g_clear_pointer(&self->cpus, g_array_unref);
  tl_map_clear(&self->tracepoint_ids);
  g_free(self);
}

/* Watching */

/* Sets errno if it fails. */
static bool
watch_on_every_cpu(TlEvents *self, Attributes attributes, int tid)
{
  for (guint i = 0; i < self->cpus->len; i++) {
    int event = open_event(&attributes, tid, g_array_index(self->cpus, int, i));
    guint64 id = 0;

    if (event < 0)
      return false;
    g_array_append_val(self->watchers, event);
    if (ioctl(event, PERF_EVENT_IOC_ID, &id) != 0)
      return false;
    if (attributes.type == PERF_TYPE_TRACEPOINT)
      *tl_map_slot(&self->tracepoint_ids, id) = true;
    if (ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, g_array_index(self->holders, int, i)) != 0)
      return false;
  }
  return true;
}

bool
tl_events_watch(TlEvents *self, int tid, GError **error)
{
  if (!watch_on_every_cpu(self, self->clock, tid))
    return fail_to_watch(errno, tid, error);
  if (!self->has_tracepoints ||
      (watch_on_every_cpu(self, tracepoint_attributes(self, self->tracepoints.switch_id), tid) &&
       watch_on_every_cpu(self, tracepoint_attributes(self, self->tracepoints.waking_id), tid)))
    return true;

  /* Their fields need more permission than samples do, and a recording can do without them. */
  self->has_tracepoints = errno != EACCES && errno != EPERM;
  return !self->has_tracepoints || fail_to_watch(errno, tid, error);
}

guint64
tl_events_stop(TlEvents *self)
{
  guint64 n_lost = 0;

  for (guint i = 0; i < self->watchers->len; i++) {
    int event = g_array_index(self->watchers, int, i);
    struct {
      guint64 value;
      guint64 n_lost;
    } counts;

    ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
    if (read(event, &counts, sizeof counts) == sizeof counts)
      n_lost += counts.n_lost;
  }
  return n_lost;
}

TlRings *
tl_events_get_rings(TlEvents *self)
{
  return self->rings;
}

/* An event that was inherited reports the id of the one that was opened. */
const TlTracepoints *
tl_events_get_tracepoints(TlEvents *self, const TlPerfRecord *sample)
{
  return tl_map_get(&self->tracepoint_ids, tl_perf_common(sample)->event_id) ? &self->tracepoints
                                                                             : NULL;
}
