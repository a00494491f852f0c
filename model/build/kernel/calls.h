/* Pairs entries with exits: system calls, traps, interrupts, functions and markers.
 *
 * The builder nests the slices. This decides which call an exit ends, because tracers lose and
 * omit exits in ways that differ for each kind. */
#pragma once

#include "build/kernel/machine.h"

void tl_calls_start(TlMachine *machine);

/* The stacks for a call of @kind that the task, which can be NULL, makes on @cpu. */
TlCallStacks *tl_calls_stacks(TlCallKind kind, TlCpu *cpu, TlTask *task);
TlTrackId tl_calls_track(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind);

/* @source, which can be 0, is where the function is defined. */
void tl_calls_begin(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind, gint64 ts,
                    TlStringId name, TlStackId source, TlArgsId args);
/* Ends the innermost call of that kind, if there is one. */
void tl_calls_end(TlMachine *machine, TlCallStacks *stacks, TlCallKind kind, gint64 ts,
                  TlArgsId args);
/* The name of the innermost open call of that kind, or 0. */
TlStringId tl_calls_innermost(const TlMachine *machine, const TlCallStacks *stacks,
                              TlCallKind kind);
/* Ends the calls that a thread dies in. */
void tl_calls_end_thread(TlMachine *machine, TlCallStacks *stacks, gint64 ts);

void tl_calls_enter(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event, TlCpu *cpu,
                    TlTask *task);
void tl_calls_leave(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event, TlCpu *cpu,
                    TlTask *task);

void tl_calls_finish(TlMachine *machine);
