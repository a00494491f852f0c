/* The scheduler's tracepoints, whose numbers and layouts differ between kernels. */
#pragma once

#include "record/native/records.h"

typedef struct {
  guint offset;
  guint size;
} TlTracepointField;

typedef struct {
  guint switch_id;
  guint waking_id;
  /* In both */
  TlTracepointField type;
  TlTracepointField flags;
  /* Of a switch */
  TlTracepointField former_tid;
  TlTracepointField former_state;
  /* Of a waking */
  TlTracepointField woken_tid;
} TlTracepoints;

/* False if tracefs cannot be read, as it usually cannot but by root. */
bool tl_tracepoints_find(TlTracepoints *self);

gint64 tl_tracepoint_read(const TlPerfTracepoint *record, TlTracepointField field);
