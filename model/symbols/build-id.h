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
/* Zeros at the end do not count, since some tracers pad an id to 20 bytes. */
bool tl_build_id_equal(const TlBuildId *a, const TlBuildId *b);
/* In lower-case hexadecimal. */
char *tl_build_id_to_text(const TlBuildId *id);
