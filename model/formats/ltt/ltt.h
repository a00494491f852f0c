/* The traces of LTTng 0.x, from before CTF: formats 0.7, 0.8 and 2.3 to 2.6. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_ltt;
