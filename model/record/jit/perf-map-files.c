#include "record/jit/perf-map-files.h"

#include "base/hash.h"
#include "record/clock.h"
#include "record/proc.h"
#include "symbols/regular-file.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

/* The times of files and of processes are as coarse as the kernel's tick, and several ticks late
 * on a virtual machine whose host is busy. */
#define TIME_SLACK (TL_NS_PER_SECOND / 10)

typedef struct {
  gint64 written;
  off_t size;
  guint64 tail_hash;
} OldFile;

struct TlPerfMapFiles {
  /* From a path to an OldFile. */
  GHashTable *old_files;
};

static gint64
to_monotonic(clockid_t clock, gint64 time)
{
  return tl_recording_now() - (tl_read_clock(clock) - time);
}

static gint64
time_written(const struct stat *status)
{
  return to_monotonic(CLOCK_REALTIME,
                      CLAMP(status->st_mtim.tv_sec, 0, G_MAXUINT32) * TL_NS_PER_SECOND +
                          status->st_mtim.tv_nsec);
}

static guint64
hash_before(int fd, off_t end)
{
  char tail[4096];
  off_t wanted = MIN(end, (off_t)sizeof tail);
  ssize_t size = pread(fd, tail, wanted, end - wanted);

  return size > 0 ? tl_hash_bytes(tail, size) : 0;
}

static void
note_old_file(TlPerfMapFiles *files, const char *path)
{
  struct stat status;
  int fd = tl_open_regular_file(path, O_NOFOLLOW, &status);

  if (fd < 0)
    return;

  OldFile old = {time_written(&status), status.st_size, hash_before(fd, status.st_size)};
  g_hash_table_insert(files->old_files, g_strdup(path), g_memdup2(&old, sizeof old));
  close(fd);
}

TlPerfMapFiles *
tl_perf_map_files_new(void)
{
  TlPerfMapFiles *files = g_new(TlPerfMapFiles, 1);
  glob_t found = {0};

  files->old_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  glob(P_tmpdir "/perf-*.map", GLOB_NOSORT, NULL, &found);
  for (gsize i = 0; i < found.gl_pathc; i++)
    note_old_file(files, found.gl_pathv[i]);
  globfree(&found);
  return files;
}

void
tl_perf_map_files_free(TlPerfMapFiles *files)
{
  g_hash_table_unref(files->old_files);
  g_free(files);
}

TlProcessOrigin
tl_process_origin(gint32 pid, gint64 latest_start)
{
  TlProcessOrigin origin = {pid, geteuid(), latest_start};
  g_autofree char *folder = g_strdup_printf("/proc/%d", pid);
  gint64 start = tl_proc_read_start(pid);
  struct stat status;

  if (start >= 0 && stat(folder, &status) == 0) {
    origin.user = status.st_uid;
    origin.start = MIN(latest_start, to_monotonic(CLOCK_BOOTTIME, start));
  }
  return origin;
}

TlPerfMapFile
tl_perf_map_files_open(TlPerfMapFiles *files, const TlProcessOrigin *origin)
{
  g_autofree char *path = g_strdup_printf(P_tmpdir "/perf-%d.map", origin->pid);
  const OldFile *old = g_hash_table_lookup(files->old_files, path);
  gint64 start = origin->start - TIME_SLACK;
  struct stat status;
  TlPerfMapFile file = {tl_open_regular_file(path, O_NOFOLLOW, &status)};

  if (file.fd < 0)
    return (TlPerfMapFile){-1, g_file_test(path, G_FILE_TEST_EXISTS)};
  if ((status.st_uid != origin->user && status.st_uid != geteuid()) ||
      time_written(&status) < start) {
    close(file.fd);
    return (TlPerfMapFile){-1, true};
  }
  if (old && old->written < start && hash_before(file.fd, old->size) == old->tail_hash)
    file.offset = old->size;
  return file;
}
