#include "record/native/records.h"

static void
split_chain(TlPerfSample *sample, const guint64 *chain, gsize size)
{
  gsize *depth = NULL;

  for (gsize i = 0; i < size; i++) {
    if (chain[i] == PERF_CONTEXT_KERNEL) {
      sample->kernel_chain = chain + i + 1;
      depth = &sample->kernel_depth;
    } else if (chain[i] == PERF_CONTEXT_USER) {
      sample->user_chain = chain + i + 1;
      depth = &sample->user_depth;
    } else if (chain[i] >= PERF_CONTEXT_MAX) {
      depth = NULL;
    } else if (depth) {
      ++*depth;
    }
  }
}

TlPerfSample
tl_perf_read_sample(const TlPerfRecord *record)
{
  const guint64 *at = (const guint64 *)(tl_perf_common(record) + 1);
  TlPerfSample sample = {0};

  split_chain(&sample, at + 1, *at);
  at += 1 + *at;
  if (!TL_PERF_REGISTERS)
    return sample;

  guint64 abi = *at++;
  if (abi == PERF_SAMPLE_REGS_ABI_64)
    sample.registers = at;
  if (abi != PERF_SAMPLE_REGS_ABI_NONE)
    at += __builtin_popcount(TL_PERF_REGISTERS);

  /* The room for the stack is followed by how much of it is filled, unless there is none. */
  guint64 room = *at++;
  sample.stack = (const guint8 *)at;
  sample.stack_size = room ? at[room / sizeof *at] : 0;
  return sample;
}
