/* One step of unwinding: from a function's registers to its caller's, on x86-64. */
#pragma once

#include "record/native/records.h"

#include <elfutils/libdw.h>

/* By their numbers in DWARF. */
enum {
  TL_REGISTER_BP = 6,
  TL_REGISTER_SP = 7,
  TL_REGISTER_IP = 16,
  TL_N_REGISTERS,
};

typedef struct {
  guint64 registers[TL_N_REGISTERS];
  /* The instruction is one that was interrupted, and not one after a call. */
  bool is_interrupted;

  const guint8 *stack;
  guint64 stack_start;
  gsize stack_size;
} TlCallFrame;

/* The innermost frame of a sample that has registers. */
TlCallFrame tl_call_frame_of(const TlPerfSample *sample);

typedef enum {
  TL_STEP_TAKEN,
  TL_STEP_NO_CALLER,
  /* The return address lies past the copy of the stack. */
  TL_STEP_PAST_COPY,
  /* The same, and the frame pointer leads to it. */
  TL_STEP_POINTS_PAST_COPY,
} TlStep;

/* These change @frame only if they take the step. */
TlStep tl_call_frame_step(TlCallFrame *frame, Dwarf_Frame *rules);
TlStep tl_call_frame_step_by_pointer(TlCallFrame *frame);
