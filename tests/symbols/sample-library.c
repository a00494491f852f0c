#include "sample-library.h"

#include <unistd.h>

__attribute__((section(".sample"))) const char sample_data[24] = "data";

static inline __attribute__((always_inline)) int
inner(SampleProbe *probe, int outer_line, int middle_line)
{
  return probe(outer_line, middle_line, __LINE__) + 1;
}

static inline __attribute__((always_inline)) int
middle(SampleProbe *probe, int outer_line)
{
  return inner(probe, outer_line, __LINE__) * 3;
}

int
sample_outer(SampleProbe *probe)
{
  return middle(probe, __LINE__) ^ 5;
}

static __attribute__((noinline)) int
local(void)
{
  return getpid() + 1;
}

int
sample_cpp(void)
{
  return local() * 3;
}
