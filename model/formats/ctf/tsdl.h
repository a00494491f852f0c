/* CTF 1.8 metadata. */
#pragma once

#include "formats/ctf/metadata.h"

TlCtfMetadata *tl_ctf_parse_tsdl(const char *text, GError **error);
