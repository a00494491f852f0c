#include "record/jit/process.h"

#include "symbols/regular-file.h"

#include <unistd.h>

/* The sources that every process has. Its jitdumps follow. */
enum {
  PERF_MAP,
  COLLECTOR,
  N_FIXED_SOURCES,
};

struct TlJitProcess {
  TlJitFiles *files;
  TlProcessOrigin origin;
  /* The last that knows an address names it. */
  GPtrArray *sources;
  /* The files that existed at this time have been opened. */
  gint64 search_time;
  bool has_foreign_map;
  /* It ran code before it had any file. It may write a perf map all at once, as Java does at exit.
   */
  bool is_late;
  bool is_closed;
};

static TlJitProcess *
process_new(TlJitFiles *files, TlProcessOrigin origin)
{
  TlJitProcess *process = g_new(TlJitProcess, 1);

  *process = (TlJitProcess){files, origin,
                            g_ptr_array_new_with_free_func((GDestroyNotify)tl_code_source_free),
                            G_MININT64};
  return process;
}

static TlJitProcess *
add_fixed_sources(TlJitProcess *process)
{
  TlJitFaults *faults = &process->files->faults;

  g_ptr_array_add(process->sources, tl_code_source_new(TL_CODE_PERF_MAP, faults));
  g_ptr_array_add(process->sources, tl_code_source_new(TL_CODE_COLLECTOR, faults));
  return process;
}

TlJitProcess *
tl_jit_process_attach(TlJitFiles *files, gint32 pid, gint64 time)
{
  return add_fixed_sources(process_new(files, tl_process_origin(pid, time)));
}

TlJitProcess *
tl_jit_process_exec(TlJitFiles *files, gint32 pid, gint64 time)
{
  TlJitProcess *process = tl_jit_process_attach(files, pid, time);

  process->origin.start = time;
  return process;
}

static void
open_collector_file(TlJitProcess *process, TlCodeSource *source)
{
  g_autofree char *path =
      g_strdup_printf("%s/%d", process->files->collector_folder, process->origin.pid);
  struct stat status;
  int fd = tl_open_regular_file(path, 0, &status);

  if (fd >= 0)
    tl_code_source_set_file(source, fd, 0, process->origin.start);
}

static void
open_perf_map(TlJitProcess *process, TlCodeSource *source)
{
  TlPerfMapFile file = tl_perf_map_files_open(process->files->perf_maps, &process->origin);

  process->has_foreign_map = file.is_foreign;
  if (file.fd >= 0)
    tl_code_source_set_file(source, file.fd, file.offset, G_MININT64);
}

void
tl_jit_process_open_files(TlJitProcess *process, gint64 time)
{
  TlCodeSource **sources = (TlCodeSource **)process->sources->pdata;

  if (time <= process->search_time)
    return;
  process->search_time = tl_recording_now();
  if (tl_code_source_get_file(sources[PERF_MAP]) < 0)
    open_perf_map(process, sources[PERF_MAP]);
  if (tl_code_source_get_file(sources[COLLECTOR]) < 0)
    open_collector_file(process, sources[COLLECTOR]);
}

TlJitProcess *
tl_jit_process_fork(TlJitProcess *parent, gint32 pid, gint64 time)
{
  TlJitProcess *child =
      process_new(parent->files, (TlProcessOrigin){pid, parent->origin.user, time});

  tl_jit_process_open_files(parent, time);
  for (guint i = 0; i < parent->sources->len; i++)
    g_ptr_array_add(child->sources, tl_code_source_fork(parent->sources->pdata[i], time));
  return child;
}

void
tl_jit_process_free(TlJitProcess *process)
{
  g_ptr_array_unref(process->sources);
  g_free(process);
}

static bool
has_jitdump(const TlJitProcess *process, const struct stat *wanted)
{
  struct stat status;

  for (guint i = N_FIXED_SOURCES; i < process->sources->len; i++)
    if (fstat(tl_code_source_get_file(process->sources->pdata[i]), &status) == 0 &&
        tl_is_same_file(&status, wanted))
      return true;
  return false;
}

void
tl_jit_process_add_jitdump(TlJitProcess *process, const char *path)
{
  /* The process may be in a container, or gone. */
  g_autofree char *as_it_sees = g_strdup_printf("/proc/%d/root%s", process->origin.pid, path);
  struct stat status;
  int fd = tl_open_regular_file(as_it_sees, 0, &status);

  if (fd < 0)
    fd = tl_open_regular_file(path, 0, &status);
  if (fd < 0) {
    process->files->faults.counts[TL_JIT_UNREADABLE_FILE]++;
  } else if (has_jitdump(process, &status)) {
    close(fd);
  } else {
    TlCodeSource *source = tl_code_source_new(TL_CODE_JITDUMP, &process->files->faults);

    tl_code_source_set_file(source, fd, 0, G_MININT64);
    g_ptr_array_add(process->sources, source);
  }
}

static bool
has_files(const TlJitProcess *process, guint first_source)
{
  for (guint i = first_source; i < process->sources->len; i++)
    if (tl_code_source_has_files(process->sources->pdata[i]))
      return true;
  return false;
}

void
tl_jit_process_close(TlJitProcess *process, bool has_ended)
{
  guint64 *faults = process->files->faults.counts;

  if (process->is_late)
    tl_jit_process_open_files(process, G_MAXINT64);
  if (process->has_foreign_map)
    faults[TL_JIT_FOREIGN_MAP]++;
  else if (process->is_late && !has_files(process, PERF_MAP))
    faults[TL_JIT_NO_FILE]++;

  process->is_closed = true;
  for (guint i = 0; i < process->sources->len; i++)
    tl_code_source_close(process->sources->pdata[i], has_ended);
}

bool
tl_jit_process_advance(TlJitProcess *process, gint64 time)
{
  process->is_late |= !has_files(process, PERF_MAP);
  if (process->is_late && !process->is_closed && !has_files(process, COLLECTOR))
    return false;
  for (guint i = process->sources->len; i-- > 0;)
    if (!tl_code_source_advance(process->sources->pdata[i], time))
      return false;
  return true;
}

TlSourceFrames
tl_jit_process_resolve(TlJitProcess *process, guint64 address, const char **module)
{
  TlSourceFrames frames = {0};

  for (guint i = process->sources->len; i-- > 0 && frames.count == 0;)
    frames = tl_code_source_resolve(process->sources->pdata[i], address, module);
  return frames;
}
