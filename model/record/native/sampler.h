/* Samples machine code with the kernel's help, and records when each thread ran. */
#pragma once

#include "record/sampler.h"

extern const TlSampler tl_native_sampler;
