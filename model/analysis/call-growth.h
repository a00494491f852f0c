/* Grows the nodes of a call tree a level at a time. Each node that is worth opening holds the calls
 * that it stands for; grouping their callees or callers by function gives its children, and their
 * calls. */
#pragma once

#include "analysis/call-groups.h"

/* A node whose children are still to be made. */
typedef struct {
  guint32 node;
  guint32 first_member;
  guint32 n_members;
} TlOpening;

typedef struct {
  TlBuffer openings;
  TlBuffer members;
} TlGrowthLevel;

typedef struct {
  const TlCalls *calls;
  const TlCallView *view;
  /* TlCallNode items, level after level. They know how many children they have, but not which. */
  TlBuffer nodes;
  guint32 zoomed_depth;
  double zoomed_width;

  TlGrowthLevel current;
  TlGrowthLevel next;
  TlCallGroups groups;
  TlBuffer order;
} TlCallGrowth;

void tl_call_growth_init(TlCallGrowth *growth, const TlCalls *calls, const TlCallView *view);
void tl_call_growth_clear(TlCallGrowth *growth);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCallGrowth, tl_call_growth_clear)

void tl_call_growth_start_at_root(TlCallGrowth *growth);
/* Starts afresh, with copies of some neighbours among the next openings of @trunk. */
void tl_call_growth_start_at(TlCallGrowth *growth, const TlCallGrowth *trunk,
                             const TlOpening *openings, gsize count);
/* Opens the next openings. */
void tl_call_growth_add_level(TlCallGrowth *growth);
