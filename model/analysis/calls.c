#include "analysis/calls-private.h"
#include "store/states.h"

#include <glib/gi18n-lib.h>

TlCalls *
tl_calls_new(TlScope *scope, TlCallSource source, GCancellable *cancellable)
{
  g_autoptr(TlCalls) calls = g_atomic_rc_box_new0(TlCalls);

  *calls =
      (TlCalls){tl_scope_ref(scope), source,
                .trees = g_array_new(FALSE, FALSE, sizeof(TlCallArray)), .arena = tl_arena_new()};
  if (source.samples)
    tl_calls_merge_samples(calls, cancellable);
  else
    tl_calls_merge_slices(calls, cancellable);
  for (guint i = 0; i < calls->trees->len; i++)
    calls->total += g_array_index(calls->trees, TlCallArray, i).calls->total;
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&calls);
}

TlCalls *
tl_calls_ref(TlCalls *calls)
{
  return g_atomic_rc_box_acquire(calls);
}

static void
clear_calls(gpointer data)
{
  TlCalls *calls = data;

  g_array_unref(calls->trees);
  tl_arena_free(calls->arena);
  tl_scope_unref(calls->scope);
}

void
tl_calls_unref(TlCalls *calls)
{
  g_atomic_rc_box_release_full(calls, clear_calls);
}

const TlFrame *
tl_calls_frame(const TlCalls *calls, TlFunction function)
{
  return &calls->scope->trace->frames[calls->source.samples && !calls->names ? function : 0];
}

const char *
tl_calls_name(const TlCalls *calls, TlFunction function)
{
  if (!function)
    return calls->source.samples ? _("(no backtrace)") : _("(no name)");
  if (calls->names)
    return calls->names[function];
  return tl_trace_string(calls->scope->trace,
                         calls->source.samples ? tl_calls_frame(calls, function)->name : function);
}

static const TlFrame *
sampled_frame(const TlCalls *calls, const TlCall *call, const TlCall *inner)
{
  const TlTrace *trace = calls->scope->trace;
  TlStackId stack = 0;

  if (call && calls->source.samples)
    stack = tl_table_get(&trace->samples, TL_SAMPLE_STACK, inner->example);
  while (stack && trace->stacks[stack].depth >= call->depth)
    stack = trace->stacks[stack].parent;
  return &trace->frames[trace->stacks[stack].frame];
}

char *
tl_calls_describe_place(const TlCalls *calls, const TlCall *call, const TlCall *inner)
{
  const TlFrame *frame = sampled_frame(calls, call, inner);
  const char *module = tl_trace_string(calls->scope->trace, frame->module);
  const char *file = tl_trace_string(calls->scope->trace, frame->file);
  GString *place = g_string_new(module);

  if (file && *file) {
    g_string_append_printf(place, "%s%s", place->len ? " · " : "", file);
    if (frame->line)
      g_string_append_printf(place, ":%u", frame->line);
  }
  return g_string_free(place, FALSE);
}

TlQuantity
tl_calls_format(const TlCalls *calls, double weight)
{
  if (!calls->source.samples)
    return tl_format_duration(weight);
  return tl_format_weight(weight, tl_trace_string(calls->scope->trace, calls->source.unit));
}

static TlItem
find_slice(const TlTrace *trace, guint32 id, guint32 depth)
{
  TlItem item = tl_trace_item(trace, TL_KIND_SLICE, id);

  while (item.lane->depth > depth)
    item = tl_item_parent(item);
  return item;
}

static TlItem
find_sample(const TlTrace *trace, guint32 sample)
{
  const TlLanes *kind = &trace->kinds[TL_KIND_SAMPLE];
  gint64 ts = tl_table_get(&trace->samples, TL_SAMPLE_TS, sample);
  TlUtid utid = tl_table_get(&trace->samples, TL_SAMPLE_UTID, sample);

  for (guint32 i = 0; i < kind->n_lanes; i++) {
    const TlLane *lane = &kind->lanes[i];
    if (trace->tracks[lane->track].owner.utid != utid)
      continue;
    for (TlItem item = {lane, tl_lane_first_from(lane, ts)};
         item.row < lane->n_rows && tl_item_start(item) == ts; item.row++) {
      if (tl_item_get(item, TL_CALL_SAMPLE) == sample)
        return item;
    }
  }
  return (TlItem){0};
}

/* The flame chart of a sample that lasts and has a backtrace is the track after its own. One
 * with too many calls ends early, and leaves only the samples. */
static TlItem
find_sampled_call(const TlTrace *trace, guint32 sample, guint32 depth)
{
  TlItem item = find_sample(trace, sample);

  if (!item.lane || tl_item_get(item, TL_COLUMN_DUR) == 0 || !tl_item_get(item, TL_CALL_STACK))
    return item;

  const TlTrack *chart = &trace->tracks[MIN(item.lane->track + 1, trace->track_limit - 1)];
  if (chart->kind != TL_KIND_CALL || depth >= chart->n_lanes)
    return item;

  TlItem call = tl_lane_item_at(&chart->lanes[depth], tl_item_start(item));
  return call.lane && tl_item_end(call) > tl_item_start(item) ? call : item;
}

TlItem
tl_calls_item(const TlCalls *calls, const TlCall *call, const TlCall *inner)
{
  const TlTrace *trace = calls->scope->trace;

  if (!call || call->depth == 0)
    return (TlItem){0};
  return calls->source.samples ? find_sampled_call(trace, inner->example, call->depth - 1)
                               : find_slice(trace, inner->example, call->depth - 1);
}
