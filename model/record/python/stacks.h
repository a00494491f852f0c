/* Turns what a thread is running into a stack of the recording. */
#pragma once

#include "record/python/objects.h"
#include "record/recording.h"

typedef struct TlPythonStacks TlPythonStacks;

TlPythonStacks *tl_python_stacks_new(TlRecording *recording);
void tl_python_stacks_free(TlPythonStacks *stacks);

typedef struct {
  int pid;
  /* The address of its PyThreadState, and its pthread_t. */
  guint64 state;
  guint64 id;
  TlReadPlan frame_pages;
  TlReadPlan code_pages;
} TlPythonStackSource;

/* Fails if the stack kept changing. @stack is 0 if the thread runs no Python, or has ended. */
bool tl_python_stacks_read(TlPythonStacks *stacks, const TlPythonLayout *layout,
                           TlPythonStackSource *source, guint32 *stack);
