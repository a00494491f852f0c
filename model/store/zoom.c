#include "store/zoom.h"

#include "base/processor.h"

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
} Leaf;

static inline Leaf
open_leaf(const TlLane *lane, guint32 row)
{
  return (Leaf){tl_table_cells(&lane->table, TL_COLUMN_TS, row),
                tl_table_cells(&lane->table, TL_COLUMN_DUR, row),
                tl_table_cells(&lane->table, TL_COLUMN_LABEL, row)};
}

static inline bool
is_busy(const TlLane *lane, gint64 label)
{
  return (lane->kind != TL_KIND_STATE || label == lane->running) &
         (lane->kind != TL_KIND_SCHED || label != TL_IDLE_UTID);
}

static inline TlSummary
summarise_row(const TlLane *lane, const Leaf *leaf, guint32 row)
{
  gint64 dur = tl_cells_get(leaf->dur, row);
  gint64 label = tl_cells_get(leaf->label, row);
  TlSummary summary = {.start = tl_cells_get(leaf->ts, row)};

  summary.end = summary.start + dur;
  if (lane->kind == TL_KIND_COUNTER) {
    summary.least = summary.greatest = tl_cell_to_real(label);
    return summary;
  }

  bool busy = is_busy(lane, label);
  summary.busy = busy ? (float)dur : 0;
  summary.rank = busy ? (float)dur : -1 / ((float)dur + 1);
  summary.row = row;
  summary.label = label;
  return summary;
}

static inline void
extend(const TlLane *lane, TlSummary *summary, const TlSummary *next)
{
  summary->end = MAX(summary->end, next->end);
  if (lane->kind == TL_KIND_COUNTER) {
    summary->least = MIN(summary->least, next->least);
    summary->greatest = MAX(summary->greatest, next->greatest);
    return;
  }

  bool better = next->rank > summary->rank;
  summary->busy += next->busy;
  summary->rank = better ? next->rank : summary->rank;
  summary->row = better ? next->row : summary->row;
  summary->label = better ? next->label : summary->label;
}

static TlSummary
summarise_values(const TlLane *lane, const Leaf *leaf, guint32 first, guint32 end)
{
  TlSummary summary = summarise_row(lane, leaf, first);

  for (guint32 row = first + 1; row < end; row++) {
    TlSummary next = summarise_row(lane, leaf, row);
    extend(lane, &summary, &next);
  }
  return summary;
}

/* In integers and with no branch, since which row is busy or longest cannot be predicted. */
G_ALWAYS_INLINE static inline TlSummary
summarise_spans(const TlLane *lane, const Leaf *leaf, guint32 first, guint32 end)
{
  guint64 best_score = 0;
  guint64 busy = 0;
  gint64 last = G_MININT64;

  for (guint32 row = first; row < end; row++) {
    guint64 dur = tl_cells_get(leaf->dur, row);
    guint64 counts = is_busy(lane, tl_cells_get(leaf->label, row));
    gint64 row_end = tl_cells_get(leaf->ts, row) + (gint64)dur;
    /* From the top: whether it is busy, its length, and how early it is in the leaf. */
    guint64 score = counts << 63 | MIN(dur, G_MAXINT64 / LEAF_ROWS) * LEAF_ROWS | (end - 1 - row);

    best_score = MAX(best_score, score);
    busy += dur & -counts;
    last = MAX(last, row_end);
  }

  TlSummary summary = summarise_row(lane, leaf, end - 1 - best_score % LEAF_ROWS);
  summary.start = tl_cells_get(leaf->ts, first);
  summary.end = last;
  summary.busy = (float)busy;
  return summary;
}

TL_FOR_EACH_PROCESSOR
static TlSummary
summarise_leaf(const TlLane *lane, guint32 index)
{
  guint32 first = index * LEAF_ROWS;
  guint32 end = first + MIN(LEAF_ROWS, lane->n_rows - first);
  Leaf leaf = open_leaf(lane, first);

  if (first % TL_BLOCK_ROWS == 0)
    tl_table_prefetch(&lane->table, first + 2 * TL_BLOCK_ROWS);
  return lane->kind == TL_KIND_COUNTER ? summarise_values(lane, &leaf, first, end)
                                       : summarise_spans(lane, &leaf, first, end);
}

static TlSummary
summarise_children(const TlLane *lane, const Level *below, guint32 index)
{
  guint32 first = index * FAN_OUT;
  TlSummary summary = below->nodes[first];

  for (guint32 child = first + 1; child < MIN(first + FAN_OUT, below->n_nodes); child++)
    extend(lane, &summary, &below->nodes[child]);
  return summary;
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
    for (guint32 i = 0; i < n_nodes; i++)
      level->nodes[i] =
          level == index->levels ? summarise_leaf(lane, i) : summarise_children(lane, level - 1, i);
    n_nodes = groups_of(FAN_OUT, n_nodes);
  }
  return index;
}

TlSummary
tl_zoom_total(const TlLane *lane)
{
  const TlZoomIndex *index = lane->index;

  return index ? index->levels[index->n_levels - 1].nodes[0] : summarise_leaf(lane, 0);
}

typedef struct {
  const TlLane *lane;
  gint64 from;
  gint64 to;
  gint64 resolution;
  gint64 leaf_resolution;
  TlBuffer *out;
  TlSummary *last;
} Query;

static inline bool
in_view(const Query *query, const TlSummary *summary)
{
  return summary->end >= query->from && summary->start <= query->to;
}

static inline void
emit(Query *query, const TlSummary *summary)
{
  TlSummary *last = query->last;

  if (last && MAX(last->end, summary->end) - last->start <= query->resolution) {
    extend(query->lane, last, summary);
  } else {
    query->last = tl_buffer_push(query->out, TlSummary);
    *query->last = *summary;
  }
}

TL_FOR_EACH_PROCESSOR
static void
visit_leaf(Query *query, guint32 index)
{
  guint32 first = index * LEAF_ROWS;
  guint32 end = first + MIN(LEAF_ROWS, query->lane->n_rows - first);
  Leaf leaf = open_leaf(query->lane, first);

  for (guint32 row = first; row < end; row++) {
    TlSummary summary = summarise_row(query->lane, &leaf, row);
    if (in_view(query, &summary))
      emit(query, &summary);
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
      emit(query, node);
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
