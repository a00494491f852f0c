/* Sends each record to the parts that make something of it. */
#pragma once

#include "build/kernel/machine.h"

/* In this order: start each machine, prepare each stream, run every record in time order, then
 * finish each machine. */
void tl_interpreter_start(TlMachine *machine);
void tl_interpreter_prepare(TlRecordStream *stream);
void tl_interpreter_run(const TlKernelEvent *event);
void tl_interpreter_finish(TlMachine *machine);
