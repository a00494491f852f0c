#include "formats/perfetto/legacy-event.h"

#include "formats/json/trace-events.h"
#include "formats/perfetto/annotations.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/profiles.h"
#include "formats/perfetto/track-event.h"

enum {
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION = 3,
  LEGACY_THREAD_DURATION = 4,
  LEGACY_UNSCOPED_ID = 6,
  LEGACY_ID_SCOPE = 7,
  LEGACY_BIND_ID = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BINDS_ENCLOSING = 12,
  LEGACY_FLOW_DIRECTION = 13,
  LEGACY_INSTANT_SCOPE = 14,
  LEGACY_PID = 18,
  LEGACY_TID = 19,
  LEGACY_LIMIT,
};

enum {
  FLOW_IN = 1 << 0,
  FLOW_OUT = 1 << 1,
};

enum {
  SCOPE_GLOBAL = 1,
  SCOPE_PROCESS = 2,
};

typedef struct {
  TlPfImporter *importer;
  TlPfEvent *event;
  TlField fields[LEGACY_LIMIT];
  /* Or NULL. */
  const TlField *id;
  TlPfTrack *track;
  TlUtid utid;
  TlUpid upid;
} Legacy;

/* Identity */

static void
find_owner(Legacy *legacy)
{
  TlBuilder *builder = legacy->importer->builder;
  const TlField *pid = &legacy->fields[LEGACY_PID];
  const TlField *tid = &legacy->fields[LEGACY_TID];

  legacy->track = tl_pf_event_track(legacy->importer);
  legacy->utid = tl_pf_event_thread(legacy->importer);
  legacy->upid = legacy->utid ? tl_builder_get_thread(builder, legacy->utid)->upid
                              : tl_pf_track_owner(legacy->track).upid;
  if (pid->number)
    legacy->upid = tl_builder_process(builder, pid->integer);
  if (legacy->track)
    return;

  /* Chrome overrides the tid with -1 for an event of the process alone. */
  if (tid->number && tid->integer != -1)
    legacy->utid = tl_builder_process_thread(builder, legacy->upid, tid->integer);
  else if (pid->number)
    legacy->utid = tl_builder_process_thread(builder, legacy->upid, pid->integer);
}

static const TlField *
find_id(const Legacy *legacy)
{
  static const guint numbers[] = {LEGACY_UNSCOPED_ID, LEGACY_LOCAL_ID, LEGACY_GLOBAL_ID};

  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
    if (legacy->fields[numbers[i]].number)
      return &legacy->fields[numbers[i]];
  return NULL;
}

static TlKey
make_key(Legacy *legacy, TlKeyKind kind, bool with_name)
{
  TlPfImporter *importer = legacy->importer;
  const TlSliceEvent *slice = &legacy->event->row.slice;
  TlKeyScope scope = {
      .kind = kind,
      .upid = legacy->id->number == LEGACY_LOCAL_ID || kind == TL_KEY_PROFILE ? legacy->upid : 0,
      .category = slice->category,
      .scope = tl_pf_name(importer, legacy->fields[LEGACY_ID_SCOPE].bytes),
      .name = with_name ? slice->name : 0,
  };

  return tl_event_key(importer->builder, &importer->scratch, scope, &legacy->id->integer,
                      sizeof(gint64));
}

static TlTrackId
own_track(Legacy *legacy)
{
  return tl_pf_event_slice_track(legacy->importer, legacy->track, legacy->utid);
}

/* Slices and flows */

static void
add_bound_flow(Legacy *legacy)
{
  const TlField *id = &legacy->fields[LEGACY_BIND_ID];
  gint64 direction = legacy->fields[LEGACY_FLOW_DIRECTION].integer;
  TlFlowRole role =
      (direction & FLOW_IN ? TL_FLOW_ARRIVES : 0) | (direction & FLOW_OUT ? TL_FLOW_LEAVES : 0);

  if (id->number && role)
    tl_pf_event_add_flow(legacy->importer, role, id->integer);
}

static void
add_slice(Legacy *legacy, TlTrackId track, TlPhase phase)
{
  legacy->event->row.track = track;
  tl_pf_event_add_slice(legacy->importer, phase);
  add_bound_flow(legacy);
}

static void
add_timed_slice(Legacy *legacy, TlPhase phase)
{
  const TlField *duration = &legacy->fields[LEGACY_DURATION];
  const TlField *thread_duration = &legacy->fields[LEGACY_THREAD_DURATION];
  TlSliceEvent *slice = &legacy->event->row.slice;

  if (phase == TL_PHASE_WHOLE) {
    slice->dur = duration->number ? tl_pf_scale(duration->integer, 1000) : TL_OPEN;
    slice->has_thread_time = thread_duration->number;
    slice->thread_time = tl_pf_scale(thread_duration->integer, 1000);
  }
  add_slice(legacy, own_track(legacy), phase);
}

static void
add_instant(Legacy *legacy)
{
  gint64 scope = legacy->fields[LEGACY_INSTANT_SCOPE].integer;
  bool is_wide = scope == SCOPE_GLOBAL || scope == SCOPE_PROCESS;
  TlUpid upid = scope == SCOPE_PROCESS ? legacy->upid : 0;

  legacy->event->row.slice.has_thread_time = false;
  add_slice(legacy,
            is_wide ? tl_instants_track(legacy->importer->builder, upid) : own_track(legacy),
            TL_PHASE_WHOLE);
}

