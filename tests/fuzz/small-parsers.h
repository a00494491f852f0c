/* The parsers of what users type. */
#pragma once

#include "targets.h"

void fuzz_event_filter(const FuzzTarget *target, const char *text, gsize size);
void fuzz_time(const FuzzTarget *target, const char *text, gsize size);
