#include "formats/json/events.h"

#include "formats/json/identities.h"
#include "formats/json/trace-events.h"
#include "formats/json/v8.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlSliceEvent event;
  /* An async slice has no track, but a process and a key. */
  TlTrackId track;
  TlUpid upid;
  TlKey key;
  TlKey frame;
} Slice;

struct TlJsonEvents {
  TlBuilder *builder;
  TlJsonBacktraces *backtraces;
  TlJsonIdentities identities;
  TlJsonTally tally;
  TlBuffer key;
  /* Every slice from the first one whose frames are not read yet, so that ties keep their order. */
  TlBuffer waiting_slices;
  GPtrArray *profiles;
  /* From a key to its place in @profiles, counting from 1. */
  TlMap profile_places;
};

TlJsonEvents *
tl_json_events_new(TlBuilder *builder, TlJsonBacktraces *backtraces)
{
  TlJsonEvents *events = g_new0(TlJsonEvents, 1);

  events->builder = builder;
  events->backtraces = backtraces;
  events->identities.builder = builder;
  events->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)tl_v8_profile_free);
  return events;
}

void
tl_json_events_free(TlJsonEvents *events)
{
  tl_json_identities_clear(&events->identities);
  tl_buffer_clear(&events->key);
  tl_buffer_clear(&events->waiting_slices);
  g_ptr_array_unref(events->profiles);
  tl_map_clear(&events->profile_places);
  g_free(events);
}

/* Keys */

static TlKey
make_key(TlJsonEvents *events, TlKeyScope scope, TlJsonString id)
{
  TlInterned text = tl_interner_get(&events->identities.batch->strings, id);

  return tl_event_key(events->builder, &events->key, scope, text.bytes, id ? text.size : 0);
}

static TlKey
make_event_key(TlJsonEvents *events, const TlJsonEvent *event, TlKeyKind kind, bool with_name)
{
  TlJsonIdentities *identities = &events->identities;
  TlKeyScope scope = {kind};

  if (event->flags & TL_JSON_LOCAL_ID)
    scope.upid = tl_json_identify_process(identities, event->owner);
  scope.category = tl_json_identify_string(identities, event->category);
  scope.scope = tl_json_identify_string(identities, event->scope);
  scope.name = with_name ? tl_json_identify_string(identities, event->name) : 0;
  return make_key(events, scope, event->id);
}

static TlKey
make_frame_key(TlJsonEvents *events, const TlJsonEvent *event)
{
  if (!event->stack_frame)
    return 0;

  TlInterned text = tl_interner_get(&events->identities.batch->strings, event->stack_frame);
  return tl_builder_key(events->builder, text.bytes, text.size);
}

/* Slices and flows */

static inline void
build_slice(TlJsonEvents *events, Slice *slice)
{
  if (slice->frame)
    slice->event.stack = tl_json_backtraces_stack(events->backtraces, slice->frame);
  if (slice->track)
    tl_builder_add_slice(events->builder, slice->track, &slice->event);
  else
    tl_builder_add_async_slice(events->builder, slice->upid, 0, slice->key, &slice->event);
}

static inline TlTrackId
find_track(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlUpid upid = 0;

  if (G_LIKELY(!(event->flags & (TL_JSON_PROCESS_WIDE | TL_JSON_GLOBAL))))
    return tl_json_identify_track(&events->identities, event->owner);
  if (event->flags & TL_JSON_PROCESS_WIDE)
    upid = tl_json_identify_process(&events->identities, event->owner);
  return tl_instants_track(events->builder, upid);
}

static void
add_bound_flow(TlJsonEvents *events, const TlJsonEvent *event, const TlSliceEvent *slice)
{
  TlFlowEvent flow = {
      .ts = event->ts,
      .binding = slice->phase == TL_PHASE_END ? TL_BIND_ENDING : TL_BIND_STARTING,
      .slice_name = slice->name,
      .role = (event->flags & TL_JSON_FLOW_IN ? TL_FLOW_ARRIVES : 0) |
              (event->flags & TL_JSON_FLOW_OUT ? TL_FLOW_LEAVES : 0),
      .key = make_key(events, (TlKeyScope){TL_KEY_BOUND_FLOW}, event->bind_id),
  };

  if (flow.role)
    tl_builder_add_flow(events->builder, find_track(events, event), &flow);
}

G_ALWAYS_INLINE static inline void
add_slice(TlJsonEvents *events, const TlJsonEvent *event, bool async)
{
  TlPhase phase = event->phase;
  TlJsonIdentities *identities = &events->identities;
  Slice slice = {.event = {.phase = phase, .ts = event->ts, .args = event->args}};

  slice.event.dur = phase == TL_PHASE_WHOLE ? event->dur : 0;
  slice.event.name = tl_json_identify_string(identities, event->name);
  slice.event.category = tl_json_identify_string(identities, event->category);
  slice.event.has_thread_time = event->flags & TL_JSON_HAS_THREAD_TIME;
  slice.event.thread_time = event->thread_time;
  slice.frame = make_frame_key(events, event);
  if (async) {
    slice.upid = tl_json_identify_process(identities, event->owner);
    slice.key = make_event_key(events, event, TL_KEY_ASYNC, event->named_id);
  } else {
    slice.track = find_track(events, event);
  }

  if (G_UNLIKELY(events->waiting_slices.size || (slice.frame && !events->backtraces->has_frames)))
    *tl_buffer_push(&events->waiting_slices, Slice) = slice;
  else
    build_slice(events, &slice);
  if (G_UNLIKELY(event->bind_id))
    add_bound_flow(events, event, &slice.event);
}

