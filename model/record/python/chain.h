/* Follows one thread's frames while the thread runs on, and checks that they belong together. */
#pragma once

#include "record/python/codes.h"

/* Of a deeper stack, the innermost frames are kept. */
#define TL_PYTHON_MAX_DEPTH 4096

typedef struct {
  guint64 address;
  guint64 caller;
  guint64 instruction;
  TlPythonCode code;
  /* As tl_python_find_line() takes it. */
  gint64 position;
  guint32 bytecode_copy;
  guint8 owner;
  /* Whether Python itself would show it. */
  bool is_shown;
  /* It was called by C, and not by its caller's own loop. */
  bool is_entry;
  /* These are false where the version does not tell. */
  bool runs_itself;
  bool waits_for_callee;
} TlPythonFrame;

typedef struct {
  /* Frames change far more often than code, so they are fetched on their own, close together. */
  TlPythonHeap frames;
  TlPythonCodes codes;
  /* Outermost first. */
  TlPythonFrame items[TL_PYTHON_MAX_DEPTH];
  guint length;
  bool truncated;
} TlPythonChain;

bool tl_python_has_frames(TlPythonHeap heap, guint64 thread_state);
/* 0 while the thread runs no Python. */
guint64 tl_python_find_innermost(TlPythonHeap heap, guint64 thread_state);

/* The two steps of reading. Each fails if the stack changed in a way that leaves it unknown. The
 * second reads code, except for the first @n_known frames, whose code and position are given. */
bool tl_python_chain_link(TlPythonChain *chain, guint64 innermost);
bool tl_python_chain_settle(TlPythonChain *chain, guint n_known);
