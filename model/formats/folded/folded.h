/* Folded stacks: one line for each stack, with its weight. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_folded;
