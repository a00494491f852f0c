#include "store/zoom.h"

#include "base/processor.h"

#include <math.h>

#define LEAF_ROWS 16
#define FAN_OUT 4

G_STATIC_ASSERT(TL_BLOCK_ROWS % LEAF_ROWS == 0);

typedef struct {
  TlSummary *nodes;
  guint32 n_nodes;
} Level;

/* Level 0 has the leaves, and the last level has one node. */
struct TlZoomIndex {
  guint n_levels;
  Level levels[];
};

typedef struct {
  TlCells ts;
  TlCells dur;
  TlCells label;
  /* A row is busy if it has this label, or else if it has any other. */
  gint64 special_label;
  bool special_is_busy;
} Leaf;

G_ALWAYS_INLINE static inline Leaf
open_leaf(const TlLane *lane, guint32 row)
{
  Leaf leaf = {tl_table_cells(&lane->table, TL_COLUMN_TS, row),
               tl_table_cells(&lane->table, TL_COLUMN_DUR, row),
               tl_table_cells(&lane->table, TL_COLUMN_LABEL, row),
               lane->kind == TL_KIND_SCHED ? (gint64)TL_IDLE_UTID : -1,
               lane->kind == TL_KIND_STATE};

  if (leaf.special_is_busy)
    leaf.special_label = lane->running;
  if (row % TL_BLOCK_ROWS == 0)
    tl_table_prefetch(&lane->table, row + 2 * TL_BLOCK_ROWS);
  return leaf;
}

static inline bool
is_busy(const Leaf *leaf, gint64 label)
{
  return (label == leaf->special_label) == leaf->special_is_busy;
}

/* A value that is not a number must not hide the others. fmin() would be a call for each. */
static inline void
widen(TlSummary *summary, double least, double greatest)
{
  bool has_none = isnan(summary->least);

  summary->least = has_none ? least : MIN(least, summary->least);
  summary->greatest = has_none ? greatest : MAX(greatest, summary->greatest);
}

G_ALWAYS_INLINE static inline void
extend(const TlLane *lane, TlSummary *summary, const TlSummary *next)
{
  summary->end = MAX(summary->end, next->end);
  if (lane->kind == TL_KIND_COUNTER) {
    widen(summary, next->least, next->greatest);
    return;
  }

  bool better = next->rank > summary->rank;
  summary->busy += next->busy;
  summary->rank = better ? next->rank : summary->rank;
  summary->row = better ? next->row : summary->row;
  summary->label = better ? next->label : summary->label;
}

/* Summaries are filled where they are to stay. Copying one that has just been written member by
 * member stalls the processor for longer than it took to work out. */

G_ALWAYS_INLINE static inline void
summarise_values(const Leaf *leaf, guint32 first, guint32 end, TlSummary *summary)
{
  summary->start = tl_cells_get(leaf->ts, first);
  summary->end = tl_cells_get(leaf->ts, end - 1) + tl_cells_get(leaf->dur, end - 1);
  summary->least = summary->greatest = tl_cell_to_real(tl_cells_get(leaf->label, first));
  for (guint32 row = first + 1; row < end; row++) {
    double value = tl_cell_to_real(tl_cells_get(leaf->label, row));

    widen(summary, value, value);
  }
}

/* Neighbouring rows of one leaf. These are summed in integers and with no branch, since which row
 * is busy or longest cannot be predicted. */
typedef struct {
  gint64 start;
  gint64 end;
  guint64 busy;
  /* Of the best row. From the top: whether it is busy, its length, and how early it is in the leaf.
   */
  guint64 score;
} Span;

G_ALWAYS_INLINE static inline void
add_to_span(Span *span, const Leaf *leaf, guint32 row, guint64 dur)
{
  guint64 counts = is_busy(leaf, tl_cells_get(leaf->label, row));
  guint64 score = counts << 63 | MIN(dur, G_MAXINT64 / LEAF_ROWS) * LEAF_ROWS | ~row % LEAF_ROWS;

  span->score = MAX(span->score, score);
  span->busy += dur & -counts;
}

G_ALWAYS_INLINE static inline void
summarise_span(const Leaf *leaf, guint32 first, const Span *span, TlSummary *summary)
{
  guint32 row = first + ~span->score % LEAF_ROWS;
  float dur = (float)tl_cells_get(leaf->dur, row);

  summary->start = span->start;
  summary->end = span->end;
  summary->busy = (float)(gint64)span->busy;
  summary->rank = span->score >> 63 ? dur : -1 / (dur + 1);
  summary->row = row;
  summary->label = tl_cells_get(leaf->label, row);
}

TL_FOR_EACH_PROCESSOR
static void
summarise_leaf(const TlLane *lane, guint32 index, TlSummary *summary)
{
  guint32 first = index * LEAF_ROWS;
  guint32 end = first + MIN(LEAF_ROWS, lane->n_rows - first);
  Leaf leaf = open_leaf(lane, first);

  if (lane->kind == TL_KIND_COUNTER) {
    summarise_values(&leaf, first, end, summary);
    return;
  }

  Span span = {tl_cells_get(leaf.ts, first),
               tl_cells_get(leaf.ts, end - 1) + tl_cells_get(leaf.dur, end - 1)};
  for (guint32 row = first; row < end; row++)
    add_to_span(&span, &leaf, row, tl_cells_get(leaf.dur, row));
  summarise_span(&leaf, first, &span, summary);
}

