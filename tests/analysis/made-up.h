/* Traces and scopes for the tests of analysis, and the plainest reading of what a scope includes.
 */
#pragma once

#include "analysis/scope.h"
#include "building.h"

#define MADE_UP_ROUNDS 40

/* Nested, overlapping, async and open slices of a few names, samples of two units with recursive
 * stacks, and thread states on two CPUs. It depends only on GTest's seed. */
TlTrace *made_up_trace(void);
/* The whole trace, a range, or a range of some tracks. */
TlScope *made_up_scope(TlTrace *trace);

/* Adds a slice to a thread's main track. */
void made_up_slice(TlBuilder *builder, gint64 tid, const char *name, gint64 ts, gint64 dur);

/* Returns the item's duration within the scope's range, or -1 if it is outside. */
gint64 naive_clip(const TlScope *scope, TlItem item);
/* The same for a slice, which must be on one of the scope's tracks as well. */
gint64 naive_slice_time(const TlScope *scope, TlItem slice);
gint64 naive_self_time(const TlScope *scope, TlItem slice);
/* Whether the scope has the thread's track or the CPU's. */
bool naive_has_work(const TlScope *scope, TlUtid utid, gint32 cpu);
bool naive_has_sample(const TlScope *scope, guint32 sample);
