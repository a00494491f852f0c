/* Parses a run of events from text in memory. It does not touch the builder, so each thread can
 * fill a batch of its own. */
#pragma once

#include "base/interner.h"
#include "formats/json/arguments.h"
#include "formats/json/tally.h"

/* A string in the batch's own interner, or 0. */
typedef guint32 TlJsonString;

/* A pid or a tid: a number, unless it has text. */
typedef struct {
  gint64 number;
  guint64 text;
} TlJsonId;

typedef struct {
  TlJsonId pid;
  TlJsonId tid;
} TlJsonOwner;

typedef enum {
  TL_JSON_HAS_THREAD_TIME = 1 << 0,
  TL_JSON_LOCAL_ID = 1 << 1,
  TL_JSON_BINDS_ENCLOSING = 1 << 2,
  TL_JSON_FLOW_IN = 1 << 3,
  TL_JSON_FLOW_OUT = 1 << 4,
  TL_JSON_PROCESS_WIDE = 1 << 5,
  TL_JSON_GLOBAL = 1 << 6,
} TlJsonFlags;

typedef enum {
  TL_JSON_EVENT_SLICE,
  TL_JSON_EVENT_ASYNC_SLICE,
  TL_JSON_EVENT_FLOW,
  /* One value; the name is its track's. */
  TL_JSON_EVENT_COUNTER,
  TL_JSON_EVENT_SAMPLE,
  TL_JSON_EVENT_PROFILE_START,
  TL_JSON_EVENT_PROFILE_CHUNK,
  TL_JSON_EVENT_WHOLE_PROFILE,
  /* For these three, the name is the one that is given. */
  TL_JSON_EVENT_PROCESS_NAME,
  TL_JSON_EVENT_PROCESS_LABELS,
  TL_JSON_EVENT_THREAD_NAME,
  TL_JSON_EVENT_PROCESS_ORDER,
  TL_JSON_EVENT_THREAD_ORDER,
} TlJsonEventKind;

typedef struct {
  gint64 ts;
  union {
    gint64 dur;
    double value;
    gint32 sort_index;
    TlFlowRole role;
    /* Where a profile's "args" are in the text, or NULL. */
    const char *profile;
  };
  gint64 thread_time;
  TlArgsId args;
  /* In the batch's interner of TlJsonOwner. */
  guint32 owner;
  TlJsonString name;
  TlJsonString category;
  TlJsonString id;
  TlJsonString scope;
  TlJsonString bind_id;
  TlJsonString stack_frame;
  /* A TlJsonEventKind, a slice's TlPhase, and TlJsonFlags. */
  guint8 kind;
  guint8 phase;
  guint8 flags;
  /* An older async event, whose name is part of its identity. */
  bool named_id;
} TlJsonEvent;

typedef struct {
  TlBuffer events;
  TlJsonTally tally;

  /* Offsets in the text: of the first event with a phase (or the text's size), and of the first
   * byte that was not consumed. */
  gsize first_event;
  gsize rest;
  /* The array's closing bracket was consumed. */
  bool closed;
  /* It stopped while it was looking for an event. */
  bool searching;
  const char *text_end;

  /* These last from one text to the next, as do the ids that the builder gave for them. */
  TlInterner strings;
  TlInterner owners;
  TlBuffer built_strings;
  TlBuffer built_owners;

  TlJsonOwner last_owner;
  guint32 last_owner_id;
  TlJsonString last_category;
  TlJsonScanner scanner;
  TlJsonArguments arguments;
  TlBuffer counter_name;
  TlArgsWriter *writer;
} TlJsonBatch;

TlJsonBatch *tl_json_batch_new(void);
void tl_json_batch_free(TlJsonBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlJsonBatch, tl_json_batch_free)

/* Replaces the batch with the whole events in @text, which is padded. It starts between two
 * events, unless it is @searching: then all is skipped up to the first object that has a phase,
 * as it is after damage. */
void tl_json_batch_parse(TlJsonBatch *batch, const TlBuffer *text, bool searching,
                         TlArgsWriter *writer);

static inline TlJsonString
tl_json_batch_string(TlJsonBatch *batch, const TlJsonValue *value)
{
  if (!tl_json_has_text(value))
    return 0;
  return tl_interner_add(&batch->strings, value->text.bytes, value->text.size);
}
