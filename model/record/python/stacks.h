/* Turns what a thread is running into a stack of the recording. */
#pragma once

#include "record/python/objects.h"
#include "record/recording.h"

typedef struct TlPythonStacks TlPythonStacks;

TlPythonStacks *tl_python_stacks_new(TlRecording *recording);
void tl_python_stacks_free(TlPythonStacks *stacks);

/* What the threads of a process share. All zeros at first. */
typedef struct {
  TlReadPlan all_pages;
  TlReadPlan inner_pages;
  guint ticks;
  bool replaces_code;
} TlPythonCodeWatch;

void tl_python_code_watch_clear(TlPythonCodeWatch *watch);

/* Comes before the threads of a process are read, at each tick. */
void tl_python_stacks_begin(TlPythonStacks *stacks, int pid, const TlPythonLayout *layout,
                            TlPythonCodeWatch *watch);

/* All zeros, but for the thread's addresses, before its first read. */
typedef struct {
  /* The address of its PyThreadState, and its pthread_t. */
  guint64 state;
  guint64 id;
  TlReadPlan frame_pages;
  /* Its last stack, most of which the next will share. */
  GArray *path;
  guint path_generation;
  bool is_path_whole;
  /* At its last read it was at another instruction than before, if only in the same line. */
  bool has_advanced;
} TlPythonStackSource;

void tl_python_stack_source_clear(TlPythonStackSource *source);

/* Whether the thread's last stack is still a valid id, and has its final names. */
bool tl_python_stacks_may_repeat(const TlPythonStacks *stacks, const TlPythonStackSource *source);

/* Fails if the stack kept changing. @stack is 0 if the thread runs no Python, or has ended. It is
 * cheaper for a thread that @is_parked: without the GIL, where there is one. */
bool tl_python_stacks_read(TlPythonStacks *stacks, TlPythonStackSource *source, bool is_parked,
                           guint32 *stack);
