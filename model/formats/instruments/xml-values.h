/* Makes a cell of each element of a row, and keeps it under its id for later references. */
#pragma once

#include "formats/instruments/cell.h"

typedef struct {
  const char *tag;
  /* Or 0. */
  guint64 id;
  /* Its attribute fmt or name, its attribute addr or line, and its content; each can be empty. */
  const char *label;
  const char *position;
  const char *text;
  const TlXctraceCell *children;
  const char *const *child_tags;
  gsize n_children;
} TlXctraceElement;

/* The first child with that tag, or an empty cell. */
TlXctraceCell tl_xctrace_element_child(const TlXctraceElement *element, const char *tag);

typedef struct TlXctraceValues TlXctraceValues;

TlXctraceValues *tl_xctrace_values_new(TlBuilder *builder);
void tl_xctrace_values_free(TlXctraceValues *values);

TlXctraceCell tl_xctrace_values_define(TlXctraceValues *values, const TlXctraceElement *element);
/* Returns NULL for an id that nothing has yet. */
const TlXctraceCell *tl_xctrace_values_find(const TlXctraceValues *values, guint64 id);
