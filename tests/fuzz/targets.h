/* The parsers that can be fuzzed. */
#pragma once

#include "formats/format.h"

typedef struct FuzzTarget FuzzTarget;

struct FuzzTarget {
  const char *name;
  /* Regular expressions for the test programs whose inputs are its seeds, and for the source files
   * whose string literals are its dictionary. */
  const char *tests;
  const char *sources;
  /* A NUL follows the bytes. */
  void (*run)(const FuzzTarget *target, const char *bytes, gsize size);

  /* For importers: the first that recognises the input gets it. */
  const TlFormat *formats[2];
  /* Optional. Inputs without this text belong to another target of the same importer. */
  const char *required;
  /* For folders: a regular expression for the paths of the files to change. */
  const char *mutated;
  /* Optional. One line, as a seed for a parser that is no importer. */
  const char *example;
};

/* It ends in one with no name. */
extern const FuzzTarget fuzz_targets[];
