/* The files of a folder in one input, laid out as support/seeds.h says. */
#pragma once

#include "formats/folder.h"

typedef struct {
  TlFile file;
  const char *bytes;
} FuzzFile;

/* Returns FuzzFile items as a TlFolder lists them. They point into @bytes. */
GPtrArray *fuzz_split_files(const char *bytes, gsize size);
