/* Small traces, and the ways of packing them. */
#pragma once

#include "load/load.h"
#include "support/traces.h"

#include <archive.h>

/* JSON whose slice i has ts i, in microseconds, and the name "sé<i>". */
GBytes *slices_json(guint count);
/* Fails the test unless the trace's slices are the first of those. Returns how many there are. */
guint count_slices(TlTrace *trace);

/* A CTF trace of two events. */
GBytes *ctf_metadata(void);
GBytes *ctf_stream(void);

/* @filter is an ARCHIVE_FILTER_ code. */
GBytes *compress_bytes(GBytes *bytes, int filter);
GBytes *join_bytes(GBytes *first, GBytes *second);

typedef struct {
  const char *path;
  /* One of these three. */
  GBytes *bytes;
  const char *hard_link;
  const char *symbolic_link;
} Member;

/* @format is an ARCHIVE_FORMAT_ code, and @members ends in one with no path. */
GBytes *pack_archive(int format, const Member *members);

const char *write_bytes(const char *relative_path, GBytes *bytes);
TlTrace *load_bytes(GBytes *bytes);
/* Returns NULL if the first @size bytes are refused. */
TlTrace *load_cut(GBytes *bytes, gsize size);

guint64 count_problems(TlTrace *trace, const char *kind);
