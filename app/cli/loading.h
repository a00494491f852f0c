#pragma once

#include "command.h"

/* Loads the traces of the command line, with progress on a terminal, and reports their problems on
 * standard error. */
TlTrace *tl_invocation_load(const TlInvocation *invocation, GError **error);
/* The same for one of them alone. Its problems name it. */
TlTrace *tl_invocation_load_one(const TlInvocation *invocation, guint index, GError **error);