static void
summarise_children(const TlLane *lane, const Level *below, guint32 index, TlSummary *summary)
{
  guint32 first = index * FAN_OUT;

  *summary = below->nodes[first];
  for (guint32 child = first + 1; child < MIN(first + FAN_OUT, below->n_nodes); child++)
    extend(lane, summary, &below->nodes[child]);
}

static guint32
groups_of(guint32 size, guint32 count)
{
  return (count - 1) / size + 1;
}

TlZoomIndex *
tl_zoom_index_new(const TlLane *lane, TlArena *arena)
{
  if (lane->n_rows <= LEAF_ROWS)
    return NULL;

  guint32 n_nodes = groups_of(LEAF_ROWS, lane->n_rows);
  guint n_levels = 1;
  for (guint32 count = n_nodes; count > 1; count = groups_of(FAN_OUT, count))
    n_levels++;

  TlZoomIndex *index = tl_arena_alloc(arena, sizeof *index + n_levels * sizeof(Level));
  index->n_levels = n_levels;
  for (Level *level = index->levels; level < index->levels + n_levels; level++) {
    *level = (Level){tl_arena_alloc(arena, n_nodes * sizeof(TlSummary)), n_nodes};
    for (guint32 i = 0; i < n_nodes; i++) {
      if (level == index->levels)
        summarise_leaf(lane, i, &level->nodes[i]);
      else
        summarise_children(lane, level - 1, i, &level->nodes[i]);
    }
    n_nodes = groups_of(FAN_OUT, n_nodes);
  }
  return index;
}

TlSummary
tl_zoom_total(const TlLane *lane)
{
  const TlZoomIndex *index = lane->index;
  TlSummary total;

  if (index)
    return index->levels[index->n_levels - 1].nodes[0];
  summarise_leaf(lane, 0, &total);
  return total;
}

typedef struct {
  const TlLane *lane;
  gint64 from;
  gint64 to;
  gint64 resolution;
  gint64 leaf_resolution;
  TlBuffer *out;
} Query;

static inline bool
in_view(const Query *query, const TlSummary *summary)
{
  return summary->end >= query->from && summary->start <= query->to;
}

static inline TlSummary *
room_for_next(Query *query)
{
  return tl_buffer_reserve(query->out, sizeof(TlSummary));
}

/* Keeps the summary in room_for_next(), or joins it to the last. */
G_ALWAYS_INLINE static inline void
emit(Query *query, TlSummary *next)
{
  if (query->out->size && next->end - next[-1].start <= query->resolution)
    extend(query->lane, next - 1, next);
  else
    query->out->size += sizeof *next;
}

/* Joins the rows that share a pixel, and returns how many spans that leaves. */
G_ALWAYS_INLINE static inline guint
join_rows(const Leaf *leaf, guint32 first, guint32 end, gint64 resolution, Span spans[LEAF_ROWS])
{
  Span span = {tl_cells_get(leaf->ts, first)};
  guint last = 0;

  spans[0] = span;
  for (guint32 row = first; row < end; row++) {
    gint64 start = tl_cells_get(leaf->ts, row);
    gint64 dur = tl_cells_get(leaf->dur, row);
    guint64 is_new = (start + dur - span.start > resolution) & (row > first);

    last += is_new;
    span = (Span){span.start + ((start - span.start) & -(gint64)is_new), start + dur,
                  span.busy & (is_new - 1), span.score & (is_new - 1)};
    add_to_span(&span, leaf, row, dur);
    spans[last] = span;
  }
  return last + 1;
}

TL_FOR_EACH_PROCESSOR
static void
visit_leaf(Query *query, guint32 index)
{
  guint32 first = index * LEAF_ROWS;
  guint32 end = first + MIN(LEAF_ROWS, query->lane->n_rows - first);
  Leaf leaf = open_leaf(query->lane, first);
  bool is_counter = query->lane->kind == TL_KIND_COUNTER;
  Span spans[LEAF_ROWS];
  guint count = is_counter ? end - first : join_rows(&leaf, first, end, query->resolution, spans);

  for (guint i = 0; i < count; i++) {
    TlSummary *next = room_for_next(query);

    if (is_counter)
      summarise_values(&leaf, first + i, first + i + 1, next);
    else
      summarise_span(&leaf, first, &spans[i], next);
    if (in_view(query, next))
      emit(query, next);
  }
}

static void
visit_nodes(Query *query, guint depth, guint32 first)
{
  const Level *level = &query->lane->index->levels[depth];

  for (guint32 i = first; i < MIN(first + FAN_OUT, level->n_nodes); i++) {
    const TlSummary *node = &level->nodes[i];
    if (!in_view(query, node))
      continue;
    /* Opening a leaf costs all its rows, too much to gain only a pixel or two of detail. */
    if (node->end - node->start <= (depth == 0 ? query->leaf_resolution : query->resolution))
      emit(query, memcpy(room_for_next(query), node, sizeof *node));
    else if (depth > 0)
      visit_nodes(query, depth - 1, i * FAN_OUT);
    else
      visit_leaf(query, i);
  }
}

gsize
tl_zoom_summarise(const TlLane *lane, gint64 from, gint64 to, gint64 resolution, TlBuffer *out)
{
  Query query = {lane,
                 from,
                 to,
                 resolution,
                 MIN(resolution, G_MAXINT64 / TL_SUMMARY_MAX_PIXELS) * TL_SUMMARY_MAX_PIXELS,
                 out};

  out->size = 0;
  if (lane->index)
    visit_nodes(&query, lane->index->n_levels - 1, 0);
  else
    visit_leaf(&query, 0);
  return tl_buffer_count(out, TlSummary);
}
