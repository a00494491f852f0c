/* The generated code of one process, from its fork or exec to its next exec or its exit. */
#pragma once

#include "record/jit/perf-map-files.h"
#include "record/jit/source.h"

/* What all the processes of a recording share. */
typedef struct {
  const char *collector_folder;
  TlPerfMapFiles *perf_maps;
  TlJitFaults faults;
} TlJitFiles;

typedef struct TlJitProcess TlJitProcess;

/* For one that was there before the recording, at @time. */
TlJitProcess *tl_jit_process_attach(TlJitFiles *files, gint32 pid, gint64 time);
TlJitProcess *tl_jit_process_exec(TlJitFiles *files, gint32 pid, gint64 time);
TlJitProcess *tl_jit_process_fork(TlJitProcess *parent, gint32 pid, gint64 time);
void tl_jit_process_free(TlJitProcess *process);

/* Looks for the perf map and the collector's file, unless it has done so since @time. */
void tl_jit_process_open_files(TlJitProcess *process, gint64 time);
void tl_jit_process_add_jitdump(TlJitProcess *process, const char *path);

/* These are like those of a TlCodeSource. */
void tl_jit_process_close(TlJitProcess *process, bool has_ended);
bool tl_jit_process_advance(TlJitProcess *process, gint64 time);
TlSourceFrames tl_jit_process_resolve(TlJitProcess *process, guint64 address, const char **module);
