/* Finds the calls that led to a sample. */
#pragma once

#include "base/map.h"
#include "record/native/records.h"
#include "record/native/sites.h"

/* All zeros is a new one. */
typedef struct {
  /* From a site's key to one more than its place in @rules. */
  TlMap places;
  /* Of pointers to Dwarf_Frame, or NULL where a binary has none. */
  TlBuffer rules;
} TlUnwinder;

void tl_unwinder_clear(TlUnwinder *self);

/* Appends TlSites, innermost first. That of a caller lies inside its call instruction. */
void tl_unwinder_walk(TlUnwinder *self, TlSiteFinder *finder, int pid, const TlPerfSample *sample,
                      TlBuffer *sites);
