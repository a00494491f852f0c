/* CTF 2 metadata: a sequence of JSON fragments. */
#pragma once

#include "formats/ctf/metadata.h"

#define TL_CTF_FRAGMENT_SEPARATOR '\x1E'

TlCtfMetadata *tl_ctf_parse_fragments(const char *text, GError **error);
