/* Appends the parts of a jitdump file. */
#pragma once

#include <glib.h>

GString *dump_new(guint64 flags);
void dump_load(GString *dump, gint64 time, guint64 address, guint64 size, const char *name);
void dump_move(GString *dump, gint64 time, guint64 old_address, guint64 address, guint64 size);

typedef struct {
  guint64 start;
  guint32 line;
  const char *file;
} DumpLine;

/* @lines end with one that has no file. */
void dump_lines(GString *dump, gint64 time, guint64 address, const DumpLine *lines);
