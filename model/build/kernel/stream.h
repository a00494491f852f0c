/* Where a stream's records wait for the merge. */
#pragma once

#include "base/map.h"
#include "build/kernel/vocabulary.h"

typedef struct TlMachine TlMachine;

/* A way of numbering the states of a task. The raw ones are named after their first kernel. */
typedef enum {
  TL_STATES_LTT_0,
  TL_STATES_LTT_2,
  TL_STATES_RAW_3_2,
  TL_STATES_RAW_3_9,
  TL_STATES_RAW_4_2,
  TL_STATES_RAW_4_14,
  TL_STATES_REPORTED,
  TL_N_STATE_DIALECTS,
} TlStateDialect;

typedef struct {
  const TlRecordStream *stream;
  TlMeaning meaning;
  bool used;
  /* The system call in the type's name, or NULL. */
  const char *call;
  /* These two are set once every stream is closed. */
  TlStringId name;
  TlStringId call_name;
} TlRecordType;

enum {
  TL_STAGED_TS,
  TL_STAGED_TYPE,
  TL_STAGED_CPU,
  TL_STAGED_TID,
  TL_STAGED_PID,
  TL_STAGED_ARGS,
  TL_STAGED_CONTEXT,
  TL_N_STAGED_COLUMNS,
};

/* Consecutive records of a stream, sorted by time. A stream is cut into runs so that each can be
 * freed as soon as it is merged, and so that sorting needs little memory. */
typedef struct {
  const TlRecordStream *stream;
  TlTable rows;
} TlRun;

typedef struct {
  TlRun *run;
  guint32 begin;
  guint32 end;
} TlRunRows;

/* A number, with the id of its name in the stream's texts. */
typedef struct {
  gint64 number;
  guint32 text;
} TlNumberName;

struct TlRecordStream {
  TlTracer tracer;
  TlStateDialect dialect;
  TlMachine *machine;
  TlArgsWriter *args;

  /* The type numbered N is item N of the buffer, and has the name N + 1. */
  TlInterner type_names;
  TlBuffer types;

  GPtrArray *runs;
  /* The run that is being filled, or NULL. */
  TlRun *run;
  bool run_is_sorted;
  gint64 last_ts;
  gint64 first_ts;

  /* TlRecord items that explain earlier records too: each CPU's first switch, and listings. */
  TlBuffer previews;
  /* From a CPU to the number of its first switch in the previews, counted from 1. */
  TlMap first_switches;
  /* Of the last switch that was looked up there. A later one on its CPU cannot be the first. */
  bool has_switch;
  gint32 last_switch_cpu;
  gint64 last_switch_ts;

  TlInterner texts;
  /* TlNumberName items. */
  TlBuffer syscall_labels;
  TlBuffer guessed_names;
  TlMap guessed_tids;
};

TlRecordStream *tl_record_stream_new(const TlTracer *tracer, TlMachine *machine,
                                     TlArgsWriter *args);
void tl_record_stream_free(TlRecordStream *stream);

static inline TlRecordType *
tl_record_stream_get_type(const TlRecordStream *stream, guint32 type)
{
  return &tl_buffer_items(&stream->types, TlRecordType)[type];
}

/* Frees the run's rows. */
void tl_run_release(TlRun *run);
