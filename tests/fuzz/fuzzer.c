/* What libFuzzer calls. TRACELANE_FUZZ names the target; without it, the targets are listed. */
#include "packed-folder.h"
#include "targets.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

/* Of processor time, since libFuzzer's own limit is on the clock and fails on a busy machine. */
#define SECONDS_AN_INPUT 4
#define SLOW_MICROSECONDS 40000
#define WHOLE_INPUT_ODDS 16

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t capacity);
extern guint8 __start___sancov_cntrs[], __stop___sancov_cntrs[];
void __ubsan_on_report(void);
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

static const FuzzTarget *target;
static GRegex *mutated_paths;

static void
abort_on_message(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)) {
    fprintf(stderr, "ERROR: %s\n", message);
    abort();
  }
}

/* Adding 0 to NULL, as the end of an empty array does, is harmless, and no option of clang's allows
 * it alone. Everything else is a finding. */
void
__ubsan_on_report(void)
{
  const char *kind;
  const char *message;
  const char *file;
  unsigned line;
  unsigned column;
  char *address;

  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  if (!g_str_equal(kind, "nullptr-with-offset"))
    g_error("%s:%u: %s", file, line, message);
}

static void
abort_slow_input(int signal_number)
{
  abort();
}

/* libFuzzer takes this signal as the order to print its totals and end. */
static void
end_run(int signal_number)
{
  raise(SIGUSR1);
}

static void
list_targets(void)
{
  for (const FuzzTarget *listed = fuzz_targets; listed->name; listed++)
    printf("%s\t%s\t%s\t%s\n", listed->name, listed->tests, listed->sources,
           listed->example ? listed->example : "");
}

int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
  for (target = fuzz_targets; g_strcmp0(target->name, g_getenv("TRACELANE_FUZZ")) != 0; target++)
    g_assert_nonnull(target->name);
  if (!target->name) {
    list_targets();
    exit(EXIT_SUCCESS);
  }

  if (target->mutated)
    mutated_paths = g_regex_new(target->mutated, G_REGEX_RAW, 0, NULL);
  g_setenv("TRACELANE_THREADS", "1", TRUE);
  g_log_set_default_handler(abort_on_message, NULL);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = abort_slow_input}, NULL);
  sigaction(SIGXCPU, &(struct sigaction){.sa_handler = end_run, .sa_flags = SA_RESTART}, NULL);
  return 0;
}

/* A slow input is tried, but its coverage is erased so that it gets no slow offspring. */
static void
run_timed(const char *bytes, gsize size)
{
  struct itimerval left;

  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {SECONDS_AN_INPUT}}, NULL);
  target->run(target, bytes, size);
  setitimer(ITIMER_PROF, &(struct itimerval){0}, &left);
  if ((SECONDS_AN_INPUT - left.it_value.tv_sec) * G_USEC_PER_SEC - left.it_value.tv_usec >
      SLOW_MICROSECONDS)
    memset(__start___sancov_cntrs, 0, __stop___sancov_cntrs - __start___sancov_cntrs);
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
  if (target->required && !memmem(data, size, target->required, strlen(target->required)))
    return 0;

  g_autofree char *bytes = g_malloc(size + 1);
  memcpy(bytes, data, size);
  bytes[size] = '\0';
  run_timed(bytes, size);
  return 0;
}

static const FuzzFile *
choose_file(const GPtrArray *files, unsigned seed)
{
  for (guint i = 0; i < files->len; i++) {
    const FuzzFile *file = files->pdata[(seed + i) % files->len];

    if (g_regex_match(mutated_paths, file->file.path, 0, NULL))
      return file;
  }
  return NULL;
}

/* In a folder, most changes stay inside one file. The others rename, join and drop files. */
size_t
LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t capacity, unsigned seed)
{
  if (!mutated_paths || seed % WHOLE_INPUT_ODDS == 0)
    return LLVMFuzzerMutate(data, size, capacity);

  g_autoptr(GPtrArray) files = fuzz_split_files((const char *)data, size);
  const FuzzFile *file = choose_file(files, seed / WHOLE_INPUT_ODDS);
  if (!file || file->file.size == 0 || size > capacity)
    return LLVMFuzzerMutate(data, size, capacity);

  gsize n_before = file->bytes - (const char *)data;
  gsize n_after = size - n_before - file->file.size;
  guint8 *content = data + n_before;
  guint8 *parked = memmove(data + capacity - n_after, content + file->file.size, n_after);
  gsize new_size = LLVMFuzzerMutate(content, file->file.size, parked - content);

  memmove(content + new_size, parked, n_after);
  return n_before + new_size + n_after;
}
