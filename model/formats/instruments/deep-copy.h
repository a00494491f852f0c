/* The call tree that Edit > Deep Copy in Instruments puts on the clipboard. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_deep_copy;
