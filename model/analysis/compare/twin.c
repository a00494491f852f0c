#include "analysis/compare/twin.h"

#include "analysis/compare/names.h"

/* One level of the stack that is looked for. */
typedef struct {
  const char *name;
  gsize length;
  /* Of the item itself, or its ancestor: its row, and how many siblings of its name come first. */
  guint32 row;
  guint32 turn;
} Level;

/* A row whose stack is the start of the wanted one. */
typedef struct {
  guint32 row;
  guint32 depth;
  /* Among the matches. */
  guint32 parent;
  guint32 turn;
  bool leads_to_whole;
} Match;

#define NO_MATCH G_MAXUINT32

typedef struct {
  Level *levels;
  guint32 n_levels;
  /* Match items of one track, in the order of depth and then of time. */
  TlBuffer matches;
  GCancellable *cancellable;
} Hunt;

static const char *
text_of(const TlTrace *trace, TlStringId id)
{
  return id ? tl_trace_string(trace, id) : "";
}

static const char *
name_of(const TlTrace *trace, TlItem item)
{
  return text_of(trace, tl_item_get(item, TL_COLUMN_LABEL));
}

static void
add_matches(Hunt *hunt, const TlTrace *trace, const TlLane *lane, TlRowRange rows, guint32 parent)
{
  const Level *level = &hunt->levels[lane->depth];
  guint32 turn = 0;

  for (TlItem item = {lane, rows.first}; item.row < rows.end; item.row++) {
    const char *name = name_of(trace, item);

    if (strncmp(name, level->name, level->length) == 0 &&
        tl_lasting_name_length(name) == level->length)
      *tl_buffer_push(&hunt->matches, Match) = (Match){item.row, lane->depth, parent, turn++};
  }
}

static void
add_matches_inside(Hunt *hunt, const TlScope *scope, TlItem outer, guint32 parent)
{
  const TlLane *lane = outer.lane + 1;
  TlRowRange rows = tl_scope_rows(scope, lane);

  rows.first = MAX(rows.first, tl_lane_first_from(lane, tl_item_start(outer)));
  rows.end = MIN(rows.end, tl_lane_first_from(lane, tl_item_end(outer)));
  add_matches(hunt, scope->trace, lane, rows, parent);
}

/* Gathers a track's matches, and returns whether it has the whole stack. */
static bool
search_track(Hunt *hunt, const TlScope *scope, TlTrackId id)
{
  const TlTrack *track = &scope->trace->tracks[id];
  bool found = false;

  hunt->matches.size = 0;
  if (track->n_lanes < hunt->n_levels || !tl_scope_has_track(scope, id))
    return false;

  add_matches(hunt, scope->trace, track->lanes, tl_scope_rows(scope, track->lanes), NO_MATCH);
  for (guint32 i = 0; i < tl_buffer_count(&hunt->matches, Match); i++) {
    Match *matches = tl_buffer_items(&hunt->matches, Match);

    if (g_cancellable_is_cancelled(hunt->cancellable))
      return false;
    if (matches[i].depth + 1 < hunt->n_levels) {
      add_matches_inside(hunt, scope, (TlItem){&track->lanes[matches[i].depth], matches[i].row}, i);
      continue;
    }
    found = true;
    for (guint32 up = i; up != NO_MATCH && !matches[up].leads_to_whole; up = matches[up].parent)
      matches[up].leads_to_whole = true;
  }
  return found;
}

static void
note_turns(Hunt *hunt)
{
  for (gsize i = 0; i < tl_buffer_count(&hunt->matches, Match); i++) {
    const Match *match = &tl_buffer_items(&hunt->matches, Match)[i];

    if (match->row == hunt->levels[match->depth].row)
      hunt->levels[match->depth].turn = match->turn;
  }
}

/* At each level, the first match from the wanted turn on, or else the last. Returns its row. */
static guint32
follow_turns(const Hunt *hunt)
{
  const Match *matches = tl_buffer_items(&hunt->matches, Match);
  gsize n_matches = tl_buffer_count(&hunt->matches, Match);
  guint32 chosen = NO_MATCH;

  for (guint32 depth = 0, i = 0; depth < hunt->n_levels; depth++) {
    guint32 parent = chosen;

    for (; i < n_matches && matches[i].depth == depth; i++) {
      if (matches[i].parent == parent && matches[i].leads_to_whole &&
          (chosen == parent || matches[chosen].turn < hunt->levels[depth].turn))
        chosen = i;
    }
  }
  return matches[chosen].row;
}

/* How alike two tracks are named, from 0 for tracks of different kinds to SAME_NAMES. */
#define SAME_NAMES 8

static guint
likeness(const TlTrace *trace, TlTrackId id, const TlTrace *other, TlTrackId other_id)
{
  const TlTrack *a = &trace->tracks[id];
  const TlTrack *b = &other->tracks[other_id];
  const TlStringId names[][2] = {
      {a->name, b->name},
      {trace->processes[a->owner.upid].name, other->processes[b->owner.upid].name},
      {trace->threads[a->owner.utid].name, other->threads[b->owner.utid].name},
  };
  guint score = a->kind == b->kind;

  for (guint i = 0; score && i < G_N_ELEMENTS(names); i++)
    score += g_str_equal(text_of(trace, names[i][0]), text_of(other, names[i][1])) << i;
  return score;
}

/* How many earlier tracks have the same names and the stack, as in a pool of workers. */
static guint32
turn_of_track(Hunt *hunt, const TlScope *scope, TlTrackId own)
{
  guint32 turn = 0;

  for (TlTrackId id = 1; id < own; id++)
    turn += likeness(scope->trace, own, scope->trace, id) == SAME_NAMES &&
            search_track(hunt, scope, id);
  return turn;
}

static TlTrackId
choose_track(Hunt *hunt, const TlScope *scope, TlTrackId own, const TlScope *other)
{
  if (other->trace == scope->trace && search_track(hunt, other, own))
    return own;

  guint32 wanted_turn = turn_of_track(hunt, scope, own);
  guint32 turn = 0;
  TlTrackId best = 0;
  guint best_score = 0;

  for (TlTrackId id = 1; id < other->trace->track_limit; id++) {
    guint score = likeness(scope->trace, own, other->trace, id);
    bool is_better = score > best_score || (score && score == best_score && turn < wanted_turn);

    if (is_better && search_track(hunt, other, id)) {
      turn = score > best_score ? 0 : turn + 1;
      best = id;
      best_score = score;
    }
  }
  return best;
}

TlItem
tl_find_twin(const TlScope *scope, TlItem item, const TlScope *other, GCancellable *cancellable)
{
  TlKind kind = item.lane->kind;
  if ((kind != TL_KIND_SLICE && kind != TL_KIND_CALL) ||
      tl_lasting_name_length(name_of(scope->trace, item)) == 0)
    return (TlItem){0};

  g_autofree Level *levels = g_new0(Level, item.lane->depth + 1);
  Hunt hunt = {levels, item.lane->depth + 1, .cancellable = cancellable};
  TlItem twin = {0};

  for (TlItem above = item; above.lane; above = tl_item_parent(above)) {
    const char *name = name_of(scope->trace, above);
    levels[above.lane->depth] = (Level){name, tl_lasting_name_length(name), above.row};
  }
  search_track(&hunt, scope, item.lane->track);
  note_turns(&hunt);

  TlTrackId track = choose_track(&hunt, scope, item.lane->track, other);
  if (track && search_track(&hunt, other, track))
    twin = (TlItem){&other->trace->tracks[track].lanes[item.lane->depth], follow_turns(&hunt)};
  tl_buffer_clear(&hunt.matches);
  return twin;
}
