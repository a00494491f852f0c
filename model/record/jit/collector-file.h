/* What the collector appends to FOLDER/PID for each event. Only the recorder of the same build
 * reads it. */
#pragma once

#include <stdint.h>

#define TL_COLLECTOR_FOLDER_VARIABLE "TRACELANE_JIT_FOLDER"

/* After it come its TlIntelLine entries, and then the name, file and module, each ending in NUL. */
typedef struct {
  /* Of the whole record. */
  uint32_t record_size;
  /* TL_INTEL_LOAD, TL_INTEL_UNLOAD, TL_INTEL_UPDATE or TL_INTEL_INLINE. */
  uint32_t type;
  /* CLOCK_MONOTONIC nanoseconds. */
  int64_t time;
  uint64_t address;
  uint32_t size;
  uint32_t id;
  uint32_t parent_id;
  uint32_t n_lines;
} TlCollectorRecord;
