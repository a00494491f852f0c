/* The tables that `xctrace export` writes as XML. */
#pragma once

#include "formats/format.h"

extern const TlFormat tl_format_instruments_xml;