static void
add_flow(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlFlowEvent flow = {.ts = event->ts, .role = event->role};

  flow.binding = tl_flow_binding(flow.role, event->flags & TL_JSON_BINDS_ENCLOSING);
  flow.key = make_event_key(events, event, TL_KEY_FLOW, true);
  flow.loose_key = make_event_key(events, event, TL_KEY_LOOSE_FLOW, false);
  tl_builder_add_flow(events->builder, find_track(events, event), &flow);
}

/* Counters, profiles and metadata */

static void
add_counter(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlUpid upid = tl_json_identify_process(&events->identities, event->owner);
  TlStringId name = tl_json_identify_string(&events->identities, event->name);
  TlTrackId track =
      tl_builder_track(events->builder, TL_KIND_COUNTER, TL_OWNER_PROCESS(upid), name);

  tl_builder_add_counter(events->builder, track, event->ts, event->value);
}

static TlV8Profile *
find_profile(TlJsonEvents *events, const TlJsonEvent *event)
{
  guint32 place_alone = 0;
  guint32 *place = &place_alone;

  if (event->kind != TL_JSON_EVENT_WHOLE_PROFILE) {
    TlKeyScope scope = {TL_KEY_PROFILE,
                        tl_json_identify_process(&events->identities, event->owner)};
    place = tl_map_slot(&events->profile_places, make_key(events, scope, event->id));
  }
  if (!*place) {
    g_ptr_array_add(events->profiles, tl_v8_profile_new(events->builder));
    *place = events->profiles->len;
  }
  return events->profiles->pdata[*place - 1];
}

static void
add_profile(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlJsonBatch *batch = events->identities.batch;
  TlV8Profile *profile = find_profile(events, event);

  if (event->profile)
    tl_json_scan_memory(&batch->scanner, event->profile, batch->text_end);
  tl_v8_profile_read_event(profile, event->profile ? &batch->scanner : NULL, event->ts,
                           tl_json_identify_thread(&events->identities, event->owner),
                           event->kind != TL_JSON_EVENT_PROFILE_CHUNK);
}

static void
describe_process(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlUpid upid = tl_json_identify_process(&events->identities, event->owner);
  TlStringId text = tl_json_identify_string(&events->identities, event->name);

  if (event->kind == TL_JSON_EVENT_PROCESS_NAME)
    tl_builder_name_process(events->builder, upid, text, TL_NAME_DECLARED);
  else if (event->kind == TL_JSON_EVENT_PROCESS_LABELS)
    tl_builder_get_process(events->builder, upid)->labels = text;
  else
    tl_builder_get_process(events->builder, upid)->sort_index = event->sort_index;
}

static void
describe_thread(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlUtid utid = tl_json_identify_thread(&events->identities, event->owner);
  TlStringId text = tl_json_identify_string(&events->identities, event->name);

  if (event->kind == TL_JSON_EVENT_THREAD_NAME)
    tl_builder_name_thread(events->builder, utid, text, TL_NAME_DECLARED);
  else
    tl_builder_get_thread(events->builder, utid)->sort_index = event->sort_index;
}

static void
add_sample(TlJsonEvents *events, const TlJsonEvent *event)
{
  TlUtid utid = tl_json_identify_thread(&events->identities, event->owner);

  tl_json_backtraces_add_sample(events->backtraces, event->ts, utid, make_frame_key(events, event));
}

static inline void
add_event(TlJsonEvents *events, const TlJsonEvent *event)
{
  switch ((TlJsonEventKind)event->kind) {
  case TL_JSON_EVENT_SLICE:
    add_slice(events, event, false);
    break;
  case TL_JSON_EVENT_ASYNC_SLICE:
    add_slice(events, event, true);
    break;
  case TL_JSON_EVENT_FLOW:
    add_flow(events, event);
    break;
  case TL_JSON_EVENT_COUNTER:
    add_counter(events, event);
    break;
  case TL_JSON_EVENT_SAMPLE:
    add_sample(events, event);
    break;
  case TL_JSON_EVENT_PROFILE_START:
  case TL_JSON_EVENT_PROFILE_CHUNK:
  case TL_JSON_EVENT_WHOLE_PROFILE:
    add_profile(events, event);
    break;
  case TL_JSON_EVENT_PROCESS_NAME:
  case TL_JSON_EVENT_PROCESS_LABELS:
  case TL_JSON_EVENT_PROCESS_ORDER:
    describe_process(events, event);
    break;
  case TL_JSON_EVENT_THREAD_NAME:
  case TL_JSON_EVENT_THREAD_ORDER:
    describe_thread(events, event);
    break;
  }
}

void
tl_json_events_add(TlJsonEvents *events, TlJsonBatch *batch, guint64 offset)
{
  const TlJsonEvent *parsed = tl_buffer_items(&batch->events, TlJsonEvent);
  gsize count = tl_buffer_count(&batch->events, TlJsonEvent);

  tl_json_identities_use(&events->identities, batch);
  for (gsize i = 0; i < count; i++)
    add_event(events, &parsed[i]);
  tl_json_tally_add(&events->tally, &batch->tally, offset);
}

const TlJsonTally *
tl_json_events_tally(const TlJsonEvents *events)
{
  return &events->tally;
}

void
tl_json_events_finish(TlJsonEvents *events)
{
  for (gsize i = 0; i < tl_buffer_count(&events->waiting_slices, Slice); i++)
    build_slice(events, &tl_buffer_items(&events->waiting_slices, Slice)[i]);
  for (guint i = 0; i < events->profiles->len; i++)
    tl_v8_profile_finish(events->profiles->pdata[i]);
  tl_json_tally_report(&events->tally, events->builder);
}
