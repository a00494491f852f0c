/* The layout of what the kernel writes for the events of events.c; see perf_event_open(2). */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>

/* Every record has these, first in a sample and last in any other. */
#define TL_PERF_COMMON_FIELDS                                                                      \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_CPU)

typedef struct {
  gint32 pid;
  gint32 tid;
  gint64 time;
  guint64 event_id;
  guint32 cpu;
  guint32 reserved;
} TlPerfCommon;

typedef struct perf_event_header TlPerfRecord;

/* PERF_RECORD_FORK and PERF_RECORD_EXIT */
typedef struct {
  TlPerfRecord header;
  gint32 pid;
  gint32 parent_pid;
  gint32 tid;
  gint32 parent_tid;
} TlPerfTask;

typedef struct {
  TlPerfRecord header;
  gint32 pid;
  gint32 tid;
  char name[];
} TlPerfName;

typedef struct {
  TlPerfRecord header;
  gint32 pid;
  gint32 tid;
  guint64 start;
  guint64 size;
  guint64 offset;
  /* Only with PERF_RECORD_MISC_MMAP_BUILD_ID. */
  guint8 build_id_size;
  guint8 reserved[3];
  guint8 build_id[20];
  guint32 protection;
  guint32 flags;
  char path[];
} TlPerfMapping;

typedef struct {
  TlPerfRecord header;
  guint64 event_id;
  guint64 count;
} TlPerfLoss;

/* A tracepoint's sample */
typedef struct {
  TlPerfRecord header;
  TlPerfCommon common;
  guint32 size;
  guint8 fields[];
} TlPerfTracepoint;

/* The clock's sample, taken apart. Chains start with the innermost address. */
typedef struct {
  const guint64 *kernel_chain;
  gsize kernel_depth;
  /* By frame pointers, so wrong from the first function that keeps none. */
  const guint64 *user_chain;
  gsize user_depth;
  /* Those of TL_PERF_REGISTERS, or NULL. */
  const guint64 *registers;
  /* From the stack pointer up. */
  const guint8 *stack;
  gsize stack_size;
} TlPerfSample;

#ifdef __x86_64__
/* ax, bx, cx, dx, si, di, bp, sp, ip, and r8 to r15 */
#define TL_PERF_REGISTERS 0xff01ffU
#else
#define TL_PERF_REGISTERS 0U
#endif

static inline const TlPerfCommon *
tl_perf_common(const TlPerfRecord *record)
{
  if (record->type == PERF_RECORD_SAMPLE)
    return (const TlPerfCommon *)(record + 1);
  return (const TlPerfCommon *)((const guint8 *)record + record->size) - 1;
}

TlPerfSample tl_perf_read_sample(const TlPerfRecord *record);
