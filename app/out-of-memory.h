#pragma once

/* Call it before any thread starts. It fits malloc() to `ulimit -v`, and makes an allocation that
 * fails outright end the program with a plain message and status 1, and not with a core dump. */
void tl_prepare_for_memory_limits(void);
