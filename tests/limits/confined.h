/* Loads traces with the program that TRACELANE_CLI names, under limits that a shell sets. */
#pragma once

#include "support/traces.h"

/* AddressSanitizer reserves terabytes, and cannot start under a limit on memory. */
#ifdef __SANITIZE_ADDRESS__
#define CAN_LIMIT_MEMORY false
#else
#define CAN_LIMIT_MEMORY true
#endif

/* Runs the shell commands in @setup, which can `set --` a wrapper, and then the program. It must
 * end by itself, with a refusal or with problems that match the regular expression. */
void assert_confined_load_says(const char *setup, const char *path, const char *pattern);
