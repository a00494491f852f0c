/* What a table is for and what each of its columns means, found from their names. */
#pragma once

#include "formats/instruments/cell.h"

/* Real tables have a few dozen. */
#define TL_XCTRACE_MAX_COLUMNS 1024
#define TL_XCTRACE_MAX_NAME 256

/* The name of a table or a column is repeated for its rows, so a long one is cut. */
static inline char *
tl_xctrace_copy_name(const char *name)
{
  return g_strndup(name, strnlen(name, TL_XCTRACE_MAX_NAME));
}

typedef enum {
  TL_TABLE_UNKNOWN,
  TL_TABLE_SAMPLES,
  TL_TABLE_THREAD_STATES,
  TL_TABLE_SIGNPOSTS,
  TL_TABLE_INTERVALS,
} TlXctracePurpose;

typedef enum {
  TL_ROLE_TIME,
  TL_ROLE_DURATION,
  TL_ROLE_THREAD,
  TL_ROLE_PROCESS,
  TL_ROLE_NAME,
  TL_ROLE_STACK,
  TL_ROLE_KERNEL_STACK,
  TL_ROLE_CORE,
  TL_ROLE_WEIGHT,
  TL_ROLE_STATE,
  TL_ROLE_SAMPLE_TYPE,
  TL_ROLE_PRIORITY,
  TL_ROLE_WAKER,
  TL_ROLE_EVENT_TYPE,
  TL_ROLE_SUBSYSTEM,
  TL_ROLE_CATEGORY,
  TL_ROLE_SCOPE,
  TL_ROLE_IDENTIFIER,
  TL_ROLE_MESSAGE,
  TL_N_ROLES,
} TlXctraceRole;

typedef struct {
  const char *name;
  TlStringId name_id;
  TlXctracePurpose purpose;
  /* The table, if any, that says all that this one does. */
  const char *superseded_by;
  /* Of the weights of samples. */
  TlStringId unit;
  guint n_columns;
  /* The column that has each role, or -1. */
  gint16 columns[TL_N_ROLES];
  /* For each column, its name if its cells are arguments, else NULL. */
  const char *arg_keys[];
} TlXctraceSchema;

/* It lives as long as the builder at most. Free it with g_free(). */
TlXctraceSchema *tl_xctrace_schema_new(TlBuilder *builder, const char *name,
                                       const char *const *mnemonics, guint n_columns);

typedef struct {
  const TlXctraceSchema *schema;
  const TlXctraceCell *cells;
} TlXctraceRow;

/* Returns an empty cell if the table has no such column. */
static inline const TlXctraceCell *
tl_xctrace_row_get(TlXctraceRow row, TlXctraceRole role)
{
  static const TlXctraceCell empty;
  int column = row.schema->columns[role];
  return column < 0 ? &empty : &row.cells[column];
}

static inline gint64
tl_xctrace_row_time(TlXctraceRow row)
{
  return tl_xctrace_row_get(row, TL_ROLE_TIME)->integer;
}

static inline gint64
tl_xctrace_row_duration(TlXctraceRow row)
{
  return tl_xctrace_cell_count(tl_xctrace_row_get(row, TL_ROLE_DURATION), G_MAXINT64, TL_OPEN);
}

static inline TlUtid
tl_xctrace_row_thread(TlXctraceRow row)
{
  return tl_xctrace_cell_id(tl_xctrace_row_get(row, TL_ROLE_THREAD), TL_CELL_THREAD);
}

static inline gint32
tl_xctrace_row_cpu(TlXctraceRow row)
{
  return tl_xctrace_cell_count(tl_xctrace_row_get(row, TL_ROLE_CORE), G_MAXINT16, TL_NO_CPU);
}

/* The row's thread, or else its process, or else nothing. */
TlOwner tl_xctrace_row_owner(TlXctraceRow row);
TlStackId tl_xctrace_row_stack(TlXctraceRow row, TlBuilder *builder);
/* Ends the builder's current set of arguments with the cells that have no place of their own. */
TlArgsId tl_xctrace_row_args(TlXctraceRow row, TlBuilder *builder);
