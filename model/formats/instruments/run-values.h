/* Makes cells of the integers in a run's stores, most of which refer to a string or an array. */
#pragma once

#include "formats/instruments/bundle-files.h"
#include "formats/instruments/cell.h"

typedef enum {
  TL_STORED_UNKNOWN,
  TL_STORED_INTEGER,
  /* The same, but in 8 bytes. */
  TL_STORED_LONG,
  TL_STORED_IDENTIFIER,
  TL_STORED_TEXT,
  TL_STORED_MESSAGE,
  TL_STORED_THREAD,
  TL_STORED_PROCESS,
  TL_STORED_STACK,
  TL_STORED_TAGGED_STACK,
} TlXctraceValueType;

/* The type for a name such as "XRThreadTypeID". */
TlXctraceValueType tl_xctrace_value_type(const char *engineering_type);

typedef struct TlXctraceRunValues TlXctraceRunValues;

TlXctraceRunValues *tl_xctrace_run_values_new(TlXctraceBundle *bundle, const TlFile *form_file);
void tl_xctrace_run_values_free(TlXctraceRunValues *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceRunValues, tl_xctrace_run_values_free)

TlXctraceCell tl_xctrace_run_values_cell(TlXctraceRunValues *values, TlXctraceValueType type,
                                         guint64 value);
/* Reports the references that led nowhere. */
void tl_xctrace_run_values_finish(TlXctraceRunValues *values);
