/* The threads that are being recorded: their names, and when they run, sleep and are woken. A CPU
 * that runs none of them is written as idle. Tell it of everything in time order. */
#pragma once

#include "record/native/tracepoints.h"
#include "record/recording.h"

typedef struct TlThreads TlThreads;

/* With @yields_names, the kernel's names are only in the switches, where another sampler's win. */
TlThreads *tl_threads_new(TlRecording *recording, bool yields_names);
void tl_threads_free(TlThreads *self);

bool tl_threads_contains(TlThreads *self, int tid);
/* For one that was there before the recording. @now is no later than any record still to come. */
void tl_threads_add_existing(TlThreads *self, int pid, int tid, gint64 now);

void tl_threads_fork(TlThreads *self, const TlPerfTask *fork);
void tl_threads_rename(TlThreads *self, const TlPerfName *name);
/* Returns whether it was the last of its process. */
bool tl_threads_exit(TlThreads *self, const TlPerfTask *exit);

/* For any sign that the thread is on the CPU. */
void tl_threads_note_running(TlThreads *self, const TlPerfCommon *at);
void tl_threads_switch(TlThreads *self, const TlPerfRecord *record);
void tl_threads_read_tracepoint(TlThreads *self, const TlTracepoints *layout,
                                const TlPerfTracepoint *record);
