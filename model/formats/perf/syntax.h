/* The lines of `perf script`. */
#pragma once

#include "build/builder.h"
#include "formats/text/span.h"

/* COMMAND [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] REST, with a time or an event or both. */
typedef struct {
  TlSpan command;
  /* These three can be TL_NO_ID, TL_NO_CPU and TL_NO_TIME. */
  gint64 pid;
  gint32 cpu;
  gint64 ts;
  gint64 tid;
  bool has_period;
  guint64 period;
  TlSpan event;
  TlSpan rest;
} TlPerfHeading;

bool tl_perf_parse_heading(TlSpan line, TlPerfHeading *heading);

/* Whether it names a record that is no sample, such as PERF_RECORD_MMAP. */
bool tl_perf_is_side_record(TlSpan event);

/* ADDRESS [SYMBOL[+0xOFFSET]] [(MODULE)] */
typedef struct {
  guint64 address;
  TlSpan symbol;
  TlSpan module;
} TlPerfFrame;

/* Whether the first word is an address. */
bool tl_perf_is_frame(TlSpan text);
TlPerfFrame tl_perf_split_frame(TlSpan text);
/* @text is a frame, and can have the line with its source after a newline. */
void tl_perf_parse_frame(TlBuilder *builder, TlSpan text, TlFrame *frame);

/* What an event such as "cycles:u" or "sched:sched_switch" counts. */
typedef struct {
  TlSpan unit;
  bool is_tracepoint;
  /* It ticks for as long as a thread runs. */
  bool is_periodic;
} TlPerfEvent;

TlPerfEvent tl_perf_parse_event(TlSpan name);
