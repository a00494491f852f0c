#include "record/recorder.h"

#include "export/output.h"
#include "record/native/sampler.h"
#include "record/python/sampler.h"
#include "symbols/regular-file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <sys/signalfd.h>

#define FLUSH_INTERVAL (TL_NS_PER_SECOND / 4)
#define POLLED_TICK_INTERVAL (TL_NS_PER_SECOND / 10)
/* How long the output's name waits for a first sample of Python. */
#define PYTHON_GRACE (5 * TL_NS_PER_SECOND)
#define MAX_SAMPLERS 2

enum {
  WATCH_PROGRAM,
  WATCH_SIGNALS,
  WATCH_SAMPLERS,
};

typedef struct {
  const TlSampler *sampler;
  gpointer state;
  gint64 interval;
  gint64 next_tick;
} Sampling;

struct TlRecorder {
  TlProgram *program;
  TlOutput *output;
  bool is_published;
  TlRecording *recording;
  gint64 publish_by;
  bool has_seen_interrupt_key;

  Sampling samplings[MAX_SAMPLERS];
  guint n_samplings;
  struct pollfd watched[WATCH_SAMPLERS + MAX_SAMPLERS];
};

/* Starting */

static bool
leads_to(const GStatBuf *file, const char *path)
{
  GStatBuf other;

  return path && g_stat(path, &other) == 0 && tl_is_same_file(&other, file);
}

/* An argument can be the script that an interpreter runs. */
static bool
check_output_spares_program(const TlRecordRequest *request, GError **error)
{
  g_autofree char *program = request->command ? g_find_program_in_path(request->command[0])
                                              : g_strdup_printf("/proc/%d/exe", request->pid);
  GStatBuf output;

  if (g_stat(request->output, &output) != 0 || !S_ISREG(output.st_mode))
    return true;

  bool is_used = leads_to(&output, program);
  for (const char *const *word = request->command; word && *word; word++)
    is_used |= leads_to(&output, *word);
  if (is_used)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("%s: the recording would replace the program or one of its arguments"),
                request->output);
  return !is_used;
}

static int
take_over_signals(void)
{
  struct sigaction hangup;
  sigset_t signals;

  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGQUIT);
  sigaddset(&signals, SIGTERM);
  /* A signal that is blocked arrives even if it is ignored, as nohup ignores this one. */
  sigaction(SIGHUP, NULL, &hangup);
  if (hangup.sa_handler != SIG_IGN)
    sigaddset(&signals, SIGHUP);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  return signalfd(-1, &signals, SFD_CLOEXEC);
}

static bool
start_sampling(TlRecorder *self, const TlSampler *sampler, const TlRecordRequest *request,
               GError **error)
{
  TlSamplerTarget target = {
      .pid = self->program->pid,
      .launched = tl_program_is_child(self->program),
      .rate = request->rate ? request->rate : sampler->default_rate,
      .jit = request->jit,
      .shared = request->python && request->jit,
      .symbol_folders = request->symbol_folders,
  };
  gpointer state = sampler->start(self->recording, &target, error);

  if (!state)
    return false;
  self->watched[WATCH_SAMPLERS + self->n_samplings] =
      (struct pollfd){sampler->get_descriptor ? sampler->get_descriptor(state) : -1, POLLIN};
  self->samplings[self->n_samplings++] =
      (Sampling){sampler, state,
                 sampler->get_descriptor ? POLLED_TICK_INTERVAL : TL_NS_PER_SECOND / target.rate};
  return true;
}

static bool
release_program(TlRecorder *self, GError **error)
{
  g_auto(GStrv) environment = g_get_environ();

  for (const Sampling *it = self->samplings; it < self->samplings + self->n_samplings; it++)
    if (it->sampler->extend_environment)
      environment = it->sampler->extend_environment(it->state, environment);
  return tl_program_release(self->program, (const char *const *)environment, error);
}

TlRecorder *
tl_recorder_start(const TlRecordRequest *request, GError **error)
{
  if (!check_output_spares_program(request, error))
    return NULL;

  TlProgram *program = request->command ? tl_program_fork(request->command, error)
                                        : tl_program_attach(request->pid, error);
  if (!program)
    return NULL;

  g_autoptr(TlRecorder) self = g_new0(TlRecorder, 1);
  self->program = program;
  self->watched[WATCH_PROGRAM] = (struct pollfd){program->descriptor, POLLIN};
  self->watched[WATCH_SIGNALS] = (struct pollfd){take_over_signals(), POLLIN};
  self->output = tl_output_new(request->output, NULL, error);
  if (!self->output)
    return NULL;

  self->recording = tl_recording_new(tl_output_get_stream(self->output));
  if ((request->python && !start_sampling(self, &tl_python_sampler, request, error)) ||
      ((request->jit || !request->python) &&
       !start_sampling(self, &tl_native_sampler, request, error)) ||
      (request->command && !release_program(self, error)))
    return NULL;
  self->publish_by = tl_recording_now() + (request->python ? PYTHON_GRACE : 0);
  return g_steal_pointer(&self);
}

