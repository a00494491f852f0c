/* What threads and CPUs were doing: the rows of states and of scheduling, and their meaning. */
#pragma once

#include "store/trace.h"

/* The row of @lane that holds @ts, or no item. @lane can be NULL. */
TlItem tl_lane_item_at(const TlLane *lane, gint64 ts);
/* What ran on a CPU at @ts, or no item. */
TlItem tl_trace_running_at(const TlTrace *trace, gint32 cpu, gint64 ts);

/* @state can be just before or after the rows of its lane, and is then not running. */
static inline bool
tl_state_is_running(TlItem state)
{
  return state.row < state.lane->n_rows &&
         tl_item_get(state, TL_COLUMN_LABEL) == state.lane->running;
}

/* Such as "S" or "R+", and empty if unknown. */
static inline const char *
tl_state_letters(const TlTrace *trace, TlItem state)
{
  const char *letters = tl_trace_string(trace, tl_item_get(state, TL_COLUMN_LABEL));

  return letters ? letters : "";
}

/* Whether it is a wait for a CPU. */
static inline bool
tl_state_is_runnable(const TlTrace *trace, TlItem state)
{
  const char *letters = tl_state_letters(trace, state);

  return strcmp(letters, "R") == 0 || strcmp(letters, "R+") == 0;
}

/* Whether a wait for a CPU began with a wakeup, and not with the loss of the CPU. */
static inline bool
tl_wait_follows_wakeup(const TlTrace *trace, TlItem wait)
{
  return strcmp(tl_state_letters(trace, wait), "R") == 0 &&
         !tl_state_is_running((TlItem){wait.lane, wait.row - 1});
}

/* For a scheduler row or a Running state: the wait for a CPU that it ended, or no item. */
TlItem tl_wait_before(const TlTrace *trace, TlItem running);
