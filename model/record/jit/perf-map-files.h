/* Opens /tmp/perf-PID.map. Such a file outlives its process, and anyone can make one, so it counts
 * only if the process's user has written to it since the process started. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct TlPerfMapFiles TlPerfMapFiles;

/* Notes how the files that exist now end, since some runtimes append to what they find. */
TlPerfMapFiles *tl_perf_map_files_new(void);
void tl_perf_map_files_free(TlPerfMapFiles *files);

typedef struct {
  gint32 pid;
  uid_t user;
  /* CLOCK_MONOTONIC nanoseconds. */
  gint64 start;
} TlProcessOrigin;

/* What /proc says. For a process that is gone, it gives this user and @latest_start. */
TlProcessOrigin tl_process_origin(gint32 pid, gint64 latest_start);

typedef struct {
  /* -1 if there is no file, or if it is foreign. */
  int fd;
  bool is_foreign;
  /* Where the process's own lines start. */
  guint64 offset;
} TlPerfMapFile;

TlPerfMapFile tl_perf_map_files_open(TlPerfMapFiles *files, const TlProcessOrigin *origin);
