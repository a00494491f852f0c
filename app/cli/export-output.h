#pragma once

#include "command.h"
#include "export/output.h"

/* An output that is none of the invocation's traces, and leaves nothing behind if a signal ends
 * the program. */
TlOutput *tl_invocation_open_output(const TlInvocation *invocation, const char *path,
                                    GError **error);
