/* Takes one layer of compression or text encoding off a stream. */
#pragma once

#include "load/monitor.h"

typedef struct TlEncoding TlEncoding;

/* The encoding of data that starts with @head, or NULL if it is plain. */
const TlEncoding *tl_encoding_detect(const char *head, gsize size);

/* Data that is cut or not valid ends in TL_ERROR_DAMAGED, after all that could be decoded. */
GInputStream *tl_decoder_new(const TlEncoding *encoding, GInputStream *source, TlMonitor *monitor);
