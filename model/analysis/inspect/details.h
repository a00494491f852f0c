/* All that there is to say about what is selected, ready to be shown or copied. */
#pragma once

#include "analysis/inspect/rows.h"
#include "analysis/scope.h"

typedef struct {
  const char *label;
  char *value;
  /* What it leads to, or no item. */
  TlItem target;
} TlFact;

typedef struct {
  /* Such as "R+". */
  const char *state;
  double time;
  double share;
} TlStateShare;

typedef enum {
  TL_LIST_ARGUMENTS,
  /* What ran on some CPUs: during a wait for one, or in a range. */
  TL_LIST_RAN,
  /* Flows and wakeups. */
  TL_LIST_LINKS,
  /* These two begin with the innermost. */
  TL_LIST_ANCESTORS,
  TL_LIST_BACKTRACE,
  TL_LIST_TRACKS,
  TL_N_LISTS,
} TlList;

typedef struct {
  TlTrace *trace;
  gint64 origin;
  char *title;
  /* Where it is. It is empty if that would add nothing. */
  char *subtitle;
  GArray *facts;
  /* TlStateShare items, the longest first. */
  GArray *states;
  /* NULL for a list that has no rows. */
  TlRowSource *lists[TL_N_LISTS];
  /* For each row of a list, the TlItem that it leads to; or NULL if its rows lead nowhere. */
  GArray *targets[TL_N_LISTS];
  /* The TlFrameId of each row of the backtrace. */
  GArray *frames;
} TlDetails;

/* Times are given from @origin. What each returns is incomplete if it was cancelled. */
TlDetails *tl_details_of_item(TlTrace *trace, TlItem item, gint64 origin,
                              GCancellable *cancellable);
/* Of the event at that moment, if there is just one. */
TlDetails *tl_details_of_moment(TlTrace *trace, gint64 ts, TlOwner owner,
                                GCancellable *cancellable);
TlDetails *tl_details_of_range(const TlScope *scope, GCancellable *cancellable);
void tl_details_free(TlDetails *details);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDetails, tl_details_free)

/* "Running 1.20 ms (12.0%)". Returns a new string. */
char *tl_describe_state_share(const TlStateShare *share);
char *tl_details_to_text(const TlDetails *details);
