/* The replay goes through time as a reader will, and follows what the reader then believes. A state
 * that neither kind of event explains gets a TL_STATE_RECORD. */
#include "export/replay.h"

#include "build/records.h"

/* How many states of one moment are searched for the one that a switch gives. */
#define MAX_LOOK_AHEAD 16
/* How many events of one moment are searched for a wakeup's CPU. */
#define MAX_EVENTS_SEARCHED 64
#define NEVER G_MAXINT64

/* A CPU's or a thread's way through its lane. A step is a row's start, or its end before a gap. */
typedef struct {
  const TlLane *lane;
  TlRowRange left;
  /* Of the next step. */
  gint64 ts;
  bool at_gap;
  /* The row that is in force, if any. */
  TlItem current;
  /* A CPU's number, or a thread's utid. */
  guint32 owner;

  /* Of a thread, as the reader sees it. */
  bool awake;
  bool misled;
  gint32 running_cpu;
  /* Its last event. Another of that moment is read later only on this CPU or a higher one. */
  gint64 last_ts;
  gint32 last_cpu;
} Cursor;

typedef struct {
  gint64 ts;
  /* The CPUs come first, in order. */
  guint32 cursor;
} Turn;

typedef struct {
  TlExport *export;
  const TlTrace *trace;
  const TlExportIds *ids;
  gint64 shift;
  const TlReplaySink *sink;
  gpointer data;
  /* One for each CPU's number, and then one for each utid. */
  Cursor *cursors;
  Cursor *threads;
  /* A heap, with the earliest on top. */
  Turn *turns;
  gsize n_turns;
  /* Cursor pointers. */
  TlBuffer misled;
  gint64 now;
  TlStringId running;
  TlStringId runnable;
} Replay;

/* Steps */

static void
find_next_step(Replay *self, Cursor *cursor)
{
  TlExport *export = self->export;
  bool has_row = cursor->left.first < cursor->left.end;

  cursor->ts =
      has_row ? tl_export_span(export, (TlItem){cursor->lane, cursor->left.first}).start : NEVER;
  cursor->at_gap = false;
  if (!cursor->current.lane)
    return;

  TlExportSpan span = tl_export_span(export, cursor->current);
  if (has_row && (span.open || span.end > cursor->ts))
    export->changes[TL_CHANGE_OVERLAPS]++;
  if (span.open || span.end >= cursor->ts)
    return;

  if (cursor->lane->kind == TL_KIND_SCHED &&
      !tl_export_has_time(export, tl_item_end(cursor->current))) {
    export->changes[TL_CHANGE_ENDLESS_SCHEDULING]++;
  } else {
    cursor->ts = span.end;
    cursor->at_gap = true;
  }
}

/* Returns the row that starts, or no item for a gap. */
static TlItem
take_step(Replay *self, Cursor *cursor)
{
  cursor->current = cursor->at_gap ? (TlItem){0} : (TlItem){cursor->lane, cursor->left.first++};
  find_next_step(self, cursor);
  tl_export_step(self->export);
  return cursor->current;
}

static bool
is_before(Turn first, Turn second)
{
  return first.ts != second.ts ? first.ts < second.ts : first.cursor < second.cursor;
}

static void
sift_down(Replay *self, gsize at)
{
  Turn turn = self->turns[at];

  for (gsize child; (child = 2 * at + 1) < self->n_turns; at = child) {
    child += child + 1 < self->n_turns && is_before(self->turns[child + 1], self->turns[child]);
    if (!is_before(self->turns[child], turn))
      break;
    self->turns[at] = self->turns[child];
  }
  self->turns[at] = turn;
}

/* Thread states */

static const char *
thread_name(const Replay *self, TlUtid utid)
{
  return tl_trace_string(self->trace, self->trace->threads[utid].name);
}

static void
note_event(Replay *self, Cursor *thread, gint32 cpu, TlStringId state)
{
  thread->awake = state && tl_trace_string(self->trace, state)[0] == 'R';
  thread->last_ts = self->now;
  thread->last_cpu = cpu;
}

static TlPerfettoCause
cause(const Replay *self, gint32 cpu, TlUtid utid)
{
  return (TlPerfettoCause){self->now + self->shift, cpu, tl_export_ids_tid(self->ids, utid)};
}

