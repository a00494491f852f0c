#pragma once

#include "formats/format.h"

/* Every format, ending in NULL. Those that are surest of what they recognise come first. */
extern const TlFormat *const tl_formats[];
