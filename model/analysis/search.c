#include "analysis/search.h"

#include "analysis/matcher.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "store/describe.h"
#include "store/zoom.h"

#define STRINGS_A_JOB 16384

enum {
  /* The row in the lane that was searched. */
  MATCH_ROW = TL_N_SHARED_COLUMNS,
  N_MATCH_COLUMNS,
};

typedef struct {
  const TlLane *source;
  TlLane rows;
} Matches;

struct TlSearch {
  TlTrace *trace;
  char *text;
  TlArena *arena;
  /* One for each lane of the trace, kind after kind. */
  Matches *lanes;
  gsize n_lanes;
  gsize first_of_kind[TL_N_KINDS];
  guint64 count;
  bool buckets[TL_SEARCH_BUCKETS];
};

typedef struct {
  TlSearch *search;
  const TlTrace *trace;
  GCancellable *cancellable;
  TlMatcher matcher;
  /* By id, whether it matches. A stack matches if any of its frames does. */
  bool *strings;
  bool *threads;
  bool *frames;
  bool *stacks;
} Scan;

static void
judge_strings(gsize index, gpointer data)
{
  Scan *scan = data;
  gsize end = MIN((index + 1) * STRINGS_A_JOB, tl_interner_limit(&scan->trace->strings));

  if (g_cancellable_is_cancelled(scan->cancellable))
    return;
  for (gsize id = index * STRINGS_A_JOB; id < end; id++)
    scan->strings[id] = tl_matcher_test(&scan->matcher, tl_trace_string(scan->trace, id));
}

static void
judge_names(Scan *scan, TlArena *arena)
{
  const TlTrace *trace = scan->trace;
  gsize n_strings = tl_interner_limit(&trace->strings);

  scan->strings = tl_arena_alloc(arena, n_strings);
  tl_parallel_for(n_strings / STRINGS_A_JOB + 1, judge_strings, scan);

  scan->threads = tl_arena_alloc(arena, trace->thread_limit);
  for (TlUtid utid = 1; utid < trace->thread_limit; utid++) {
    g_autofree char *name = tl_describe_thread(trace, utid);
    scan->threads[utid] = tl_matcher_test(&scan->matcher, name);
  }

  scan->frames = tl_arena_alloc(arena, trace->frame_limit);
  for (TlFrameId id = 1; id < trace->frame_limit; id++) {
    const TlFrame *frame = &trace->frames[id];
    scan->frames[id] =
        scan->strings[frame->name] || scan->strings[frame->module] || scan->strings[frame->file];
  }

  scan->stacks = tl_arena_alloc(arena, trace->stack_limit);
  for (TlStackId id = 1; id < trace->stack_limit; id++)
    scan->stacks[id] =
        scan->frames[trace->stacks[id].frame] || scan->stacks[trace->stacks[id].parent];
}

static inline bool
args_match(const Scan *scan, TlArgsId id, TlMatchMemo *memo)
{
  return id && tl_matcher_test_args(&scan->matcher, scan->trace->args, id, memo);
}

/* A sample that lasts is drawn as calls, and its frames are found there. */
static bool
sample_matches(const Scan *scan, TlItem item, TlMatchMemo *memo)
{
  guint32 sample = tl_item_get(item, TL_CALL_SAMPLE);

  return (tl_item_get(item, TL_COLUMN_DUR) == 0 &&
          scan->stacks[tl_item_get(item, TL_CALL_STACK)]) ||
         args_match(scan, tl_table_get(&scan->trace->samples, TL_SAMPLE_ARGS, sample), memo);
}

static bool
item_matches(const Scan *scan, TlItem item, TlMatchMemo *memo)
{
  const TlTrace *trace = scan->trace;
  gint64 label = tl_item_get(item, TL_COLUMN_LABEL);

  switch (item.lane->kind) {
  case TL_KIND_SCHED:
    return scan->threads[label];
  case TL_KIND_SAMPLE:
    return sample_matches(scan, item, memo);
  case TL_KIND_CALL:
    return scan->frames[trace->stacks[tl_item_get(item, TL_CALL_STACK)].frame];
  default:
    return scan->strings[label] ||
           args_match(scan,
                      tl_table_get(&trace->events, TL_EVENT_ARGS, tl_item_get(item, TL_MARK_EVENT)),
                      memo);
  }
}

