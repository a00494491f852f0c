#pragma once

/* A load that runs short of memory is refused. Where one allocation still fails outright, this
 * makes the program end with a plain message and status 1, and not with a core dump. */
void tl_exit_when_out_of_memory(void);
