#include "formats/perfetto/track-event.h"

#include "formats/json/trace-events.h"
#include "formats/perfetto/annotations.h"
#include "formats/perfetto/callstacks.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/legacy-event.h"
#include "formats/perfetto/schema.h"

#define BIT(name) ((guint64)1 << TL_PF_EVENT_##name)

#define ARGUMENT_FIELDS                                                                            \
  (BIT(ANNOTATIONS) | BIT(TASK) | BIT(LOG) | BIT(LOCATION) | BIT(LOCATION_IID))
#define DELTA_FIELDS (BIT(TIMESTAMP_DELTA) | BIT(THREAD_TIME_DELTA) | BIT(INSTRUCTIONS_DELTA))
#define TIMESTAMP_FIELDS (BIT(TIMESTAMP_DELTA) | BIT(TIMESTAMP))
#define THREAD_TIME_FIELDS (BIT(THREAD_TIME_DELTA) | BIT(THREAD_TIME))
#define INSTRUCTION_FIELDS (BIT(INSTRUCTIONS_DELTA) | BIT(INSTRUCTIONS))
#define EXTRA_FIELDS (BIT(EXTRA_INTEGERS) | BIT(EXTRA_REALS))
#define FLOW_FIELDS (BIT(FLOWS) | BIT(ENDING_FLOWS) | BIT(OLD_FLOWS) | BIT(OLD_ENDING_FLOWS))
#define LIST_FIELDS                                                                                \
  (EXTRA_FIELDS | FLOW_FIELDS | BIT(EXTRA_INTEGER_TRACKS) | BIT(EXTRA_REAL_TRACKS))

/* Each id of a byte or two repeats a whole category, so a small file could fill memory. */
#define MAX_CATEGORIES_SIZE 1024

void
tl_pf_event_free(TlPfEvent *event)
{
  for (TlPfList list = 0; list < TL_PF_N_LISTS; list++)
    tl_buffer_clear(&event->lists[list]);
  g_free(event);
}

/* Decoding */

static void
append_category(TlBuffer *joined, TlWire category)
{
  if (joined->size && tl_wire_size(category))
    tl_buffer_append(joined, ",", 1);
  tl_buffer_append(joined, tl_wire_text(category),
                   MIN(tl_wire_size(category), MAX_CATEGORIES_SIZE));
  joined->size = MIN(joined->size, MAX_CATEGORIES_SIZE);
}

static TlStringId
join_categories(TlPfImporter *importer, TlWire message)
{
  TlBuffer *joined = &importer->scratch;
  guint64 iid;

  joined->size = 0;
  for (TlField field; tl_wire_next(&message, &field);) {
    if (field.number == TL_PF_EVENT_CATEGORIES)
      append_category(joined, field.bytes);
    if (field.number != TL_PF_EVENT_CATEGORY_IIDS)
      continue;
    if (field.type == TL_WIRE_VARINT)
      append_category(joined, tl_pf_interned_text(importer, TL_PF_CATEGORIES, field.integer));
    while (tl_wire_varint(&field.bytes, &iid))
      append_category(joined, tl_pf_interned_text(importer, TL_PF_CATEGORIES, iid));
  }
  return tl_pf_name(importer, tl_wire_of_buffer(joined, NULL));
}

static void
add_to_total(TlPfImporter *importer, TlPfTotal total, gint64 delta)
{
  importer->event->totals[total] = (gint64)(importer->sequence->state.totals[total] += delta);
}

