/* Which interrupt a CPU is serving. A wakeup that is issued there has nothing to do with the thread
 * that happened to be running. */
#pragma once

#include "build/kernel/machine.h"

/* Takes every record that has a meaning, after the calls have. */
void tl_interrupts_follow(const TlMachine *machine, TlCpu *cpu, TlMeaning meaning);

/* The name of the interrupt in which @event happened, or 0 if none is known. */
TlStringId tl_interrupts_name(TlMachine *machine, const TlCpu *cpu, const TlKernelEvent *event);
