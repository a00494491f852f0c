/* Samples CPython from outside, in a process and its descendants. */
#pragma once

#include "record/sampler.h"

extern const TlSampler tl_python_sampler;
