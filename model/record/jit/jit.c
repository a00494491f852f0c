#include "record/jit/jit.h"

#include "record/jit/collector-dir.h"
#include "record/jit/collector-file.h"
#include "record/jit/collector-folder.h"
#include "record/jit/process.h"
#include "record/jit/sample-queue.h"

#include <glib/gi18n-lib.h>

#define COLLECTOR_NAME "libtracelane-jit.so"
/* From the folder of any program in the build folder. */
#define BUILT_COLLECTOR_DIR "../model/record/jit"

typedef struct {
  TlJitProcess *process;
  TlSampleQueue samples;
} Entry;

struct TlJit {
  TlJitCallbacks callbacks;
  char *collector;
  TlCollectorFolder folder;
  TlJitFiles files;
  gint64 start;
  /* From a pid to its Entry. */
  GHashTable *running;
  /* Entries whose samples wait for the jitdump of a parent that has outlived them. */
  GPtrArray *ended;
  guint64 n_waiting;

  /* Of the sample that is being handed back. */
  TlJitProcess *current;
  TlBuffer sample;
};

static const struct {
  const char *kind;
  const char *message;
} fault_texts[TL_JIT_N_FAULTS] = {
    [TL_JIT_SKIPPED_RECORD] = {"jit_record",
                               N_("Reports of generated code that make no sense were skipped.")},
    [TL_JIT_SKIPPED_LINES] = {"jit_lines", N_("Some generated functions have no source lines, "
                                              "because their line tables make no sense.")},
    [TL_JIT_DAMAGED_FILE] = {"jit_file", N_("A list of generated code is cut off or damaged, so "
                                            "later code has no names.")},
    [TL_JIT_UNREADABLE_FILE] = {"jit_file", N_("A jitdump file could not be opened, so its code "
                                               "has no names.")},
    [TL_JIT_UNTIMED_FILE] = {"jit_clock", N_("A jitdump file does not use the monotonic clock, so "
                                             "a reused address has the name of its last code.")},
    [TL_JIT_FOREIGN_MAP] = {"jit_perf_map", N_("A perf map was ignored, because it is older than "
                                               "its process or belongs to another user.")},
    [TL_JIT_NO_FILE] = {"jit_silent", N_("A process did not report its generated code. Turn on its "
                                         "runtime’s jitdump or perf map.")},
    [TL_JIT_LOST_SAMPLE] = {"lost_samples", N_("Samples in generated code were lost, because a "
                                               "temporary file could not be written.")},
};

static char *
find_collector(GError **error)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : "/");
  g_autofree char *built = g_canonicalize_filename(BUILT_COLLECTOR_DIR "/" COLLECTOR_NAME, folder);
  const char *path =
      g_file_test(built, G_FILE_TEST_EXISTS) ? built : TL_COLLECTOR_DIR "/" COLLECTOR_NAME;

  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return g_strdup(path);
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
              _("The library “%s” is missing; install Tracelane again"), path);
  return NULL;
}

static void
entry_free(gpointer data)
{
  Entry *entry = data;

  tl_jit_process_free(entry->process);
  tl_sample_queue_clear(&entry->samples);
  g_free(entry);
}

TlJit *
tl_jit_new(const TlJitCallbacks *callbacks, GError **error)
{
  g_autofree char *collector = find_collector(error);
  TlCollectorFolder folder;

  if (!collector || !tl_collector_folder_make(&folder, error))
    return NULL;

  TlJit *jit = g_new(TlJit, 1);
  *jit = (TlJit){.callbacks = *callbacks,
                 .collector = g_steal_pointer(&collector),
                 .folder = folder,
                 .files = {folder.path, tl_perf_map_files_new()},
                 .start = tl_recording_now(),
                 .running = g_hash_table_new_full(NULL, NULL, NULL, entry_free),
                 .ended = g_ptr_array_new_with_free_func(entry_free)};
  return jit;
}

void
tl_jit_free(TlJit *jit)
{
  g_hash_table_unref(jit->running);
  g_ptr_array_unref(jit->ended);
  tl_collector_folder_remove(&jit->folder);
  tl_perf_map_files_free(jit->files.perf_maps);
  tl_buffer_clear(&jit->sample);
  g_free(jit->collector);
  g_free(jit);
}

char **
tl_jit_extend_environment(TlJit *jit, char **environment)
{
  const char *variable = GLIB_SIZEOF_VOID_P == 8 ? "INTEL_JIT_PROFILER64" : "INTEL_JIT_PROFILER32";

  environment = g_environ_setenv(environment, variable, jit->collector, TRUE);
  /* Without it, LLVM loads no collector. */
  environment = g_environ_setenv(environment, "INTEL_JIT_BACKWARD_COMPATIBILITY", "1", TRUE);
  return g_environ_setenv(environment, TL_COLLECTOR_FOLDER_VARIABLE, jit->files.collector_folder,
                          TRUE);
}

