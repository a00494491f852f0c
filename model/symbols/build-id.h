/* The bytes by which a linker tells one build of a binary from any other. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TL_MAX_BUILD_ID_SIZE 64

typedef struct {
  /* 0 if there is none. */
  guint8 size;
  guint8 bytes[TL_MAX_BUILD_ID_SIZE];
} TlBuildId;

/* More bytes than fit give none. */
TlBuildId tl_build_id(const void *bytes, gsize size);
/* Without the zeros at its end, since some tracers pad an id to 20 bytes. */
TlBuildId tl_build_id_trim(const TlBuildId *id);
/* Compares the trimmed ids. */
bool tl_build_id_equal(const TlBuildId *a, const TlBuildId *b);
/* In lower-case hexadecimal. */
char *tl_build_id_to_text(const TlBuildId *id);

/* A stripped binary's name for the file with its debugging information, and that file's CRC-32. */
typedef struct {
  /* NULL if there is none. */
  const char *name;
  guint32 checksum;
} TlDebugLink;
