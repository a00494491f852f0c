#include "build/pairing.h"

#include "base/processor.h"
#include "build/builder-private.h"

#include <glib/gi18n-lib.h>

typedef struct {
  guint32 extent;
  TlStringId name;
  /* The next open begin of this name further out, as its place in the stack plus 1. */
  guint32 outer_namesake;
  bool closed;
} OpenBegin;

/* The open begins of one track or key. Finding one by name never scans the stack, which a trace
 * with many unclosed begins would make quadratic. */
typedef struct {
  TlBuffer stack;
  /* Ends nearly always close the innermost begin, so this knows only the outermost few, until one
   * does not. */
  TlMap innermost_by_name;
  gsize n_known;
} OpenBegins;

/* The place in the stack of the innermost open begin of that name plus 1, or 0. */
static guint32
find_by_name(OpenBegins *open, TlStringId name)
{
  while (open->n_known < tl_buffer_count(&open->stack, OpenBegin)) {
    OpenBegin *begin = &tl_buffer_items(&open->stack, OpenBegin)[open->n_known++];
    guint32 *innermost = tl_map_slot(&open->innermost_by_name, begin->name);

    begin->outer_namesake = *innermost;
    *innermost = open->n_known;
  }
  return tl_map_get(&open->innermost_by_name, name);
}

/* Returns the extent that an end of that name closes. Something must be open. */
static inline guint32
close_begin(OpenBegins *open, TlStringId name)
{
  OpenBegin *stack = tl_buffer_items(&open->stack, OpenBegin);
  gsize depth = tl_buffer_count(&open->stack, OpenBegin);
  guint32 named = name && name != stack[depth - 1].name ? find_by_name(open, name) : 0;
  OpenBegin *begin = &stack[(named ? named : depth) - 1];

  begin->closed = true;
  if (begin < stack + open->n_known)
    *tl_map_slot(&open->innermost_by_name, begin->name) = begin->outer_namesake;
  while (depth > 0 && stack[depth - 1].closed)
    depth--;
  open->stack.size = depth * sizeof *stack;
  open->n_known = MIN(open->n_known, depth);
  return begin->extent;
}

/* A begin or an end: `major` is its key, `minor` its time, and for a begin `extra` is its extent
 * plus 1. */
typedef TlSortKey Edge;

typedef struct {
  const TlTable *staged;
  TlExtent *extents;
  OpenBegins open;
  gint64 key;
  guint64 n_unmatched;
} Pairing;

/* Edges must come in the order of their keys and times. */
G_ALWAYS_INLINE static inline void
match_edge(Pairing *pairing, const Edge *edge)
{
  TlStringId name = tl_table_get(pairing->staged, TL_STAGED_NAME, edge->row);
  OpenBegins *open = &pairing->open;

  while (edge->major != pairing->key && open->stack.size)
    close_begin(open, 0);
  pairing->key = edge->major;

  if (edge->extra) {
    *tl_buffer_push(&open->stack, OpenBegin) = (OpenBegin){edge->extra - 1, name};
  } else if (open->stack.size) {
    TlExtent *extent = &pairing->extents[close_begin(open, name)];
    tl_extent_set_end(extent, edge->minor);
    extent->extra = edge->row + 1;
  } else {
    pairing->n_unmatched++;
  }
}

static inline gint64
key_of(const TlTable *staged, guint32 row)
{
  return staged->n_columns == TL_N_KEYED_COLUMNS ? tl_table_get(staged, TL_KEYED_KEY, row) : 0;
}

/* Adds an extent for each row but the ends. Returns how many edges there are. */
TL_FOR_EACH_PROCESSOR
static gsize
list_extents(const TlTable *staged, TlBuffer *extents, bool *edges_in_order)
{
  Edge last = {0, TL_NO_TIME};
  gsize n_edges = 0;

  for (guint32 row = 0; row < staged->n_rows; row++) {
    TlPhase phase = tl_table_get(staged, TL_STAGED_PHASE, row);
    gint64 ts = tl_table_get(staged, TL_STAGED_TS, row);

    if (row % TL_BLOCK_ROWS == 0)
      tl_table_prefetch(staged, row + 2 * TL_BLOCK_ROWS);
    if (phase != TL_PHASE_END) {
      gint64 dur = phase == TL_PHASE_WHOLE ? tl_table_get(staged, TL_STAGED_DUR, row) : TL_OPEN;
      TlExtent *extent = tl_buffer_push(extents, TlExtent);
      *extent = (TlExtent){.major = ts, .row = row};
      tl_extent_set_end(extent, dur < 0 ? TL_EXTENT_OPEN_END : ts + dur);
    }
    if (phase != TL_PHASE_WHOLE) {
      Edge edge = {key_of(staged, row), ts};
      *edges_in_order &= !tl_sort_key_before(&edge, &last);
      last = edge;
      n_edges++;
    }
  }
  return n_edges;
}

