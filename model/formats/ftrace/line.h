/* Tells the kinds of line apart, and splits "TASK-TID (TGID) [CPU] FLAGS SECONDS: BODY". */
#pragma once

#include "build/records.h"
#include "formats/text/span.h"

typedef enum {
  TL_FTRACE_EVENT,
  /* The kernel dropped events here. */
  TL_FTRACE_LOSS,
  /* The header says that the oldest events were overwritten. */
  TL_FTRACE_OVERRUN,
  /* Blank, a comment, or what trace-cmd and atrace print before the events. */
  TL_FTRACE_REMARK,
  /* The kernel's own layout for function_graph, which by default has no times and no tasks. */
  TL_FTRACE_GRAPH,
  TL_FTRACE_UNKNOWN,
} TlFtraceLineKind;

typedef struct {
  TlSpan task;
  gint64 tid;
  /* Or TL_NO_ID. */
  gint64 pid;
  /* Of an event or a loss. */
  gint32 cpu;
  gint64 ts;
  /* The clock counts cycles or events, and @ts is that count. */
  bool counts_ticks;
  TlRecordContext context;
  TlSpan body;
  /* Of a loss or an overrun. */
  guint64 n_lost;
} TlFtraceLine;

TlFtraceLineKind tl_ftrace_line_read(TlSpan text, TlFtraceLine *line);
