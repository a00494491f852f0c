/* Text whose lines end in a carriage return alone. It is recognised only to be refused by name,
 * since the formats after it would take it all for one line. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_lone_returns;