static void
read_rare_field(TlPfImporter *importer, TlField field)
{
  TlPfEvent *event = importer->event;

  switch (field.number) {
  case TL_PF_EVENT_TIMESTAMP_DELTA:
    add_to_total(importer, TL_PF_TIMESTAMP_US, field.integer);
    break;
  case TL_PF_EVENT_THREAD_TIME_DELTA:
    add_to_total(importer, TL_PF_THREAD_TIME_US, field.integer);
    break;
  case TL_PF_EVENT_INSTRUCTIONS_DELTA:
    add_to_total(importer, TL_PF_INSTRUCTIONS, field.integer);
    break;
  case TL_PF_EVENT_TIMESTAMP:
    event->totals[TL_PF_TIMESTAMP_US] = field.integer;
    break;
  case TL_PF_EVENT_THREAD_TIME:
    event->totals[TL_PF_THREAD_TIME_US] = field.integer;
    break;
  case TL_PF_EVENT_INSTRUCTIONS:
    event->totals[TL_PF_INSTRUCTIONS] = field.integer;
    break;
  case TL_PF_EVENT_INTEGER:
    event->value = (double)field.integer;
    break;
  case TL_PF_EVENT_REAL:
    event->value = field.real;
    break;
  case TL_PF_EVENT_EXTRA_INTEGERS:
    tl_wire_append_numbers(&field, TL_WIRE_VARINT, &event->lists[TL_PF_LIST_INTEGERS]);
    break;
  case TL_PF_EVENT_EXTRA_REALS:
    tl_wire_append_numbers(&field, TL_WIRE_FIXED64, &event->lists[TL_PF_LIST_REALS]);
    break;
  case TL_PF_EVENT_EXTRA_INTEGER_TRACKS:
    tl_wire_append_numbers(&field, TL_WIRE_VARINT, &event->lists[TL_PF_LIST_INTEGER_TRACKS]);
    break;
  case TL_PF_EVENT_EXTRA_REAL_TRACKS:
    tl_wire_append_numbers(&field, TL_WIRE_VARINT, &event->lists[TL_PF_LIST_REAL_TRACKS]);
    break;
  case TL_PF_EVENT_FLOWS:
  case TL_PF_EVENT_OLD_FLOWS:
    tl_wire_append_numbers(&field,
                           field.number == TL_PF_EVENT_FLOWS ? TL_WIRE_FIXED64 : TL_WIRE_VARINT,
                           &event->lists[TL_PF_LIST_FLOWS]);
    break;
  case TL_PF_EVENT_ENDING_FLOWS:
  case TL_PF_EVENT_OLD_ENDING_FLOWS:
    tl_wire_append_numbers(
        &field, field.number == TL_PF_EVENT_ENDING_FLOWS ? TL_WIRE_FIXED64 : TL_WIRE_VARINT,
        &event->lists[TL_PF_LIST_ENDING_FLOWS]);
    break;
  case TL_PF_EVENT_CALLSTACK:
    event->row.slice.stack = tl_pf_inline_callstack(importer, field.bytes);
    break;
  case TL_PF_EVENT_CALLSTACK_IID:
    event->row.slice.stack = tl_pf_interned_callstack(importer, field.integer);
    break;
  case TL_PF_EVENT_LEGACY:
    event->legacy = field.bytes;
    break;
  default:
    if (field.type == TL_WIRE_BYTES &&
        (field.number >= 64 || !(ARGUMENT_FIELDS >> field.number & 1)))
      tl_pf_count(importer, TL_PF_TYPED_ARGUMENTS);
  }
}

static void
start_event(TlPfImporter *importer, TlWire message)
{
  TlPfEvent *event = importer->event;

  if (G_UNLIKELY(event->present & LIST_FIELDS))
    for (TlPfList list = 0; list < TL_PF_N_LISTS; list++)
      event->lists[list].size = 0;
  event->message = message;
  event->present = 0;
  event->type = 0;
  event->value = 0;
  event->has_track_uuid = importer->sequence->state.has_track_uuid;
  event->track_uuid = importer->sequence->state.track_uuid;
  event->row.slice = (TlSliceEvent){0};
}

static void
decode(TlPfImporter *importer, TlWire message)
{
  TlPfEvent *event = importer->event;
  guint64 category_iid = 0;
  bool must_join = false;

  start_event(importer, message);
  for (TlField field; tl_wire_next(&message, &field);) {
    event->present |= field.number < 64 ? (guint64)1 << field.number : 0;
    switch (field.number) {
    case TL_PF_EVENT_TYPE:
      event->type = field.integer;
      break;
    case TL_PF_EVENT_TRACK:
      event->has_track_uuid = true;
      event->track_uuid = field.integer;
      break;
    case TL_PF_EVENT_NAME_IID:
      event->row.slice.name = tl_pf_interned_name(importer, TL_PF_EVENT_NAMES, field.integer);
      break;
    case TL_PF_EVENT_NAME:
      event->row.slice.name = tl_pf_name(importer, field.bytes);
      break;
    case TL_PF_EVENT_CATEGORY_IIDS:
    case TL_PF_EVENT_CATEGORIES:
      must_join |= category_iid || field.type == TL_WIRE_BYTES;
      category_iid = field.integer;
      break;
    default:
      read_rare_field(importer, field);
    }
  }

  if (must_join)
    event->row.slice.category = join_categories(importer, event->message);
  else if (category_iid)
    event->row.slice.category = tl_pf_interned_name(importer, TL_PF_CATEGORIES, category_iid);
}

