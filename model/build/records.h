/* The records of a kernel or userspace tracer.
 *
 * An importer only transcribes them: a time, a name, a CPU and the fields, under the tracer's own
 * names. tl_records_finish() merges the streams by time, writes the event table, and derives
 * threads, scheduling, slices, counters and backtraces, by the same rules for every format. */
#pragma once

#include "build/builder.h"

/* A record of Tracelane's own, for a state that no switch or wakeup explains. Its fields are "tid",
 * and optionally "state" (without which the last one just ends), "cpu" and "waker". */
#define TL_STATE_RECORD "tracelane_thread_state"
/* Another, which adds to the state that the thread "tid" has just entered: the "interrupt" that
 * woke it, or without that field, that it was woken before this sleep began. */
#define TL_WAKEUP_RECORD "tracelane_wakeup"

typedef struct TlRecords TlRecords;
typedef struct TlRecordStream TlRecordStream;

/* Whose names and conventions the records have. */
typedef enum {
  TL_TRACER_LTTNG_KERNEL,
  TL_TRACER_LTTNG_USERSPACE,
  /* perf data convert */
  TL_TRACER_PERF,
  /* As text or in a Perfetto trace; prev_state is the printed letters or a number. */
  TL_TRACER_FTRACE,
  /* Formats 0.7 and 0.8. */
  TL_TRACER_LTT_0,
  TL_TRACER_LTT_2,
  /* Any other producer of CTF. */
  TL_TRACER_OTHER,
} TlTracerKind;

typedef struct {
  TlTracerKind kind;
  /* Such as "4.15.0-65-generic", or NULL. */
  const char *kernel_release;
  /* The tracer's major, minor and patch level; zeros if unknown. */
  guint version[3];
  /* Equal for traces of the same boot, or NULL. */
  const char *boot_id;
  /* Of a trace that holds one process: its vpid, else 0, and its name, else NULL. */
  gint64 pid;
  const char *process_name;
  /* The stream's oldest records were overwritten, so its first switch says nothing about what ran
   * before its first record. */
  bool overwritten;
} TlTracer;

/* What the kernel says that it was doing when it wrote a record. */
typedef enum {
  TL_RECORD_IN_UNKNOWN,
  TL_RECORD_IN_TASK,
  TL_RECORD_IN_SOFTIRQ,
  TL_RECORD_IN_IRQ,
} TlRecordContext;

/* From the common_flags of a kernel's event. */
static inline TlRecordContext
tl_record_context(guint64 flags)
{
  const guint64 hard_or_nmi = 0x08 | 0x40;
  const guint64 soft = 0x10;

  if (flags & hard_or_nmi)
    return TL_RECORD_IN_IRQ;
  return flags & soft ? TL_RECORD_IN_SOFTIRQ : TL_RECORD_IN_TASK;
}

typedef struct {
  gint64 ts;
  /* From tl_record_stream_type(). */
  guint32 type;
  /* Or TL_NO_CPU. */
  gint32 cpu;
  /* The running thread and its process where the format gives them outside the fields, as ftrace
   * and LTT's usertraces do; else TL_NO_ID. CTF's contexts are fields: "context.vtid". */
  gint64 tid;
  gint64 pid;
  /* From the stream's own writer, and not merged. */
  TlArgsId args;
  TlRecordContext context;
} TlRecord;

TlRecords *tl_records_new(TlBuilder *builder);
void tl_records_free(TlRecords *records);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRecords, tl_records_free)

/* Copies @tracer. Records with equal times keep the order in which their streams were made, so a
 * file can be cut into several streams. A stream that is out of order is sorted.
 *
 * Streams are made by one thread at a time, and each can then be filled by a thread of its own. */
TlRecordStream *tl_records_new_stream(TlRecords *records, const TlTracer *tracer);

/* The stream's number for the records called @name. */
guint32 tl_record_stream_type(TlRecordStream *stream, const char *name, gsize size);
TlArgsWriter *tl_record_stream_args(TlRecordStream *stream);
void tl_record_stream_add(TlRecordStream *stream, const TlRecord *record);
/* Names a value of an enumeration, for the fields whose labels name slices: LTT's syscall_id. */
void tl_record_stream_label(TlRecordStream *stream, guint32 type, gint64 value, const char *label);
/* A name for the thread @tid, used only if no record names it. */
void tl_record_stream_guess_name(TlRecordStream *stream, gint64 tid, const char *name, gsize size);
/* For a kernel release that the input gives only after the stream was made. Copies it. */
void tl_record_stream_set_release(TlRecordStream *stream, const char *release);
/* Says that the stream is complete, which frees its buffers early. */
void tl_record_stream_close(TlRecordStream *stream);

/* For an input that has made its threads in the order of their births, and whose records free a tid
 * before it is reused. Otherwise a tid stands for the last thread that was made with it. */
void tl_records_line_up_threads(TlRecords *records);

/* Closes the streams that are still open. Afterwards the records can only be freed. */
bool tl_records_finish(TlRecords *records, GCancellable *cancellable, GError **error);
