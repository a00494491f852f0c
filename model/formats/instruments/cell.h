/* One value in a table of Instruments, whether it came from an export or from a bundle. */
#pragma once

#include "build/builder.h"

typedef enum {
  TL_CELL_EMPTY,
  TL_CELL_INTEGER,
  TL_CELL_HEX,
  TL_CELL_BOOLEAN,
  /* A number of hardware events, where the column could also hold a time. */
  TL_CELL_EVENT_COUNT,
  TL_CELL_REAL,
  TL_CELL_TEXT,
  TL_CELL_THREAD,
  TL_CELL_PROCESS,
  TL_CELL_FRAME,
  TL_CELL_STACK,
  /* A backtrace with no symbols, which can be put inside another. */
  TL_CELL_ADDRESSES,
} TlXctraceCellKind;

typedef struct {
  gsize count;
  /* Innermost first. */
  guint64 items[];
} TlXctraceAddresses;

typedef struct {
  TlXctraceCellKind kind;
  /* What Instruments displays, unless that is only a rendering of the number. */
  TlStringId label;
  union {
    gint64 integer;
    double real;
    /* Of the text, thread, process, frame or stack, in the builder. */
    guint32 id;
    const TlXctraceAddresses *addresses;
  };
} TlXctraceCell;

static inline bool
tl_xctrace_cell_is_integer(const TlXctraceCell *cell)
{
  return cell->kind >= TL_CELL_INTEGER && cell->kind <= TL_CELL_EVENT_COUNT;
}

/* Returns 0 for a cell of another kind. */
static inline guint32
tl_xctrace_cell_id(const TlXctraceCell *cell, TlXctraceCellKind kind)
{
  return cell->kind == kind ? cell->id : 0;
}

/* Returns @fallback unless the cell is an integer from 0 to @most. */
static inline gint64
tl_xctrace_cell_count(const TlXctraceCell *cell, gint64 most, gint64 fallback)
{
  bool fits = tl_xctrace_cell_is_integer(cell) && cell->integer >= 0 && cell->integer <= most;
  return fits ? cell->integer : fallback;
}

/* The cell as the name of something, or 0. */
TlStringId tl_xctrace_cell_name(const TlXctraceCell *cell, TlBuilder *builder);
bool tl_xctrace_cell_says(const TlXctraceCell *cell, TlBuilder *builder, const char *label);

/* The cell's backtrace, or 0. Bare addresses go inside @outer, which is returned if the cell has
 * no backtrace. */
TlStackId tl_xctrace_cell_stack(const TlXctraceCell *cell, TlBuilder *builder, TlStackId outer);

/* Adds the cell to the builder's current set of arguments, unless it is empty or a backtrace. */
void tl_xctrace_cell_add_arg(const TlXctraceCell *cell, TlBuilder *builder, const char *key);
