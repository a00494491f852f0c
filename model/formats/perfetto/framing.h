/* Cuts a file into packets, and finds its way on after bytes that are none. */
#pragma once

#include "formats/perfetto/importer.h"

/* Whether a file that starts with @head is a run of packets. */
bool tl_pf_recognise(const char *head, gsize head_size);

/* Gives the importer every packet, in the order of the file. */
bool tl_pf_read_packets(TlPfImporter *importer, GInputStream *stream, GCancellable *cancellable,
                        GError **error);
