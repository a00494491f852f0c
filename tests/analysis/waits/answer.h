/* Asks why a thread was waiting, and reads the answer as text. */
#pragma once

#include "analysis/waits/waits.h"
#include "build/builder.h"

TlWaits *test_ask(TlTrace *trace, gint64 tid, gint64 from, gint64 to);

/* Each step is "TS TID STATE", with "-" for no state, and "/WAKER" if the chain stops at a wakeup.
 * They are joined by ", ". */
char *test_answer(TlTrace *trace, gint64 tid, gint64 from, gint64 to);

#define test_assert_answer(trace, tid, from, to, expected)                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *answer_ = test_answer((trace), (tid), (from), (to));                          \
    g_assert_cmpstr(answer_, ==, (expected));                                                      \
  }                                                                                                \
  G_STMT_END

/* Adds a state to the thread @tid of process 1. A @waker of 0 is none. */
void test_add_state(TlBuilder *builder, gint64 tid, gint64 from, gint64 to, const char *state,
                    gint64 waker);
