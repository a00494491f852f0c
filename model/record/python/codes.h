/* Reads what a walk needs of code objects, once for all frames that run them. */
#pragma once

#include "record/python/objects.h"

#define TL_PYTHON_KNOWN_CODES 256

typedef struct {
  guint64 address;
  /* Of what names its frames. An address is not enough, since another object may get it. */
  guint64 fingerprint;
  guint32 frame_size;
  gint32 n_units;
  gint32 first_traceable;
} TlPythonCode;

typedef struct {
  TlPythonCode code;
  guint64 fetch;
} TlPythonKnownCode;

typedef struct {
  TlPythonHeap heap;
  /* The last type that proved to be that of code objects. */
  guint64 type;
  guint64 fetch;
  TlPythonKnownCode known[TL_PYTHON_KNOWN_CODES];
} TlPythonCodes;

/* Forgets what was read. */
void tl_python_codes_fetch(TlPythonCodes *codes, int pid, TlReadPlan *plan);
/* Fills in @code from its address. False if there is no code object. */
bool tl_python_codes_read(TlPythonCodes *codes, TlPythonCode *code);
