#include "formats/json/phases.h"

static inline void
push(TlJsonBatch *batch, TlJsonFields *fields, TlJsonEventKind kind)
{
  if (!fields->has_tid)
    fields->owner.tid = fields->owner.pid;
  if (!batch->last_owner_id ||
      memcmp(&fields->owner, &batch->last_owner, sizeof fields->owner) != 0) {
    batch->last_owner = fields->owner;
    batch->last_owner_id = tl_interner_add(&batch->owners, &fields->owner, sizeof fields->owner);
  }

  TlJsonEvent *event = tl_buffer_push(&batch->events, TlJsonEvent);
  *event = *fields->event;
  event->owner = batch->last_owner_id;
  event->kind = kind;
}

static TlJsonText
get_text(const TlJsonBatch *batch, TlJsonString string)
{
  TlInterned interned = tl_interner_get(&batch->strings, string);
  return string ? (TlJsonText){interned.bytes, interned.size} : (TlJsonText){""};
}

static inline void
add_slice(TlJsonBatch *batch, TlJsonFields *fields, TlJsonEventKind kind, TlPhase phase)
{
  fields->event->phase = phase;
  if (batch->arguments.items.size > 0)
    fields->event->args = tl_json_arguments_write(&batch->arguments, batch->writer);
  batch->tally.incomplete_arguments += batch->arguments.incomplete;
  push(batch, fields, kind);
}

static inline void
add_timed_slice(TlJsonBatch *batch, TlJsonFields *fields, TlPhase phase)
{
  bool whole = phase == TL_PHASE_WHOLE;

  if (whole ? fields->has_thread_dur : fields->has_thread_ts) {
    fields->event->flags |= TL_JSON_HAS_THREAD_TIME;
    fields->event->thread_time = whole ? fields->thread_dur : fields->thread_ts;
  }
  add_slice(batch, fields, TL_JSON_EVENT_SLICE, phase);
}

static void
add_profile(TlJsonBatch *batch, TlJsonFields *fields, TlJsonEventKind kind)
{
  fields->event->profile = fields->args;
  push(batch, fields, kind);
}

static bool
has_profile(const TlJsonBatch *batch)
{
  static const char prefix[] = "args.data.cpuProfile.";

  for (gsize i = 0; i < tl_json_arguments_count(&batch->arguments); i++) {
    TlJsonText key = tl_json_arguments_get(&batch->arguments, i).key;

    key.size = MIN(key.size, strlen(prefix));
    if (tl_json_text_is(key, prefix))
      return true;
  }
  return batch->arguments.incomplete;
}

static void
add_instant(TlJsonBatch *batch, TlJsonFields *fields)
{
  if (tl_json_text_is(get_text(batch, fields->event->name), "CpuProfile") && has_profile(batch)) {
    add_profile(batch, fields, TL_JSON_EVENT_WHOLE_PROFILE);
    tl_json_arguments_reset(&batch->arguments);
  }

  fields->event->dur = 0;
  if (fields->extent == 'p')
    fields->event->flags |= TL_JSON_PROCESS_WIDE;
  else if (fields->extent == 'g')
    fields->event->flags |= TL_JSON_GLOBAL;
  add_slice(batch, fields, TL_JSON_EVENT_SLICE, TL_PHASE_WHOLE);
}

static void
add_async(TlJsonBatch *batch, TlJsonFields *fields, TlPhaseMeaning meaning)
{
  fields->event->dur = 0;
  fields->event->named_id = meaning.named_id;
  add_slice(batch, fields, TL_JSON_EVENT_ASYNC_SLICE, meaning.phase);
}

static void
add_sample(TlJsonBatch *batch, TlJsonFields *fields)
{
  TlJsonText name = get_text(batch, fields->event->name);

  if (tl_json_text_is(name, "Profile"))
    add_profile(batch, fields, TL_JSON_EVENT_PROFILE_START);
  else if (tl_json_text_is(name, "ProfileChunk"))
    add_profile(batch, fields, TL_JSON_EVENT_PROFILE_CHUNK);
  else
    push(batch, fields, TL_JSON_EVENT_SAMPLE);
}

