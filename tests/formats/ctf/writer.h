/* Writes CTF streams one bit at a time, as plainly as the specification describes them. */
#pragma once

#include "support/traces.h"

typedef struct {
  GByteArray *bytes;
  /* In bits. */
  gsize position;
} Writer;

Writer *writer_new(void);
void writer_free(Writer *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

void put_little(Writer *writer, guint64 value, guint bits);
void put_big(Writer *writer, guint64 value, guint bits);
void put_bytes(Writer *writer, const void *bytes, gsize size);
void put_padding(Writer *writer, guint alignment);

/* All of a string literal but its last NUL. */
#define put_literal(writer, literal) put_bytes((writer), (literal), sizeof(literal) - 1)

void save_stream(const Writer *writer, const char *path);
/* Writes a trace with one stream, and returns its folder. */
const char *save_trace(const char *metadata, const Writer *stream);

/* Every argument of every event, as "key=value" with spaces between. */
void assert_fields(const char *metadata, const Writer *stream, const char *expected);
