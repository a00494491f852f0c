/* The names that form.template gives to the threads and processes of a run. It lists all that
 * ran on the machine, so each is made only once a row refers to it. */
#pragma once

#include "base/map.h"
#include "formats/instruments/keyed-archive.h"

typedef struct {
  TlBuilder *builder;
  /* From a tid, and from a pid, to the id of its label. */
  TlMap threads;
  TlMap processes;
} TlXctraceNames;

/* @run_data is the run's dictionary in @form. */
void tl_xctrace_names_init(TlXctraceNames *names, TlKeyedArchive *form, plist_t run_data);
void tl_xctrace_names_clear(TlXctraceNames *names);

TlUpid tl_xctrace_names_process(const TlXctraceNames *names, gint64 pid);
TlUtid tl_xctrace_names_thread(const TlXctraceNames *names, TlUpid upid, gint64 tid);