static void
append_text(TlBuffer *buffer, TlJsonText text, const char *suffix)
{
  tl_buffer_append(buffer, text.bytes, MIN(text.size, TL_JSON_MAX_KEY));
  tl_buffer_append(buffer, suffix, strlen(suffix));
}

static void
add_counters(TlJsonBatch *batch, TlJsonFields *fields)
{
  TlBuffer *name = &batch->counter_name;

  name->size = 0;
  append_text(name, get_text(batch, fields->event->name), fields->event->id ? " id: " : " ");
  if (fields->event->id)
    append_text(name, get_text(batch, fields->event->id), " ");

  gsize shared_size = name->size;
  gsize prefix = strlen(TL_JSON_ARGS_PREFIX);
  for (gsize i = 0; i < tl_json_arguments_count(&batch->arguments); i++) {
    TlJsonArgument argument = tl_json_arguments_get(&batch->arguments, i);

    if (!tl_json_get_real(&argument.value, &fields->event->value)) {
      batch->tally.non_numeric_counters += argument.value.type != TL_JSON_NULL;
      continue;
    }
    name->size = shared_size;
    tl_buffer_append(name, argument.key.bytes + prefix, argument.key.size - prefix);
    fields->event->name = tl_interner_add(&batch->strings, name->data, name->size);
    push(batch, fields, TL_JSON_EVENT_COUNTER);
  }
  batch->tally.incomplete_arguments += batch->arguments.incomplete;
}

static void
add_metadata(TlJsonBatch *batch, TlJsonFields *fields)
{
  static const struct {
    const char *name;
    const char *key;
    TlJsonEventKind kind;
  } known[] = {
      {"process_name", "args.name", TL_JSON_EVENT_PROCESS_NAME},
      {"process_labels", "args.labels", TL_JSON_EVENT_PROCESS_LABELS},
      {"thread_name", "args.name", TL_JSON_EVENT_THREAD_NAME},
      {"process_sort_index", "args.sort_index", TL_JSON_EVENT_PROCESS_ORDER},
      {"thread_sort_index", "args.sort_index", TL_JSON_EVENT_THREAD_ORDER},
  };
  TlJsonText name = get_text(batch, fields->event->name);

  for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
    if (!tl_json_text_is(name, known[i].name))
      continue;

    TlJsonValue value = tl_json_arguments_find(&batch->arguments, known[i].key);
    gint64 index = tl_json_is_numeric(&value) ? tl_json_number_scale(&value.number, 0) : 0;
    fields->event->sort_index = CLAMP(index, G_MININT32, G_MAXINT32);
    fields->event->name = tl_json_batch_string(batch, &value);
    if (fields->event->name && value.text.size > 0)
      push(batch, fields, known[i].kind);
  }
}

void
tl_json_batch_add(TlJsonBatch *batch, TlJsonFields *fields)
{
  batch->tally.with_phase++;
  if (!fields->has_ts && fields->phase != 'M') {
    batch->tally.without_time++;
    return;
  }

  TlPhaseMeaning meaning = tl_phase_meaning(fields->phase);
  switch (meaning.kind) {
  case TL_PHASE_OF_SLICE:
    add_timed_slice(batch, fields, meaning.phase);
    break;
  case TL_PHASE_OF_INSTANT:
    add_instant(batch, fields);
    break;
  case TL_PHASE_OF_ASYNC:
    add_async(batch, fields, meaning);
    break;
  case TL_PHASE_OF_FLOW:
    fields->event->role = meaning.role;
    push(batch, fields, TL_JSON_EVENT_FLOW);
    break;
  case TL_PHASE_OF_COUNTER:
    add_counters(batch, fields);
    break;
  case TL_PHASE_OF_SAMPLE:
    add_sample(batch, fields);
    break;
  case TL_PHASE_OF_METADATA:
    add_metadata(batch, fields);
    break;
  default:
    batch->tally.unknown_phases[g_ascii_isgraph(fields->phase) ? fields->phase : '?']++;
  }
}