/* Returns false if any of them fails, and sets the first one's error. */
static bool
stop_samplings(TlRecorder *self, GError **error)
{
  bool succeeded = true;

  for (const Sampling *it = self->samplings; it < self->samplings + self->n_samplings; it++)
    succeeded &= (bool)it->sampler->stop(it->state, tl_recording_now(), succeeded ? error : NULL);
  self->n_samplings = 0;
  return succeeded;
}

void
tl_recorder_free(TlRecorder *self)
{
  stop_samplings(self, NULL);
  g_clear_pointer(&self->recording, tl_recording_free);
  g_clear_pointer(&self->output, tl_output_free);
  close(self->watched[WATCH_SIGNALS].fd);
  tl_program_free(self->program);
  g_free(self);
}

TlRecording *
tl_recorder_get_recording(TlRecorder *self)
{
  return self->recording;
}

/* Running */

/* A launched program decides what a signal means, and is recorded for as long as it lives. */
static void
pass_signal_on(TlRecorder *self)
{
  struct signalfd_siginfo info;

  if (read(self->watched[WATCH_SIGNALS].fd, &info, sizeof info) != sizeof info)
    return;

  /* A terminal's keys signal the whole job, but a hangup may reach only the session's leader. */
  bool has_it = info.ssi_code == SI_KERNEL && info.ssi_signo != SIGHUP;
  self->has_seen_interrupt_key |= has_it && info.ssi_signo == SIGINT;
  if (!has_it && (int)info.ssi_pid != self->program->pid)
    kill(self->program->pid, (int)info.ssi_signo);
}

/* Returns whether there is more to record. */
static bool
wait_until(TlRecorder *self, gint64 deadline)
{
  gint64 delay = deadline - tl_recording_now();
  struct timespec timeout = {MAX(delay, 0) / TL_NS_PER_SECOND, MAX(delay, 0) % TL_NS_PER_SECOND};

  if (ppoll(self->watched, WATCH_SAMPLERS + self->n_samplings, &timeout, NULL) <= 0)
    return true;
  if (self->watched[WATCH_SIGNALS].revents) {
    if (!tl_program_is_child(self->program))
      return false;
    pass_signal_on(self);
  }
  return !self->watched[WATCH_PROGRAM].revents;
}

static bool
tick_if_due(TlRecorder *self, guint index, GError **error)
{
  Sampling *sampling = &self->samplings[index];
  gint64 now = tl_recording_now();

  if (now >= sampling->next_tick) {
    gint64 n_missed = sampling->next_tick ? (now - sampling->next_tick) / sampling->interval : 0;

    if (!sampling->sampler->get_descriptor && n_missed > 0)
      tl_recording_count_problem(self->recording, "missed_ticks", n_missed,
                                 _("The sampler could not keep up with its rate, so samples are "
                                   "missing."));
    sampling->next_tick = sampling->next_tick ? sampling->next_tick : now;
    sampling->next_tick += (n_missed + 1) * sampling->interval;
  } else if (!self->watched[WATCH_SAMPLERS + index].revents) {
    return true;
  }
  tl_recording_bound_memory(self->recording);
  return sampling->sampler->tick(sampling->state, now, error);
}

/* An interpreter is refused only once it has begun to run, which must not cost an older file. */
static bool
flush(TlRecorder *self, GError **error)
{
  if (!tl_recording_flush(self->recording, error))
    return tl_output_blame(self->output, error);
  if (self->is_published ||
      (tl_recording_count_samples(self->recording) == 0 && tl_recording_now() < self->publish_by))
    return true;
  self->is_published = true;
  return tl_output_publish(self->output, error);
}

static bool
keep_sampling(TlRecorder *self, GError **error)
{
  gint64 next_flush = 0;
  gint64 deadline;

  do {
    deadline = next_flush;
    for (guint i = 0; i < self->n_samplings; i++) {
      if (!tick_if_due(self, i, error))
        return false;
      deadline = MIN(deadline, self->samplings[i].next_tick);
    }
    if (tl_recording_now() >= next_flush) {
      if (!flush(self, error))
        return false;
      next_flush = tl_recording_now() + FLUSH_INTERVAL;
    }
  } while (wait_until(self, deadline));
  return true;
}

bool
tl_recorder_run(TlRecorder *self, GError **error)
{
  bool sampled = keep_sampling(self, error);

  if (stop_samplings(self, sampled ? error : NULL) && sampled)
    return flush(self, error) && tl_output_finish(self->output, error);
  tl_recording_flush(self->recording, NULL);
  return false;
}

int
tl_recorder_wait(TlRecorder *self)
{
  if (!tl_program_is_child(self->program))
    return EXIT_SUCCESS;
  while (wait_until(self, G_MAXINT64))
    continue;
  return tl_program_reap(self->program);
}

bool
tl_recorder_has_seen_interrupt_key(TlRecorder *self)
{
  return self->has_seen_interrupt_key;
}
