/* The rules of Chrome's trace events that hold however they are encoded: in JSON, or as the legacy
 * events of a Perfetto trace. */
#pragma once

#include "build/builder.h"

#define TL_N_PHASE_LETTERS 128

typedef enum {
  TL_PHASE_UNKNOWN,
  TL_PHASE_OF_SLICE,
  TL_PHASE_OF_INSTANT,
  TL_PHASE_OF_ASYNC,
  TL_PHASE_OF_FLOW,
  TL_PHASE_OF_COUNTER,
  TL_PHASE_OF_SAMPLE,
  TL_PHASE_OF_METADATA,
} TlPhaseKind;

typedef struct {
  TlPhaseKind kind;
  TlPhase phase;
  TlFlowRole role;
  /* An older async event, whose name is part of its identity. */
  bool named_id;
} TlPhaseMeaning;

extern const TlPhaseMeaning tl_phase_meanings[G_MAXUINT8 + 1];

static inline TlPhaseMeaning
tl_phase_meaning(char letter)
{
  return tl_phase_meanings[(guchar)letter];
}

static inline TlBinding
tl_flow_binding(TlFlowRole role, bool asks_for_enclosing)
{
  return role & TL_FLOW_LEAVES || asks_for_enclosing ? TL_BIND_ENCLOSING : TL_BIND_NEXT;
}

/* Keys of different kinds never match. */
typedef enum {
  TL_KEY_ASYNC,
  TL_KEY_FLOW,
  TL_KEY_LOOSE_FLOW,
  TL_KEY_BOUND_FLOW,
  TL_KEY_PROFILE,
} TlKeyKind;

/* What, with the bytes of an id, makes a key. */
typedef struct {
  guint32 kind;
  TlUpid upid;
  TlStringId category;
  TlStringId scope;
  TlStringId name;
} TlKeyScope;

TlKey tl_event_key(TlBuilder *builder, TlBuffer *scratch, TlKeyScope scope, const void *id,
                   gsize size);

/* For the instants of a whole process, or with @upid 0 of the whole trace. */
TlTrackId tl_instants_track(TlBuilder *builder, TlUpid upid);

/* @counts are by the phase's letter. */
void tl_report_unknown_phases(TlBuilder *builder, const guint64 counts[TL_N_PHASE_LETTERS]);
