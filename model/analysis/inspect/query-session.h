/* One database for a user's queries, in which the selection is a set of views:
 *
 *   selection  one row, with start_ts and end_ts
 *   selected_slice, selected_sched, selected_thread_state, selected_counter, selected_event and
 *   selected_sample  the rows of those tables that the scope includes, whole */
#pragma once

#include "analysis/inspect/rows.h"
#include "analysis/scope.h"

#define TL_MAX_QUERY_ROWS 1000000

typedef struct TlQuerySession TlQuerySession;

TlQuerySession *tl_query_session_new(void);
TlQuerySession *tl_query_session_ref(TlQuerySession *session);
void tl_query_session_unref(TlQuerySession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlQuerySession, tl_query_session_unref)

/* Any thread can call it, and waits for the query before. Every scope is of the same trace. */
TlResult *tl_query_session_run(TlQuerySession *session, const TlScope *scope, const char *sql,
                               GCancellable *cancellable, GError **error);

/* Whether it reads the selection and writes nothing, so that it can be run again for another. */
bool tl_query_follows_selection(const char *sql);
