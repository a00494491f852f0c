/* The names of system calls, traps, interrupts and functions. */
#pragma once

#include "build/kernel/machine.h"

/* Takes the names that a stream's enumerations give to system calls. */
void tl_call_names_add_labels(TlMachine *machine, const TlRecordStream *stream);
/* Takes an entry of one of the state dump's tables, ahead of time. */
void tl_call_names_preview(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event);

/* The name of the call that @event enters or leaves. */
TlStringId tl_call_name(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event);
