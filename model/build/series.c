/* Rows that need no pairing or nesting. They nearly always come in order, so they are written
 * straight into the finished trace, and a track is sorted only if they did not. */
#include "build/builder-private.h"
#include "build/deferred-states.h"

#include <glib/gi18n-lib.h>

/* How many rows ahead a deferred row's place is fetched. */
#define FETCH_AHEAD 12

typedef struct {
  TlStagedTrack *track;
  gint64 ts;
  gint64 dur;
  TlStringId state;
  gint32 cpu;
  TlUtid waker;
  gint32 wakeup;
} State;

/* Returns the row for the caller to complete. */
G_ALWAYS_INLINE static inline gint64 *
append_accepted(TlStagedTrack *track, gint64 ts, gint64 dur, gint64 label)
{
  track->unordered |= ts < track->last_ts || track->open_rows.size > 0;
  track->last_ts = ts + MAX(dur, 0);

  gint64 *row = dur >= 0
                    ? tl_table_append(&track->staged)
                    : tl_buffer_extend(&track->open_rows, track->staged.n_columns * sizeof *row);
  row[TL_COLUMN_TS] = ts;
  row[TL_COLUMN_DUR] = dur;
  row[TL_COLUMN_LABEL] = label;
  row[TL_COLUMN_OPEN] = dur < 0;
  return row;
}

/* Returns NULL if the row is out of range. */
static inline gint64 *
append(TlBuilder *builder, TlTrackId id, gint64 ts, gint64 dur, gint64 label)
{
  if (!tl_builder_accept_time(builder, &ts, dur))
    return NULL;
  return append_accepted(tl_builder_staged_track(builder, id), ts, dur, label);
}

void
tl_builder_add_counter(TlBuilder *builder, TlTrackId track, gint64 ts, double value)
{
  append(builder, track, ts, 0, tl_cell_from_real(value));
}

void
tl_builder_add_sched(TlBuilder *builder, gint32 cpu, gint64 ts, gint64 dur, TlUtid utid,
                     TlStringId end_state, gint32 priority)
{
  TlTrackId *track = tl_map_slot(&builder->scope.cpus, cpu);
  if (!*track)
    *track = tl_builder_new_track(builder, TL_KIND_SCHED, TL_OWNER_CPU(cpu), 0);

  gint64 *row = append(builder, *track, ts, dur, utid);
  if (row) {
    row[TL_SCHED_END_STATE] = end_state;
    row[TL_SCHED_PRIORITY] = priority;
  }
}

static inline void
write_state(const State *state)
{
  gint64 *row = append_accepted(state->track, state->ts, state->dur, state->state);

  row[TL_STATE_CPU] = state->cpu;
  row[TL_STATE_WAKER] = state->waker;
  row[TL_STATE_WAKEUP] = state->wakeup;
}

TlStateTrack *
tl_builder_state_track(TlBuilder *builder, TlUtid utid)
{
  TlTrackId *track = &tl_buffer_items(&builder->thread_extras, TlThreadExtra)[utid].states;

  if (!*track)
    *track = tl_builder_new_track(builder, TL_KIND_STATE, TL_OWNER_THREAD(utid), 0);
  return (TlStateTrack *)tl_builder_staged_track(builder, *track);
}

void
tl_builder_defer_state(TlBuilder *builder, TlBuffer *deferred, TlStateTrack *track, gint64 ts,
                       gint64 dur, TlStringId state, gint32 cpu, TlUtid waker, gint32 wakeup)
{
  if (tl_builder_accept_time(builder, &ts, dur))
    *tl_buffer_push(deferred, State) =
        (State){(TlStagedTrack *)track, ts, dur, state, cpu, waker, wakeup};
}

/* The row after a full tail has the tail packed, and then takes its first place. */
static inline void
prefetch_next_row(const TlTable *table)
{
  const gsize line_size = 64;

  if (table->n_rows % TL_BLOCK_ROWS)
    __builtin_prefetch(table->tail.data + table->tail.size, 1);
  else
    for (gsize at = 0; at < table->tail.size; at += line_size)
      __builtin_prefetch(table->tail.data + at);
}