/* These two return a bit for each row from @first to @end, which are in one block. */
G_ALWAYS_INLINE static inline guint64
match_slices(const Scan *scan, const TlLane *lane, guint32 first, guint32 end, TlMatchMemo *memo)
{
  TlCells names = tl_table_cells(&lane->table, TL_COLUMN_LABEL, first);
  TlCells categories = tl_table_cells(&lane->table, TL_SLICE_CATEGORY, first);
  TlCells stacks = tl_table_cells(&lane->table, TL_SLICE_STACK, first);
  TlCells args = tl_table_cells(&lane->table, TL_SLICE_ARGS, first);
  guint64 found = 0;

  for (guint32 row = first; row < end; row++) {
    /* Adding them up takes no branch, and which rows match cannot be predicted. */
    bool named = scan->strings[tl_cells_get(names, row)] +
                     scan->strings[tl_cells_get(categories, row)] +
                     scan->stacks[tl_cells_get(stacks, row)] >
                 0;
    gint64 unread = named ? 0 : tl_cells_get(args, row);
    found |= (guint64)(named | args_match(scan, unread, memo)) << (row - first);
  }
  return found;
}

static guint64
match_items(const Scan *scan, const TlLane *lane, guint32 first, guint32 end, TlMatchMemo *memo)
{
  guint64 found = 0;

  for (guint32 row = first; row < end; row++)
    found |= (guint64)item_matches(scan, (TlItem){lane, row}, memo) << (row - first);
  return found;
}

G_ALWAYS_INLINE static inline void
copy_rows(Matches *matches, guint32 first, guint64 found)
{
  TlCells columns[TL_N_SHARED_COLUMNS];

  for (guint i = 0; i < TL_N_SHARED_COLUMNS; i++)
    columns[i] = tl_table_cells(&matches->source->table, i, first);
  for (; found; found &= found - 1) {
    guint32 row = first + __builtin_ctzll(found);
    gint64 *cells = tl_table_append(&matches->rows.table);

    for (guint i = 0; i < TL_N_SHARED_COLUMNS; i++)
      cells[i] = tl_cells_get(columns[i], row);
    cells[MATCH_ROW] = row;
  }
}

TL_FOR_EACH_PROCESSOR
static void
scan_lane(gsize index, gpointer data)
{
  const Scan *scan = data;
  Matches *matches = &scan->search->lanes[index];
  const TlLane *lane = matches->source;
  TlLane *rows = &matches->rows;
  g_auto(TlMatchMemo) memo = {0};

  if (lane->kind == TL_KIND_STATE || lane->kind == TL_KIND_COUNTER)
    return;

  *rows = (TlLane){.track = lane->track, .depth = lane->depth, .kind = lane->kind};
  tl_table_init(&rows->table, scan->search->arena, N_MATCH_COLUMNS);
  for (gsize first = 0; first < lane->n_rows; first += TL_BLOCK_ROWS) {
    guint32 end = MIN(first + TL_BLOCK_ROWS, lane->n_rows);

    if (g_cancellable_is_cancelled(scan->cancellable))
      return;
    tl_table_prefetch(&lane->table, first + 2 * TL_BLOCK_ROWS);
    copy_rows(matches, first,
              lane->kind == TL_KIND_SLICE ? match_slices(scan, lane, first, end, &memo)
                                          : match_items(scan, lane, first, end, &memo));
  }
  tl_table_seal(&rows->table);
  rows->n_rows = rows->table.n_rows;
  rows->index = tl_zoom_index_new(rows, scan->search->arena);
}

static guint
bucket_of(const TlTrace *trace, gint64 ts)
{
  double position = (double)(ts - trace->start) / (double)MAX(trace->end - trace->start, 1);

  return MIN((guint)(position * TL_SEARCH_BUCKETS), TL_SEARCH_BUCKETS - 1);
}

/* Skips the blocks that lie in one bucket, which is nearly all of them where there are many. */
static void
mark_buckets(TlSearch *search, const TlLane *rows)
{
  for (gsize first = 0; first < rows->n_rows; first += TL_BLOCK_ROWS) {
    TlCells starts = tl_table_cells(&rows->table, TL_COLUMN_TS, first);
    guint32 last_row = MIN(first + TL_BLOCK_ROWS, rows->n_rows) - 1;
    guint last = bucket_of(search->trace, tl_cells_get(starts, last_row));
    guint bucket = G_MAXUINT;

    for (guint32 row = first; bucket != last; row++) {
      bucket = bucket_of(search->trace, tl_cells_get(starts, row));
      search->buckets[bucket] = true;
    }
  }
}

static TlSearch *
new_search(TlTrace *trace, const char *text)
{
  TlSearch *search = g_atomic_rc_box_new0(TlSearch);

  search->trace = tl_trace_ref(trace);
  search->text = g_strdup(text);
  search->arena = tl_arena_new();
  for (TlKind kind = 0; kind < TL_N_KINDS; kind++) {
    search->first_of_kind[kind] = search->n_lanes;
    search->n_lanes += trace->kinds[kind].n_lanes;
  }
  search->lanes = tl_arena_alloc(search->arena, search->n_lanes * sizeof(Matches));
  for (TlKind kind = 0; kind < TL_N_KINDS; kind++) {
    for (guint32 i = 0; i < trace->kinds[kind].n_lanes; i++)
      search->lanes[search->first_of_kind[kind] + i].source = &trace->kinds[kind].lanes[i];
  }
  return search;
}

