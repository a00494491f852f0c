/* What a runtime passes to a collector of Intel's JIT profiling API. */
#pragma once

#include <stdint.h>

enum {
  TL_INTEL_SHUTDOWN = 2,
  TL_INTEL_LOAD = 13,
  /* Only its id can be read: LLVM passes a lone integer. */
  TL_INTEL_UNLOAD = 14,
  TL_INTEL_UPDATE = 15,
  TL_INTEL_INLINE = 16,
  /* Marks a range as code or as data, which changes no name. */
  TL_INTEL_UPDATE_V2 = 17,
  TL_INTEL_LOAD_V2 = 21,
  TL_INTEL_LOAD_V3 = 22,
};

/* The range starts where that of the entry before it ends. */
typedef struct {
  uint32_t end;
  uint32_t line;
} TlIntelLine;

typedef struct {
  uint32_t id;
  const char *name;
  const void *address;
  uint32_t size;
  uint32_t n_lines;
  const TlIntelLine *lines;
  uint32_t class_id;
  const char *class_name;
  const char *file;
} TlIntelLoad;

/* V3 starts with the same. */
typedef struct {
  uint32_t id;
  const char *name;
  const void *address;
  uint32_t size;
  uint32_t n_lines;
  const TlIntelLine *lines;
  const char *class_name;
  const char *file;
  const char *module;
} TlIntelLoadV2;

typedef struct {
  uint32_t id;
  uint32_t parent_id;
  const char *name;
  const void *address;
  uint32_t size;
  uint32_t n_lines;
  const TlIntelLine *lines;
  const char *class_name;
  const char *file;
} TlIntelInline;

/* What a collector exports. The first returns 1 for sampling, and the second 1 for success. */
__attribute__((visibility("default"))) unsigned Initialize(void);
__attribute__((visibility("default"))) unsigned NotifyEvent(unsigned type, const void *data);
