/* What an address stands for. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  /* Demangled. */
  const char *function;
  /* NULL and 0 where they are unknown. */
  const char *file;
  guint32 line;
} TlSourceFrame;

#define TL_MAX_SOURCE_FRAMES 128

/* The function that holds the address, then each one that is inlined in the one before. An address
 * with no name has no frames. */
typedef struct {
  const TlSourceFrame *frames;
  guint count;
} TlSourceFrames;
