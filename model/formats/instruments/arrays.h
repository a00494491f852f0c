/* The numbered arrays of integers that the rows of a run refer to. */
#pragma once

#include "formats/instruments/bundle-files.h"

typedef struct {
  TlBuffer index;
  TlBuffer data;
} TlXctraceArrays;

typedef struct {
  /* NULL if there is no such array. */
  const guint8 *items;
  guint32 count;
} TlXctraceArray;

/* @name is a folder in the run's uniquing folder. */
void tl_xctrace_arrays_init(TlXctraceArrays *arrays, TlXctraceBundle *bundle, const char *name);
void tl_xctrace_arrays_clear(TlXctraceArrays *arrays);

gsize tl_xctrace_arrays_count(const TlXctraceArrays *arrays);
TlXctraceArray tl_xctrace_arrays_get(const TlXctraceArrays *arrays, guint64 number);

static inline guint64
tl_xctrace_array_item(TlXctraceArray array, guint32 index)
{
  return tl_xctrace_integer(array.items + (gsize)index * 8, 8);
}

/* The file at @path in the run's uniquing folder, or NULL. */
const TlFile *tl_xctrace_find_uniquing_file(const TlXctraceBundle *bundle, const char *path);