/* Tracks */

inline TlPfTrack *
tl_pf_event_track(TlPfImporter *importer)
{
  const TlPfEvent *event = importer->event;
  TlPfSequence *sequence = importer->sequence;

  if (!event->has_track_uuid)
    return NULL;
  if (G_UNLIKELY(!sequence->track || sequence->track->uuid != event->track_uuid))
    sequence->track = tl_pf_track(importer, event->track_uuid);
  return sequence->track;
}

TlUtid
tl_pf_event_thread(TlPfImporter *importer)
{
  TlUtid utid = tl_pf_track_owner(tl_pf_event_track(importer)).utid;

  return utid ? utid : importer->sequence->thread;
}

inline TlTrackId
tl_pf_event_slice_track(TlPfImporter *importer, TlPfTrack *track, TlUtid utid)
{
  if (G_UNLIKELY(!track && utid))
    return tl_builder_thread_track(importer->builder, utid);
  if (G_UNLIKELY(!track))
    track = tl_pf_track(importer, 0);
  if (G_UNLIKELY(!track->first_event_name))
    track->first_event_name = importer->event->row.slice.name;
  return G_LIKELY(track->slices) ? track->slices : tl_pf_track_start_slices(importer, track);
}

/* Counters */

static void
add_value(TlPfImporter *importer, TlPfTrack *track, double value)
{
  TlSliceEvent *slice = &importer->event->row.slice;
  bool needs_total = track->incremental || !track->described;
  double total =
      needs_total ? tl_pf_sequence_accumulate(importer->sequence, track->uuid, value) : 0;

  if (!track->has_no_rows)
    tl_pf_add_row(importer, &(TlPfRow){TL_PF_ROW_COUNTER, .counter = {track, value, total}});
  if (track->is_thread_time) {
    double time = tl_pf_track_scale(track, (TlPfCounterValue){0, value, total});
    slice->has_thread_time = time >= 0 && time < (double)TL_MAX_TIME;
    slice->thread_time = slice->has_thread_time ? (gint64)time : 0;
  }
}

static void
add_extra_values(TlPfImporter *importer, TlPfValueType type)
{
  const TlBuffer *values = &importer->event->lists[TL_PF_LIST_INTEGERS + type];
  const TlBuffer *uuids = &importer->event->lists[TL_PF_LIST_INTEGER_TRACKS + type];

  if (uuids->size == 0)
    uuids = &importer->sequence->state.counter_uuids[type];
  for (gsize i = 0; i < tl_buffer_count(values, gint64); i++) {
    gint64 value = tl_buffer_items(values, gint64)[i];

    if (i >= tl_buffer_count(uuids, gint64))
      tl_pf_count(importer, TL_PF_NO_COUNTER_TRACK);
    else
      add_value(importer, tl_pf_track(importer, tl_buffer_items(uuids, gint64)[i]),
                type == TL_PF_REALS ? tl_cell_to_real(value) : (double)value);
  }
}

static void
add_counter_event(TlPfImporter *importer)
{
  TlPfTrack *track = tl_pf_event_track(importer);

  if (!track || track->uuid == 0) {
    tl_pf_count(importer, TL_PF_NO_COUNTER_TRACK);
    return;
  }
  if (!track->first_event_name)
    track->first_event_name = importer->event->row.slice.name;
  add_value(importer, track, importer->event->value);
}

void
tl_pf_event_add_thread_counters(TlPfImporter *importer, TlUtid utid)
{
  TlPfEvent *event = importer->event;

  if (event->present & THREAD_TIME_FIELDS) {
    event->row.slice.has_thread_time = true;
    event->row.slice.thread_time = tl_pf_scale(event->totals[TL_PF_THREAD_TIME_US], 1000);
    tl_pf_add_named_counter(importer, TL_OWNER_THREAD(utid), TL_PF_THREAD_TIME_NAME,
                            (double)event->row.slice.thread_time);
  }
  if (event->present & INSTRUCTION_FIELDS)
    tl_pf_add_named_counter(importer, TL_OWNER_THREAD(utid), TL_PF_INSTRUCTIONS_NAME,
                            (double)event->totals[TL_PF_INSTRUCTIONS]);
}

/* Slices and flows */

