/* Cuts a small trace at every offset. */
#pragma once

#include "traces.h"

typedef struct {
  /* A negative size means a C string. */
  const void *bytes;
  gssize size;
  /* For one file of a folder: its path, and that of the folder, as test_path() takes them. */
  const char *file;
  const char *folder;
  /* Where what is left matches this regular expression, nothing shows the cut, so it need not be
   * reported. In text, the last value can then be short of some characters. */
  const char *looks_whole;
  bool last_value_can_be_short;
  /* Optional further checks. @trace is NULL if the first @size bytes were refused. */
  void (*check)(TlTrace *trace, gsize size, gconstpointer data);
  gconstpointer data;
} TestCuts;

/* Each part must be refused in one line, or else report the cut and have no row that the whole
 * lacks, and none fewer than a shorter part. A row that has lost its end can stay open. */
void test_cut_everywhere(const TestCuts *cuts);
