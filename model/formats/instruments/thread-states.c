#include "formats/instruments/thread-states.h"

#include "base/sort.h"

typedef struct {
  gint64 ts;
  gint64 dur;
  TlUtid utid;
  TlStringId state;
  gint32 cpu;
  gint16 priority;
  bool running;
  /* An interrupt is no context switch: the thread keeps its core. */
  bool interrupted;
} Span;

static const struct {
  const char *word;
  const char *state;
} linux_states[] = {
    {"Runnable", "R"},  {"Preempted", "R+"}, {"Blocked", "S"},    {"Uninterruptible", "D"},
    {"Suspended", "T"}, {"Idle", "I"},       {"Terminated", "X"},
};

static TlStringId
state_name(TlBuilder *builder, const TlXctraceCell *cell)
{
  for (gsize i = 0; i < G_N_ELEMENTS(linux_states); i++) {
    if (tl_xctrace_cell_says(cell, builder, linux_states[i].word))
      return tl_builder_text(builder, linux_states[i].state);
  }
  return cell->label ? cell->label : tl_builder_text(builder, "Unknown");
}

void
tl_xctrace_thread_states_add(TlXctraceThreadStates *states, TlBuilder *builder, TlXctraceRow row)
{
  TlUtid utid = tl_xctrace_row_thread(row);
  if (!utid)
    return;

  const TlXctraceCell *state = tl_xctrace_row_get(row, TL_ROLE_STATE);
  const TlXctraceCell *priority = tl_xctrace_row_get(row, TL_ROLE_PRIORITY);
  TlUtid waker = tl_xctrace_cell_id(tl_xctrace_row_get(row, TL_ROLE_WAKER), TL_CELL_THREAD);
  Span *span = tl_buffer_push(&states->spans, Span);

  *span = (Span){
      .ts = tl_xctrace_row_time(row),
      .dur = tl_xctrace_row_duration(row),
      .utid = utid,
      .state = state_name(builder, state),
      .cpu = tl_xctrace_row_cpu(row),
      .priority = tl_xctrace_cell_count(priority, G_MAXINT16, TL_NO_PRIORITY),
      .running = tl_xctrace_cell_says(state, builder, "Running"),
      .interrupted = tl_xctrace_cell_says(state, builder, "Interrupted"),
  };
  tl_builder_add_state(builder, utid, span->ts, span->dur, span->state, span->cpu, waker);
}

static bool
adjoins(const Span *span, const Span *next)
{
  gint64 end;

  return next->utid == span->utid && span->dur != TL_OPEN &&
         !__builtin_add_overflow(span->ts, span->dur, &end) && next->ts == end;
}

/* Adds the stay on a core that starts with the span at @first, and returns where it stops. */
static gsize
add_stay(TlBuilder *builder, const Span *spans, const TlSortKey *order, gsize first, gsize count)
{
  Span stay = spans[order[first].row];
  TlStringId end_state = 0;
  gsize at = first + 1;

  for (; at < count && adjoins(&stay, &spans[order[at].row]); at++) {
    const Span *next = &spans[order[at].row];

    if (!(next->running || next->interrupted) || next->cpu != stay.cpu) {
      end_state = next->state;
      break;
    }
    if (next->dur == TL_OPEN || __builtin_add_overflow(stay.dur, next->dur, &stay.dur))
      stay.dur = TL_OPEN;
  }
  tl_builder_add_sched(builder, stay.cpu, stay.ts, stay.dur, stay.utid, end_state, stay.priority);
  return at;
}

void
tl_xctrace_thread_states_finish(TlXctraceThreadStates *states, TlBuilder *builder)
{
  const Span *spans = tl_buffer_items(&states->spans, Span);
  gsize count = tl_buffer_count(&states->spans, Span);
  g_auto(TlBuffer) keys = {0};
  TlSortKey *order = tl_buffer_extend(&keys, count * sizeof(TlSortKey));

  for (gsize i = 0; i < count; i++)
    order[i] = (TlSortKey){.major = spans[i].utid, .minor = spans[i].ts, .row = i};
  tl_sort_keys(order, count);

  for (gsize at = 0; at < count;) {
    const Span *span = &spans[order[at].row];
    at = span->running && span->cpu != TL_NO_CPU ? add_stay(builder, spans, order, at, count)
                                                 : at + 1;
  }
}

void
tl_xctrace_thread_states_clear(TlXctraceThreadStates *states)
{
  tl_buffer_clear(&states->spans);
}
