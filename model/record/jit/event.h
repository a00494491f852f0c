/* A change in a process's generated code, whichever kind of file reported it. */
#pragma once

#include "record/clock.h"

#include <stdbool.h>

typedef enum {
  TL_CODE_NOTHING,
  /* Ends all the code that it overlaps. */
  TL_CODE_LOAD,
  /* A load with no time, which replaces only the bytes that it covers. */
  TL_CODE_LABEL,
  TL_CODE_INLINE,
  /* A range within a method has new content. */
  TL_CODE_UPDATE,
  TL_CODE_UNLOAD,
  TL_CODE_MOVE,
} TlCodeChange;

/* Holds the offsets from the end of the entry before it. A table's ends only grow. */
typedef struct {
  guint64 end;
  /* 0 and NULL where they are unknown. */
  guint32 line;
  const char *file;
} TlCodeLine;

#define TL_CODE_UNTIMED G_MININT64

typedef struct {
  TlCodeChange change;
  gint64 time;
  /* Of methods, or 0 where the format has none. */
  guint32 id;
  guint32 parent_id;
  guint64 address;
  guint64 size;
  guint64 old_address;
  /* Each can be NULL, and none is empty. */
  const char *name;
  const char *file;
  const char *module;
  const TlCodeLine *lines;
  gsize n_lines;
} TlCodeEvent;

typedef enum {
  TL_JIT_SKIPPED_RECORD,
  TL_JIT_SKIPPED_LINES,
  TL_JIT_DAMAGED_FILE,
  TL_JIT_UNREADABLE_FILE,
  TL_JIT_UNTIMED_FILE,
  TL_JIT_FOREIGN_MAP,
  TL_JIT_NO_FILE,
  TL_JIT_LOST_SAMPLE,
  TL_JIT_N_FAULTS,
} TlJitFault;

typedef struct {
  guint64 counts[TL_JIT_N_FAULTS];
} TlJitFaults;
