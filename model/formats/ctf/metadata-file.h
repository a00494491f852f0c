/* The file called "metadata": plain or in packets, TSDL or JSON. */
#pragma once

#include "formats/ctf/metadata.h"
#include "formats/folder.h"

bool tl_ctf_metadata_recognise(const TlFile *file);
TlCtfMetadata *tl_ctf_metadata_load(const TlFile *file, GError **error);
