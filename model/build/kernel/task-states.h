/* Reads the state in which a switch leaves a task. Its number has no fixed meaning: that depends
 * on the versions of the kernel and of the tracer. */
#pragma once

#include "build/kernel/fields.h"

typedef struct {
  /* Such as "S" or "R+"; 0 if unknown. */
  TlStringId name;
  /* A wakeup changes nothing for a task that is running or could be. */
  bool awake;
  bool dead;
} TlTaskState;

/* The states that have been read so far. All zeros is an empty one. */
typedef struct {
  TlMap numbers[TL_N_STATE_DIALECTS];
  TlBuffer states;
} TlStateCache;

void tl_state_cache_clear(TlStateCache *cache);

TlStateDialect tl_state_dialect(const TlTracer *tracer);

/* The state of the task that the switch @event takes out. */
TlTaskState tl_task_state_read(TlStateCache *cache, TlBuilder *builder, const TlKernelEvent *event);
