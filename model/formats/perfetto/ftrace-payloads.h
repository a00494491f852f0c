/* Turns the fields of a kernel event into a record's arguments. One for each stream. */
#pragma once

#include "build/records.h"
#include "formats/perfetto/ftrace-catalog.h"

typedef struct TlPfPayloads TlPfPayloads;

TlPfPayloads *tl_pf_payloads_new(TlRecordStream *stream, const TlPfCatalog *catalog);
void tl_pf_payloads_free(TlPfPayloads *self);

/* Adds the arguments to the stream's writer, for the caller to end. Returns the record's type. */
guint32 tl_pf_payloads_write(TlPfPayloads *self, const TlField *payload, guint32 symbol_generation);