static void
write_state_record(Replay *self, const Cursor *thread, TlItem state, gint32 cpu)
{
  TlArg args[4] = {{"tid", TL_ARG_INT, .integer = tl_export_ids_tid(self->ids, thread->owner)}};
  gsize count = 1;

  if (state.lane) {
    gint64 state_cpu = tl_item_get(state, TL_STATE_CPU);
    TlUtid waker = tl_item_get(state, TL_STATE_WAKER);

    args[count++] =
        (TlArg){"state", TL_ARG_STRING,
                .string = tl_trace_string(self->trace, tl_item_get(state, TL_COLUMN_LABEL))};
    if (state_cpu != TL_NO_CPU)
      args[count++] = (TlArg){"cpu", TL_ARG_INT, .integer = state_cpu};
    if (waker)
      args[count++] = (TlArg){"waker", TL_ARG_INT, .integer = tl_export_ids_tid(self->ids, waker)};
  }
  self->sink->record(self->data, cause(self, cpu, thread->owner), TL_STATE_RECORD, args, count);
}

/* Follows the event that gave the thread its current state. */
static void
write_wakeup_record(Replay *self, const Cursor *thread)
{
  gint64 wakeup = thread->current.lane ? tl_item_get(thread->current, TL_STATE_WAKEUP) : 0;
  if (!wakeup)
    return;

  bool is_early = wakeup == TL_WOKEN_EARLY;
  TlArg args[] = {
      {"tid", TL_ARG_INT, .integer = tl_export_ids_tid(self->ids, thread->owner)},
      {"interrupt", TL_ARG_STRING, .string = tl_trace_string(self->trace, is_early ? 0 : wakeup)},
  };
  self->sink->record(self->data, cause(self, thread->last_cpu, thread->owner), TL_WAKEUP_RECORD,
                     args, G_N_ELEMENTS(args) - is_early);
}

static TlPerfettoCause
wakeup_cause(const Replay *self, gint32 cpu, TlItem woken)
{
  TlPerfettoCause wakeup = cause(self, cpu, tl_item_get(woken, TL_STATE_WAKER));

  wakeup.in_interrupt = tl_item_get(woken, TL_STATE_WAKEUP) > 0;
  return wakeup;
}

/* Writes the thread's current state with an event of its own. */
static void
write_state(Replay *self, Cursor *thread, gint32 cpu)
{
  TlItem state = thread->current;
  TlStringId name = state.lane ? tl_item_get(state, TL_COLUMN_LABEL) : 0;
  TlUtid waker = state.lane ? tl_item_get(state, TL_STATE_WAKER) : 0;

  if (thread->last_ts == self->now)
    cpu = MAX(cpu, thread->last_cpu);
  /* A wakeup from before the range did not happen at its start. */
  if (waker && name == self->runnable && !thread->awake &&
      tl_item_get(state, TL_STATE_CPU) == TL_NO_CPU && tl_item_start(state) == self->now)
    self->sink->wake(self->data, wakeup_cause(self, cpu, state),
                     tl_export_ids_tid(self->ids, thread->owner), thread_name(self, thread->owner));
  else
    write_state_record(self, thread, state, cpu);
  note_event(self, thread, cpu, name);
  write_wakeup_record(self, thread);
  thread->misled = false;
}

/* An interrupt is found by the CPU of its wakeup, and only the record says which CPU was idle. */
static gint32
waker_cpu(const Replay *self, TlItem state)
{
  const TlTable *events = &self->trace->events;
  TlUtid waker = state.lane ? tl_item_get(state, TL_STATE_WAKER) : 0;

  if (!waker || self->threads[waker].running_cpu != TL_NO_CPU)
    return MAX(self->threads[waker].running_cpu, 0);

  guint32 first = tl_table_lower_bound(events, TL_EVENT_TS, 0, events->n_rows, self->now);
  for (guint32 row = first; row < events->n_rows && row - first < MAX_EVENTS_SEARCHED &&
                            tl_table_get(events, TL_EVENT_TS, row) == self->now;
       row++) {
    guint64 cpu = tl_table_get(events, TL_EVENT_CPU, row);

    if (tl_table_get(events, TL_EVENT_UTID, row) == waker && cpu < TL_PERFETTO_CPU_LIMIT)
      return (gint32)cpu;
  }
  return 0;
}

