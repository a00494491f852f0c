/* The .trace bundles that Instruments 8 and later save. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_instruments_bundle;
