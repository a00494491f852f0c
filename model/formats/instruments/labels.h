/* Instruments names threads and processes only in labels, which end in their ids. Names can hold
 * spaces and parentheses, so labels are taken apart from the right. */
#pragma once

#include "build/builder.h"

/* The length of the name in "demo (500)". Without such an ending it is the whole label, and @pid
 * is TL_NO_ID. */
gsize tl_xctrace_split_process_label(const char *label, gint64 *pid);
/* The same for "Main Thread  0x1001" and "Main Thread (0x1001)", either of which can be followed
 * by " (demo, pid: 500)" if @tid is known. On entry @tid is the thread's id, or TL_NO_ID. */
gsize tl_xctrace_split_thread_label(const char *label, gint64 *tid);

/* These find or make the process or thread, and name it if there is a @label. @upid can be 0. */
TlUpid tl_xctrace_process(TlBuilder *builder, gint64 pid, const char *label);
TlUtid tl_xctrace_thread(TlBuilder *builder, TlUpid upid, gint64 tid, const char *label);
