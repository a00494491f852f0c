#pragma once

#include "command.h"

/* Loads the traces of the command line, with progress on a terminal, and reports their problems on
 * standard error. */
TlTrace *tl_invocation_load(const TlInvocation *invocation, GError **error);
