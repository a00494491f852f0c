/* Turns the addresses that a record carries into a sample. */
#pragma once

#include "build/kernel/machine.h"

void tl_backtraces_read(TlMachine *machine, const TlKernelEvent *event, gint32 cpu, TlUtid utid);
