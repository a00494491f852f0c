/* Perfetto's protobuf traces. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_perfetto;