static void
add_async(Legacy *legacy, TlPhaseMeaning meaning)
{
  TlPfRow *row = &legacy->event->row;

  row->slice.has_thread_time = false;
  row->upid = legacy->upid;
  row->key = make_key(legacy, TL_KEY_ASYNC, meaning.named_id);
  add_slice(legacy, 0, meaning.phase);
}

static void
add_flow(Legacy *legacy, TlFlowRole role)
{
  TlFlowEvent flow = {
      .role = role,
      .binding = tl_flow_binding(role, legacy->fields[LEGACY_BINDS_ENCLOSING].integer),
  };

  flow.key = make_key(legacy, TL_KEY_FLOW, true);
  flow.loose_key = make_key(legacy, TL_KEY_LOOSE_FLOW, false);
  tl_pf_add_row(legacy->importer, &(TlPfRow){TL_PF_ROW_FLOW, own_track(legacy), .flow = flow});
}

/* Counters and names, which are in the arguments */

static const char *
event_name(const Legacy *legacy)
{
  TlStringId name = legacy->event->row.slice.name;

  return name ? tl_builder_get_string(legacy->importer->builder, name) : "";
}

static void
add_counter_value(const TlArgInput *argument, gpointer data)
{
  const gsize prefix = strlen(TL_PF_ANNOTATION_PREFIX);
  Legacy *legacy = data;

  if ((argument->type != TL_ARG_INT && argument->type != TL_ARG_REAL) ||
      argument->key_size < prefix || memcmp(argument->key, TL_PF_ANNOTATION_PREFIX, prefix) != 0)
    return;

  g_autoptr(GString) name = g_string_new(NULL);
  g_string_printf(name, "%.1024s ", event_name(legacy));
  if (legacy->id)
    g_string_append_printf(name, "id: 0x%" G_GINT64_MODIFIER "x ", legacy->id->integer);
  g_string_append_len(name, argument->key + prefix, (gssize)(argument->key_size - prefix));
  tl_pf_add_named_counter(legacy->importer, TL_OWNER_PROCESS(legacy->upid), name->str,
                          argument->type == TL_ARG_REAL ? argument->real
                                                        : (double)argument->integer);
}

static void
give_name(const TlArgInput *argument, gpointer data)
{
  Legacy *legacy = data;
  TlBuilder *builder = legacy->importer->builder;

  if (argument->type != TL_ARG_STRING || argument->text_size == 0)
    return;

  TlStringId name = tl_builder_string(builder, argument->text, argument->text_size);
  if (g_str_equal(event_name(legacy), "thread_name"))
    tl_builder_name_thread(builder, legacy->utid, name, TL_NAME_LISTED);
  else if (g_str_equal(event_name(legacy), "process_name"))
    tl_builder_name_process(builder, legacy->upid, name, TL_NAME_LISTED);
}

static void
add_by_phase(Legacy *legacy, char phase)
{
  TlPfImporter *importer = legacy->importer;
  TlPhaseMeaning meaning = tl_phase_meaning(phase);

  if (!legacy->id && (meaning.kind == TL_PHASE_OF_ASYNC || meaning.kind == TL_PHASE_OF_FLOW)) {
    tl_pf_count(importer, TL_PF_NO_ID);
    return;
  }

  switch (meaning.kind) {
  case TL_PHASE_OF_SLICE:
    add_timed_slice(legacy, meaning.phase);
    break;
  case TL_PHASE_OF_INSTANT:
    add_instant(legacy);
    break;
  case TL_PHASE_OF_ASYNC:
    add_async(legacy, meaning);
    break;
  case TL_PHASE_OF_FLOW:
    add_flow(legacy, meaning.role);
    break;
  case TL_PHASE_OF_COUNTER:
    tl_pf_visit_arguments(importer, legacy->event->message, add_counter_value, legacy);
    break;
  case TL_PHASE_OF_METADATA:
    tl_pf_visit_arguments(importer, legacy->event->message, give_name, legacy);
    break;
  case TL_PHASE_OF_SAMPLE:
    if (!legacy->id || !tl_pf_read_profile(importer, legacy->event->message, event_name(legacy),
                                           make_key(legacy, TL_KEY_PROFILE, false), legacy->utid))
      importer->tally.unknown_phases[(guchar)phase]++;
    break;
  default:
    importer->tally.unknown_phases[g_ascii_isgraph(phase) ? phase : '?']++;
  }
}

bool
tl_pf_read_legacy_event(TlPfImporter *importer)
{
  /* The phases that the types of events stand for. */
  static const char typed_phases[] = {[1] = 'B', [2] = 'E', [3] = 'i'};
  TlPfEvent *event = importer->event;
  Legacy legacy = {importer, event};
  const TlField *fields = legacy.fields;

  tl_wire_read(event->legacy, legacy.fields, LEGACY_LIMIT);
  if (!event->row.slice.name)
    event->row.slice.name =
        tl_pf_interned_name(importer, TL_PF_EVENT_NAMES, fields[LEGACY_NAME_IID].integer);

  gint64 phase = fields[LEGACY_PHASE].integer;
  if (!phase && event->type >= G_N_ELEMENTS(typed_phases))
    return false;
  if (event->track_uuid == 0 &&
      (!event->type || fields[LEGACY_PID].number || fields[LEGACY_TID].number))
    event->has_track_uuid = false;

  legacy.id = find_id(&legacy);
  find_owner(&legacy);
  tl_pf_event_add_thread_counters(importer, legacy.utid);
  add_by_phase(&legacy, !phase ? typed_phases[event->type] : phase == (char)phase ? phase : '?');
  return true;
}