void
tl_pf_event_add_flow(TlPfImporter *importer, TlFlowRole role, gint64 id)
{
  TlKey key = tl_event_key(importer->builder, &importer->scratch, (TlKeyScope){TL_KEY_BOUND_FLOW},
                           &id, sizeof id);
  const TlPfRow *row = &importer->event->row;
  TlBinding binding = row->slice.phase == TL_PHASE_END ? TL_BIND_ENDING : TL_BIND_STARTING;
  TlFlowEvent flow = {.binding = binding, .slice_name = row->slice.name, .role = role, .key = key};

  if (row->track)
    tl_pf_add_row(importer, &(TlPfRow){TL_PF_ROW_FLOW, row->track, .flow = flow});
  else
    tl_pf_count(importer, TL_PF_ASYNC_FLOW);
}

static void
add_flows(TlPfImporter *importer, TlPfList list, TlFlowRole role)
{
  const TlBuffer *ids = &importer->event->lists[list];

  for (gsize i = 0; i < tl_buffer_count(ids, gint64); i++)
    tl_pf_event_add_flow(importer, role, tl_buffer_items(ids, gint64)[i]);
}

inline void
tl_pf_event_add_slice(TlPfImporter *importer, TlPhase phase)
{
  TlPfEvent *event = importer->event;

  event->row.slice.phase = phase;
  if (event->present & ARGUMENT_FIELDS)
    event->row.slice.args = tl_pf_write_arguments(importer, event->message);
  tl_pf_add_row(importer, &event->row);

  if (G_UNLIKELY(event->present & FLOW_FIELDS)) {
    add_flows(importer, TL_PF_LIST_FLOWS, TL_FLOW_ARRIVES | TL_FLOW_LEAVES | TL_FLOW_MAY_START);
    add_flows(importer, TL_PF_LIST_ENDING_FLOWS, TL_FLOW_ARRIVES | TL_FLOW_TERMINATES);
  }
}

/* Events */

/* Returns false, having counted the problem, if the event cannot be placed in time. */
static bool
settle_time(TlPfImporter *importer)
{
  const TlPfEvent *event = importer->event;
  const TlPfSequence *sequence = importer->sequence;

  if (event->present & DELTA_FIELDS && !(sequence->state.has_totals && tl_pf_has_state(importer))) {
    tl_pf_count(importer, TL_PF_NO_STATE);
    return false;
  }
  if (event->present & TIMESTAMP_FIELDS) {
    importer->clock = tl_pf_clocks_get(&importer->clocks, 0, TL_PF_CLOCK_MONOTONIC);
    importer->ticks = tl_pf_scale(event->totals[TL_PF_TIMESTAMP_US], 1000);
  }
  /* A legacy event that gives a name needs no time. */
  if (!importer->clock && !(event->present & BIT(LEGACY))) {
    tl_pf_count(importer, TL_PF_NO_TIME);
    return false;
  }
  return true;
}

void
tl_pf_read_track_event(TlPfImporter *importer, TlWire message)
{
  static const TlPhase phases[] = {
      [TYPE_BEGIN] = TL_PHASE_BEGIN, [TYPE_END] = TL_PHASE_END, [TYPE_INSTANT] = TL_PHASE_WHOLE};
  TlPfEvent *event = importer->event;

  decode(importer, message);
  if (importer->damaged || !settle_time(importer))
    return;

  if (event->present & EXTRA_FIELDS) {
    add_extra_values(importer, TL_PF_INTEGERS);
    add_extra_values(importer, TL_PF_REALS);
  }

  if (G_UNLIKELY(event->present & BIT(LEGACY)) && tl_pf_read_legacy_event(importer))
    return;
  if (G_UNLIKELY(event->present & (THREAD_TIME_FIELDS | INSTRUCTION_FIELDS)))
    tl_pf_event_add_thread_counters(importer, tl_pf_event_thread(importer));

  if (G_LIKELY(event->type >= TYPE_BEGIN && event->type <= TYPE_INSTANT)) {
    event->row.track =
        tl_pf_event_slice_track(importer, tl_pf_event_track(importer), importer->sequence->thread);
    event->row.slice.has_thread_time &= event->type != TYPE_INSTANT;
    tl_pf_event_add_slice(importer, phases[event->type]);
  } else if (event->type == TYPE_COUNTER) {
    add_counter_event(importer);
  } else if (event->type || !(event->present & EXTRA_FIELDS)) {
    tl_pf_count(importer, TL_PF_UNKNOWN_TYPE);
  }
}
