/* The HTML page that Android's systrace writes, with ftrace text and JSON in its scripts. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_systrace;
