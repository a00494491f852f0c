/* A library with inlined calls, whose lines it reports itself. */
#pragma once

typedef int SampleProbe(int outer_line, int middle_line, int inner_line);

int sample_outer(SampleProbe *probe);
int sample_cpp(void) __asm__("_ZN4shop4Cart5totalEv");

extern const char sample_data[24];
