#pragma once

#include "load/load.h"
#include "tests/support/traces.h"

/* Gives each stack its path, outermost first: "main;parse". */
#define WITH_PATHS                                                                                 \
  "with recursive path(stack_id, text) as ("                                                       \
  "select k.id, f.name from stack k join frame f on f.id = k.frame_id where k.parent_id is null "  \
  "union all select k.id, text || ';' || f.name from path "                                        \
  "join stack k on k.parent_id = path.stack_id join frame f on f.id = k.frame_id) "

#define SAMPLE_PATHS                                                                               \
  WITH_PATHS "select text from sample left join path using (stack_id) order by ts, text"

#define SLICES                                                                                     \
  "select ts, dur, s.name, category, tid from slice s left join thread_track k on k.id = "         \
  "track_id left join thread using (utid) order by ts, tid"

#define PROBLEMS "select kind, count from problem order by kind, message"

/* Returns NULL if the input is refused, which must come with a message of one line. */
static inline TlTrace *
load_or_refuse(const char *path, guint run)
{
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_load(&(TlLoadInput){path}, 1, &(TlLoadOptions){run}, NULL, &error);

  g_assert_true(trace || !strchr(error->message, '\n'));
  return trace;
}
