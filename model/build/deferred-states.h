/* Thread states that are written in two steps. The second is the costly one, since each row goes to
 * another of thousands of tables, and it can run beside the thread that uses the builder. */
#pragma once

#include "build/builder.h"

typedef struct TlStateTrack TlStateTrack;

/* Lives as long as the builder. */
TlStateTrack *tl_builder_state_track(TlBuilder *builder, TlUtid utid);

/* Like tl_builder_add_state(), but leaves the row in @deferred. */
void tl_builder_defer_state(TlBuilder *builder, TlBuffer *deferred, TlStateTrack *track, gint64 ts,
                            gint64 dur, TlStringId state, gint32 cpu, TlUtid waker, gint32 wakeup);

/* Writes the rows and empties @deferred. Meanwhile, no other state may be added or written. */
void tl_write_deferred_states(TlBuffer *deferred);
