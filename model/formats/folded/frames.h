/* The part of a folded line before its weight. */
#pragma once

#include "build/builder.h"
#include "formats/text/span.h"

/* Takes from @stack the leading frames that name a process or a thread. Returns 0 if none does. */
TlUtid tl_folded_take_thread(TlBuilder *builder, TlSpan *stack);
/* Takes the outermost frame from @stack. */
bool tl_folded_next_frame(TlSpan *stack, TlSpan *frame);

void tl_folded_parse_frame(TlBuilder *builder, TlSpan text, TlFrame *frame);
/* Whether the text says where the function is, as in "run (job.py:3)". */
bool tl_folded_frame_has_place(TlSpan text);