/* Switches */

/* The thread's row of this moment that a switch on @cpu would give by @name, or no item. */
static TlItem
find_state(const Replay *self, const Cursor *thread, TlStringId name, gint32 cpu)
{
  if (thread->ts != self->now)
    return (TlItem){0};

  for (TlItem state = {thread->lane, thread->left.first};
       state.row < thread->left.end && state.row - thread->left.first < MAX_LOOK_AHEAD &&
       tl_export_span(self->export, state).start == self->now;
       state.row++)
    if (tl_item_get(state, TL_COLUMN_LABEL) == name &&
        (name != self->running || tl_item_get(state, TL_STATE_CPU) == cpu))
      return state;
  return (TlItem){0};
}

/* Writes the thread's states before @state, which the switch that follows will give. */
static void
reach_state(Replay *self, Cursor *thread, TlItem state, gint32 cpu)
{
  TlStringId name = tl_item_get(state, TL_COLUMN_LABEL);

  while (!tl_item_equal(take_step(self, thread), state))
    write_state(self, thread, cpu);
  note_event(self, thread, cpu, name);
  thread->misled = false;
  self->export->changes[TL_CHANGE_NO_STATE_DETAILS] +=
      tl_item_get(state, TL_STATE_WAKER) ||
      (name != self->running && tl_item_get(state, TL_STATE_CPU) != TL_NO_CPU);
}

/* Returns the thread that the switch gives a state, or NULL. */
static const Cursor *
switch_out(Replay *self, TlItem former, TlPerfettoSwitch *change)
{
  TlUtid utid = former.lane ? tl_item_get(former, TL_COLUMN_LABEL) : TL_IDLE_UTID;
  TlStringId name = former.lane ? tl_item_get(former, TL_SCHED_END_STATE) : 0;
  Cursor *thread = &self->threads[utid];
  TlItem state = find_state(self, thread, name, change->cpu);

  if (thread->running_cpu == change->cpu)
    thread->running_cpu = TL_NO_CPU;
  /* Naming the idle task, with no state, says nothing about the thread that really ran. */
  if (!tl_perfetto_can_switch_to(tl_trace_string(self->trace, name)) ||
      (utid != TL_IDLE_UTID && !state.lane)) {
    self->export->changes[TL_CHANGE_NO_END_STATES] += name != 0;
    return NULL;
  }
  if (state.lane)
    reach_state(self, thread, state, change->cpu);
  change->former_tid = tl_export_ids_tid(self->ids, utid);
  change->former_name = thread_name(self, utid);
  change->former_state = tl_trace_string(self->trace, name);
  return state.lane ? thread : NULL;
}

static void
switch_in(Replay *self, TlItem next, TlPerfettoSwitch *change)
{
  TlUtid utid = next.lane ? tl_item_get(next, TL_COLUMN_LABEL) : TL_IDLE_UTID;
  Cursor *thread = &self->threads[utid];

  self->export->changes[TL_CHANGE_ADDED_IDLE] += !next.lane;
  change->next_tid = tl_export_ids_tid(self->ids, utid);
  change->next_name = thread_name(self, utid);
  change->next_priority = next.lane ? (gint32)tl_item_get(next, TL_SCHED_PRIORITY) : TL_NO_PRIORITY;
  if (utid <= TL_IDLE_UTID)
    return;

  TlItem state = find_state(self, thread, self->running, change->cpu);
  thread->running_cpu = change->cpu;
  if (state.lane) {
    reach_state(self, thread, state, change->cpu);
    return;
  }
  note_event(self, thread, change->cpu, self->running);
  thread->misled = true;
  *tl_buffer_push(&self->misled, Cursor *) = thread;
  self->export->changes[TL_CHANGE_ADDED_STATES]++;
}

static void
write_switch(Replay *self, Cursor *cpu)
{
  TlPerfettoSwitch change = {self->now + self->shift, (gint32)cpu->owner};
  const Cursor *former = switch_out(self, cpu->current, &change);

  switch_in(self, take_step(self, cpu), &change);
  self->sink->change(self->data, &change);
  if (former)
    write_wakeup_record(self, former);
}

/* Time */