void
tl_write_deferred_states(TlBuffer *deferred)
{
  const State *states = tl_buffer_items(deferred, State);
  gsize count = tl_buffer_count(deferred, State);

  for (gsize i = 0; i < count; i++) {
    if (i + 2 * FETCH_AHEAD < count) {
      __builtin_prefetch(states[i + 2 * FETCH_AHEAD].track, 1);
      __builtin_prefetch(&states[i + 2 * FETCH_AHEAD].track->open_rows.size, 1);
      prefetch_next_row(&states[i + FETCH_AHEAD].track->staged);
    }
    write_state(&states[i]);
  }
  deferred->size = 0;
}

void
tl_builder_add_state(TlBuilder *builder, TlUtid utid, gint64 ts, gint64 dur, TlStringId state,
                     gint32 cpu, TlUtid waker)
{
  TlStagedTrack *track = (TlStagedTrack *)tl_builder_state_track(builder, utid);

  if (tl_builder_accept_time(builder, &ts, dur))
    write_state(&(State){track, ts, dur, state, cpu, waker});
}

void
tl_builder_add_event(TlBuilder *builder, gint64 ts, TlStringId name, gint32 cpu, TlUtid utid,
                     TlArgsId args)
{
  if (!tl_builder_accept_time(builder, &ts, 0))
    return;

  gint64 *row = tl_table_append(&builder->trace->events);
  row[TL_EVENT_TS] = ts;
  row[TL_EVENT_NAME] = name;
  row[TL_EVENT_CPU] = cpu;
  row[TL_EVENT_UTID] = utid;
  row[TL_EVENT_ARGS] = (gint64)args;
}

void
tl_builder_add_marked_event(TlBuilder *builder, gint64 ts, TlStringId name, gint32 cpu, TlUtid utid,
                            TlArgsId args)
{
  guint32 event = builder->trace->events.n_rows;

  tl_builder_add_event(builder, ts, name, cpu, utid, args);
  if (builder->trace->events.n_rows == event)
    return;

  TlOwner owner = utid ? TL_OWNER_THREAD(utid) : TL_OWNER_CPU(cpu);
  append(builder, tl_builder_track(builder, TL_KIND_MARK, owner, 0), ts, 0, name)[TL_MARK_EVENT] =
      event;
}

static void
append_open_rows(TlTable *table, const TlBuffer *rows, gint64 trace_end)
{
  for (gsize at = 0; at < tl_buffer_count(rows, gint64); at += table->n_columns) {
    gint64 *row = tl_table_append(table);

    memcpy(row, tl_buffer_items(rows, gint64) + at, table->n_columns * sizeof *row);
    row[TL_COLUMN_DUR] = trace_end - row[TL_COLUMN_TS];
  }
}

/* A thread has one state at a time, and a CPU one task, so a row ends where the next begins. */
static void
end_overlaps(TlBuilder *builder, TlTable *table)
{
  g_auto(TlTable) sorted = *table;
  guint64 n_overlaps = 0;

  tl_table_init(table, sorted.arena, sorted.n_columns);
  for (guint32 at = 0; at < sorted.n_rows; at++) {
    gint64 *row = tl_table_append(table);
    bool is_last = at + 1 == sorted.n_rows;

    for (guint column = 0; column < sorted.n_columns; column++)
      row[column] = tl_table_get(&sorted, column, at);

    gint64 room =
        is_last ? G_MAXINT64 : tl_table_get(&sorted, TL_COLUMN_TS, at + 1) - row[TL_COLUMN_TS];
    if (row[TL_COLUMN_DUR] > room) {
      row[TL_COLUMN_DUR] = room;
      row[TL_COLUMN_OPEN] = false;
      n_overlaps++;
    }
  }
  tl_builder_problem(builder, "overlapping_states", n_overlaps,
                     _("States of one thread or CPU that overlap were shortened."));
}

void
tl_finish_series(TlBuilder *builder, TlStagedTrack *track)
{
  append_open_rows(&track->staged, &track->open_rows, tl_builder_track_end(builder, track));
  if (track->staged.n_rows == 0)
    return;
  if (track->unordered) {
    g_auto(TlTable) unsorted = track->staged;

    tl_table_seal(&unsorted);
    track->staged = tl_table_sorted(&unsorted, TL_COLUMN_TS, unsorted.arena);
    if (track->kind == TL_KIND_STATE || track->kind == TL_KIND_SCHED)
      end_overlaps(builder, &track->staged);
  }

  TlDraft *draft = tl_staged_track_add_draft(track, track->kind, builder->trace->arena);
  tl_draft_add_lane(draft);
  tl_draft_lane(draft, 0)->table = track->staged;
  track->staged = (TlTable){0};
}
