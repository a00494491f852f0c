#include "build/pairing.h"

#include "base/map.h"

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
  TlMap innermost_by_name;
} OpenBegins;

static void
open_begin(OpenBegins *open, guint32 extent, TlStringId name)
{
  guint32 *innermost = tl_map_slot(&open->innermost_by_name, name);

  *tl_buffer_push(&open->stack, OpenBegin) = (OpenBegin){extent, name, *innermost};
  *innermost = tl_buffer_count(&open->stack, OpenBegin);
}

/* Returns the extent that an end of that name closes. Something must be open. */
static guint32
close_begin(OpenBegins *open, TlStringId name)
{
  OpenBegin *stack = tl_buffer_items(&open->stack, OpenBegin);
  gsize depth = tl_buffer_count(&open->stack, OpenBegin);
  guint32 named = name ? tl_map_get(&open->innermost_by_name, name) : 0;
  OpenBegin *begin = &stack[(named ? named : depth) - 1];

  begin->closed = true;
  *tl_map_slot(&open->innermost_by_name, begin->name) = begin->outer_namesake;
  while (depth > 0 && stack[depth - 1].closed)
    depth--;
  open->stack.size = depth * sizeof *stack;
  return begin->extent;
}

/* @edges are begins and ends, sorted by key and time; a begin's `extra` is its extent plus 1.
 * Returns how many ends closed nothing. */
static guint64
match_edges(const TlTable *staged, const TlSortKey *edges, gsize n_edges, TlExtent *extents)
{
  OpenBegins open = {0};
  guint64 unmatched = 0;

  for (gsize i = 0; i < n_edges; i++) {
    const TlSortKey *edge = &edges[i];
    TlStringId name = tl_table_get(staged, TL_STAGED_NAME, edge->row);

    if (i > 0 && edge->major != edges[i - 1].major) {
      while (open.stack.size)
        close_begin(&open, 0);
    }
    if (edge->extra) {
      open_begin(&open, edge->extra - 1, name);
    } else if (open.stack.size) {
      TlExtent *extent = &extents[close_begin(&open, name)];
      tl_extent_set_end(extent, edge->minor);
      extent->extra = edge->row + 1;
    } else {
      unmatched++;
    }
  }
  tl_buffer_clear(&open.stack);
  tl_map_clear(&open.innermost_by_name);
  return unmatched;
}

void
tl_pair_slices(TlBuilder *builder, TlTable *staged, TlBuffer *extents)
{
  bool keyed = staged->n_columns == TL_N_KEYED_COLUMNS;
  g_auto(TlBuffer) edges = {0};

  tl_table_seal(staged);
  tl_buffer_reserve(extents, staged->n_rows * sizeof(TlExtent));
  for (guint32 row = 0; row < staged->n_rows; row++) {
    TlPhase phase = tl_table_get(staged, TL_STAGED_PHASE, row);
    gint64 ts = tl_table_get(staged, TL_STAGED_TS, row);

    if (phase != TL_PHASE_END) {
      gint64 dur = phase == TL_PHASE_WHOLE ? tl_table_get(staged, TL_STAGED_DUR, row) : TL_OPEN;
      TlExtent *extent = tl_buffer_push(extents, TlExtent);
      *extent = (TlExtent){.major = ts, .row = row};
      tl_extent_set_end(extent, dur < 0 ? TL_EXTENT_OPEN_END : ts + dur);
    }
    if (phase != TL_PHASE_WHOLE) {
      tl_buffer_reserve(&edges, (staged->n_rows - row) * sizeof(TlSortKey));
      *tl_buffer_push(&edges, TlSortKey) = (TlSortKey){
          .major = keyed ? tl_table_get(staged, TL_KEYED_KEY, row) : 0,
          .minor = ts,
          .row = row,
          .extra = phase == TL_PHASE_BEGIN ? tl_buffer_count(extents, TlExtent) : 0,
      };
    }
  }

  gsize n_edges = tl_buffer_count(&edges, TlSortKey);
  tl_sort_keys(tl_buffer_items(&edges, TlSortKey), n_edges);
  guint64 unmatched = match_edges(staged, tl_buffer_items(&edges, TlSortKey), n_edges,
                                  tl_buffer_items(extents, TlExtent));
  tl_builder_problem(builder, "unmatched_end", unmatched,
                     _("Ends of slices that had no beginning were left out."));
  tl_sort_keys(tl_buffer_items(extents, TlExtent), tl_buffer_count(extents, TlExtent));
}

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