/* Says again the states that the reader lost to a switch that the thread's own rows lack. */
static void
end_moment(Replay *self)
{
  for (gsize i = 0; i < tl_buffer_count(&self->misled, Cursor *); i++) {
    Cursor *thread = tl_buffer_items(&self->misled, Cursor *)[i];

    if (!thread->misled)
      continue;
    self->export->changes[TL_CHANGE_ADDED_STATES] += thread->current.lane != NULL;
    write_state(self, thread, 0);
  }
  self->misled.size = 0;
}

static void
run(Replay *self)
{
  for (gsize i = self->n_turns; i > 0; i--)
    sift_down(self, i - 1);

  while (self->n_turns && self->turns->ts != NEVER && !self->export->error) {
    Cursor *cursor = &self->cursors[self->turns->cursor];

    if (self->turns->ts != self->now)
      end_moment(self);
    self->now = self->turns->ts;
    while (cursor->ts == self->now && cursor < self->threads)
      write_switch(self, cursor);
    while (cursor->ts == self->now)
      write_state(self, cursor, waker_cpu(self, take_step(self, cursor)));
    self->turns->ts = cursor->ts;
    sift_down(self, 0);
  }
  end_moment(self);
}

/* Two traces that were loaded together can each have a lane for the same CPU. */
static void
add_lane(Replay *self, const TlLane *lane)
{
  TlOwner owner = self->trace->tracks[lane->track].owner;
  TlRowRange rows = tl_export_rows(self->export, lane);
  bool of_cpu = lane->kind == TL_KIND_SCHED;
  bool fits = of_cpu ? (guint32)owner.cpu < TL_PERFETTO_CPU_LIMIT : owner.utid > TL_IDLE_UTID;
  Cursor *cursor = !fits ? NULL : of_cpu ? &self->cursors[owner.cpu] : &self->threads[owner.utid];

  if (!cursor || cursor->lane) {
    self->export->changes[of_cpu ? TL_CHANGE_NO_SCHEDULING : TL_CHANGE_NO_STATES] +=
        rows.end - rows.first;
  } else if (rows.first < rows.end) {
    cursor->lane = lane;
    cursor->left = rows;
    find_next_step(self, cursor);
    self->turns[self->n_turns++] = (Turn){cursor->ts, cursor - self->cursors};
  }
}

void
tl_replay(TlExport *export, const TlExportIds *ids, gint64 shift, const TlReplaySink *sink,
          gpointer data)
{
  const TlTrace *trace = export->trace;
  gsize n_cursors = TL_PERFETTO_CPU_LIMIT + trace->thread_limit;
  g_autofree Cursor *cursors = g_new(Cursor, n_cursors);
  g_autofree Turn *turns = g_new(Turn, n_cursors);
  Replay self = {export,
                 trace,
                 ids,
                 shift,
                 sink,
                 data,
                 cursors,
                 cursors + TL_PERFETTO_CPU_LIMIT,
                 turns,
                 .running = tl_trace_find_string(trace, "Running"),
                 .runnable = tl_trace_find_string(trace, "R")};

  for (gsize i = 0; i < n_cursors; i++)
    cursors[i] = (Cursor){.ts = NEVER,
                          .owner = i < TL_PERFETTO_CPU_LIMIT ? i : i - TL_PERFETTO_CPU_LIMIT,
                          .running_cpu = TL_NO_CPU,
                          .last_ts = NEVER};
  for (TlTrackId id = 1; id < trace->track_limit; id++)
    if (trace->tracks[id].kind == TL_KIND_SCHED || trace->tracks[id].kind == TL_KIND_STATE)
      add_lane(&self, trace->tracks[id].lanes);
  run(&self);
  tl_buffer_clear(&self.misled);
}

void
tl_replay_note_uses(const TlTrace *trace, TlThreadUse *uses)
{
  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    const TlTrack *track = &trace->tracks[id];

    if (track->kind == TL_KIND_SCHED)
      tl_note_thread_uses(uses, &track->lanes->table, TL_COLUMN_LABEL, TL_THREAD_BY_TID_ALONE);
    if (track->kind == TL_KIND_STATE) {
      tl_note_thread_uses(uses, &track->lanes->table, TL_STATE_WAKER, TL_THREAD_BY_TID_ALONE);
      uses[track->owner.utid] = TL_THREAD_BY_TID_ALONE;
    }
  }
}
