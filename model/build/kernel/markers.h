/* The markers that Android's atrace writes into the kernel's buffer, such as "B|812|draw". */
#pragma once

#include "build/kernel/machine.h"

/* Whether the text starts as a marker does. */
bool tl_markers_recognise(const TlKernelEvent *event);
/* Text that is not a marker is left alone. @task can be NULL. */
void tl_markers_read(TlMachine *machine, const TlKernelEvent *event, TlCpu *cpu, TlTask *task);