/* Edges that are already in order need no room to be sorted in, and @room is NULL. */
TL_FOR_EACH_PROCESSOR
static void
match_edges(Pairing *pairing, Edge *room)
{
  const TlTable *staged = pairing->staged;
  guint32 n_extents = 0;
  gsize n_listed = 0;

  for (guint32 row = 0; row < staged->n_rows; row++) {
    TlPhase phase = tl_table_get(staged, TL_STAGED_PHASE, row);

    n_extents += phase != TL_PHASE_END;
    if (phase == TL_PHASE_WHOLE)
      continue;

    Edge edge = {key_of(staged, row), tl_table_get(staged, TL_STAGED_TS, row), row,
                 phase == TL_PHASE_BEGIN ? n_extents : 0};
    if (room)
      room[n_listed++] = edge;
    else
      match_edge(pairing, &edge);
  }

  tl_sort_keys(room, n_listed);
  for (gsize i = 0; i < n_listed; i++)
    match_edge(pairing, &room[i]);
}

static void
pair_edges(TlBuilder *builder, const TlTable *staged, TlExtent *extents, gsize n_to_sort)
{
  Pairing pairing = {staged, extents};
  g_auto(TlBuffer) buffer = {0};
  Edge *room = n_to_sort ? tl_buffer_extend(&buffer, n_to_sort * sizeof *room) : NULL;

  if (!g_cancellable_is_cancelled(builder->cancellable))
    match_edges(&pairing, room);
  tl_builder_problem(builder, "unmatched_end", pairing.n_unmatched,
                     _("Ends of slices that had no beginning were left out."));
  tl_buffer_clear(&pairing.open.stack);
  tl_map_clear(&pairing.open.innermost_by_name);
}

void
tl_pair_slices(TlBuilder *builder, TlTable *staged, TlBuffer *extents)
{
  bool edges_in_order = true;

  tl_table_seal(staged);
  if (!g_cancellable_is_cancelled(builder->cancellable))
    tl_buffer_reserve(extents, staged->n_rows * sizeof(TlExtent));
  if (g_cancellable_is_cancelled(builder->cancellable))
    return;

  gsize n_edges = list_extents(staged, extents, &edges_in_order);
  if (n_edges > 0)
    pair_edges(builder, staged, tl_buffer_items(extents, TlExtent), edges_in_order ? 0 : n_edges);
  if (g_cancellable_is_cancelled(builder->cancellable))
    extents->size = 0;
  tl_sort_keys(tl_buffer_items(extents, TlExtent), tl_buffer_count(extents, TlExtent));
}

TL_FOR_EACH_PROCESSOR
TlSliceEvent
tl_extent_read(const TlTable *staged, const TlExtent *extent, TlArgsWriter *args)
{
  bool open = tl_extent_end(extent) == TL_EXTENT_OPEN_END;
  TlSliceEvent slice = {
      .ts = tl_extent_start(extent),
      .dur = open ? TL_OPEN : tl_extent_end(extent) - tl_extent_start(extent),
      .name = tl_table_get(staged, TL_STAGED_NAME, extent->row),
      .category = tl_table_get(staged, TL_STAGED_CATEGORY, extent->row),
      .args = tl_table_get(staged, TL_STAGED_ARGS, extent->row),
      .stack = tl_table_get(staged, TL_STAGED_STACK, extent->row),
      .thread_time = tl_table_get(staged, TL_STAGED_THREAD_TIME, extent->row),
  };

  if (extent->extra) {
    guint32 end = extent->extra - 1;
    gint64 clock = tl_table_get(staged, TL_STAGED_THREAD_TIME, end);

    slice.thread_time = slice.thread_time >= 0 && clock >= 0 ? clock - slice.thread_time : -1;
    slice.args = tl_args_merge(args, slice.args, tl_table_get(staged, TL_STAGED_ARGS, end));
    if (!slice.stack)
      slice.stack = tl_table_get(staged, TL_STAGED_STACK, end);
  } else if (open && tl_table_get(staged, TL_STAGED_PHASE, extent->row) == TL_PHASE_BEGIN) {
    slice.thread_time = -1;
  }
  slice.has_thread_time = slice.thread_time >= 0;
  return slice;
}