static void
hand_back(TlJit *jit, Entry *entry)
{
  jit->current = entry->process;
  jit->callbacks.sample_ready(jit->sample.data, jit->sample.size, jit->callbacks.data);
  jit->current = NULL;
}

/* Returns whether no sample is left. */
static bool
drain(TlJit *jit, Entry *entry)
{
  for (gint64 time; tl_sample_queue_peek(&entry->samples, &time, &jit->sample) &&
                    tl_jit_process_advance(entry->process, time);) {
    tl_sample_queue_pop(&entry->samples, &jit->sample);
    jit->n_waiting--;
    hand_back(jit, entry);
  }
  return tl_sample_queue_is_empty(&entry->samples);
}

void
tl_jit_note_exit(TlJit *jit, gint32 pid)
{
  Entry *entry;

  if (!g_hash_table_steal_extended(jit->running, GINT_TO_POINTER(pid), NULL, (gpointer *)&entry))
    return;
  tl_jit_process_close(entry->process, true);
  if (drain(jit, entry))
    entry_free(entry);
  else
    g_ptr_array_add(jit->ended, entry);
}

static Entry *
begin_process(TlJit *jit, gint32 pid, TlJitProcess *process)
{
  Entry *entry = g_new0(Entry, 1);

  tl_jit_note_exit(jit, pid);
  entry->process = process;
  g_hash_table_insert(jit->running, GINT_TO_POINTER(pid), entry);
  return entry;
}

static Entry *
get_entry(TlJit *jit, gint32 pid)
{
  Entry *entry = g_hash_table_lookup(jit->running, GINT_TO_POINTER(pid));

  return entry ? entry
               : begin_process(jit, pid, tl_jit_process_attach(&jit->files, pid, jit->start));
}

void
tl_jit_note_mapping(TlJit *jit, gint32 pid, const char *path)
{
  const char *name = strrchr(path, '/');

  if (name && g_pattern_match_simple("/jit-*.dump", name))
    tl_jit_process_add_jitdump(get_entry(jit, pid)->process, path);
}

void
tl_jit_note_fork(TlJit *jit, gint32 parent, gint32 child, gint64 time)
{
  begin_process(jit, child, tl_jit_process_fork(get_entry(jit, parent)->process, child, time));
}

void
tl_jit_note_exec(TlJit *jit, gint32 pid, gint64 time)
{
  begin_process(jit, pid, tl_jit_process_exec(&jit->files, pid, time));
}

void
tl_jit_submit(TlJit *jit, gint32 pid, gint64 time, const void *sample, gsize size)
{
  Entry *entry = get_entry(jit, pid);

  tl_jit_process_open_files(entry->process, time);
  if (tl_sample_queue_is_empty(&entry->samples) && tl_jit_process_advance(entry->process, time)) {
    jit->sample.size = 0;
    tl_buffer_append(&jit->sample, sample, size);
    hand_back(jit, entry);
  } else if (tl_sample_queue_push(&entry->samples, time, sample, size)) {
    jit->n_waiting++;
  } else {
    jit->files.faults.counts[TL_JIT_LOST_SAMPLE]++;
  }
}

TlSourceFrames
tl_jit_resolve(TlJit *jit, guint64 address, const char **module)
{
  *module = NULL;
  g_return_val_if_fail(jit->current, (TlSourceFrames){0});

  TlSourceFrames frames = tl_jit_process_resolve(jit->current, address, module);
  if (!*module)
    *module = TL_JIT_MODULE;
  return frames;
}

guint64
tl_jit_catch_up(TlJit *jit)
{
  GHashTableIter iter;
  gpointer entry;

  g_hash_table_iter_init(&iter, jit->running);
  while (g_hash_table_iter_next(&iter, NULL, &entry))
    drain(jit, entry);
  for (guint i = jit->ended->len; i-- > 0;)
    if (drain(jit, jit->ended->pdata[i]))
      g_ptr_array_remove_index(jit->ended, i);
  return jit->n_waiting;
}

void
tl_jit_finish(TlJit *jit)
{
  GHashTableIter iter;
  gpointer entry;

  g_hash_table_iter_init(&iter, jit->running);
  while (g_hash_table_iter_next(&iter, NULL, &entry))
    tl_jit_process_close(((Entry *)entry)->process, false);
  tl_jit_catch_up(jit);

  for (TlJitFault fault = 0; fault < TL_JIT_N_FAULTS; fault++)
    if (jit->files.faults.counts[fault])
      jit->callbacks.problem(fault_texts[fault].kind, jit->files.faults.counts[fault],
                             _(fault_texts[fault].message), jit->callbacks.data);
}
