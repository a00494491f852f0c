#pragma once

/* Compiles a function for newer processors too, which have wider vectors and cheaper shifts. The
 * right one is picked when the program starts. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define TL_FOR_EACH_PROCESSOR                                                                      \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define TL_FOR_EACH_PROCESSOR
#endif