TlSearch *
tl_search_run(TlTrace *trace, const char *text, GCancellable *cancellable)
{
  g_autoptr(TlSearch) search = new_search(trace, text);
  g_autoptr(TlArena) verdicts = tl_arena_new();
  Scan scan = {search, trace, cancellable};

  if (*text) {
    tl_matcher_init(&scan.matcher, text);
    judge_names(&scan, verdicts);
    tl_parallel_for(search->n_lanes, scan_lane, &scan);
    tl_matcher_clear(&scan.matcher);
  }
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  for (gsize i = 0; i < search->n_lanes; i++) {
    search->count += search->lanes[i].rows.n_rows;
    mark_buckets(search, &search->lanes[i].rows);
  }
  return g_steal_pointer(&search);
}

TlSearch *
tl_search_ref(TlSearch *search)
{
  return g_atomic_rc_box_acquire(search);
}

static void
clear_search(gpointer data)
{
  TlSearch *search = data;

  for (gsize i = 0; i < search->n_lanes; i++)
    tl_table_clear(&search->lanes[i].rows.table);
  tl_arena_free(search->arena);
  g_free(search->text);
  tl_trace_unref(search->trace);
}

void
tl_search_unref(TlSearch *search)
{
  g_atomic_rc_box_release_full(search, clear_search);
}

const char *
tl_search_text(const TlSearch *search)
{
  return search->text;
}

guint64
tl_search_count(const TlSearch *search)
{
  return search->count;
}

const TlLane *
tl_search_lane(const TlSearch *search, const TlLane *lane)
{
  const TlLanes *kind = &search->trace->kinds[lane->kind];
  gsize index = (GPOINTER_TO_SIZE(lane) - GPOINTER_TO_SIZE(kind->lanes)) / sizeof *lane;

  if (index >= kind->n_lanes)
    return NULL;

  const TlLane *rows = &search->lanes[search->first_of_kind[lane->kind] + index].rows;
  return rows->n_rows > 0 ? rows : NULL;
}

const bool *
tl_search_buckets(const TlSearch *search)
{
  return search->buckets;
}

static bool
is_above(const TlLane *a, const TlLane *b)
{
  return a->track != b->track ? a->track < b->track : a->depth < b->depth;
}

static bool
comes_before(TlItem a, TlItem b)
{
  gint64 gap = tl_item_start(b) - tl_item_start(a);

  return gap != 0 ? gap > 0 : is_above(a.lane, b.lane);
}

/* How many matches come before @item, which starts at @ts. With @inclusive, it counts as well. */
static guint32
count_before(const Matches *matches, TlItem item, gint64 ts, bool inclusive)
{
  const TlLane *rows = &matches->rows;

  if (item.lane == matches->source)
    return tl_table_lower_bound(&rows->table, MATCH_ROW, 0, rows->n_rows,
                                (gint64)item.row + inclusive);
  return tl_lane_first_from(rows, ts + (item.lane && is_above(matches->source, item.lane)));
}

static TlItem
nearest(const TlSearch *search, TlItem item, gint64 ts, bool forward)
{
  TlItem best = {0};
  const TlLane *source = NULL;

  for (const Matches *lane = search->lanes; lane < search->lanes + search->n_lanes; lane++) {
    TlItem match = {&lane->rows, count_before(lane, item, ts, forward) - !forward};

    if (match.row < lane->rows.n_rows && (!best.lane || comes_before(match, best) == forward)) {
      best = match;
      source = lane->source;
    }
  }
  return (TlItem){source, best.lane ? tl_item_get(best, MATCH_ROW) : 0};
}

TlItem
tl_search_step(const TlSearch *search, TlItem item, gint64 ts, bool forward)
{
  TlItem next = nearest(search, item, item.lane ? tl_item_start(item) : ts, forward);

  return next.lane ? next
                   : nearest(search, (TlItem){0}, forward ? G_MININT64 : G_MAXINT64, forward);
}

guint64
tl_search_position(const TlSearch *search, TlItem item)
{
  if (!item.lane)
    return 0;

  gint64 ts = tl_item_start(item);
  guint64 position = 0;
  bool matches = false;
  for (const Matches *lane = search->lanes; lane < search->lanes + search->n_lanes; lane++) {
    guint32 through = count_before(lane, item, ts, true);

    position += through;
    matches |= lane->source == item.lane && through > count_before(lane, item, ts, false);
  }
  return matches ? position : 0;
}
