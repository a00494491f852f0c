/* Follows the tokens of an export through its tables, schemas and rows. */
#pragma once

#include "build/builder.h"
#include "formats/instruments/xml-tokens.h"

typedef struct TlXctraceDocument TlXctraceDocument;

TlXctraceDocument *tl_xctrace_document_new(TlBuilder *builder);
void tl_xctrace_document_free(TlXctraceDocument *document);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceDocument, tl_xctrace_document_free)

void tl_xctrace_document_read(TlXctraceDocument *document, const TlXctracePiece *piece);
/* What is still open is left out. */
void tl_xctrace_document_finish(TlXctraceDocument *document);

bool tl_xctrace_document_has_tables(const TlXctraceDocument *document);
bool tl_xctrace_document_has_rows(const TlXctraceDocument *document);
/* If so, it has stopped in mid-piece, and can only be freed. */
bool tl_xctrace_document_expands_too_far(const TlXctraceDocument *document);
