#include "formats/json/batch.h"

#include "formats/json/phases.h"

/* Past this many, names are not repeating, and keeping them would only cost memory. */
#define MAX_REMEMBERED 65536
/* A string that lost its end runs on into the next event, so the search for that one starts a
 * little before the fault. A fixed distance keeps the search linear. */
#define LOOK_BACK 128

TlJsonBatch *
tl_json_batch_new(void)
{
  TlJsonBatch *batch = g_new0(TlJsonBatch, 1);

  tl_interner_init(&batch->strings);
  tl_interner_init(&batch->owners);
  return batch;
}

static void
clear_ids(TlJsonBatch *batch)
{
  tl_interner_clear(&batch->strings);
  tl_interner_clear(&batch->owners);
  tl_buffer_clear(&batch->built_strings);
  tl_buffer_clear(&batch->built_owners);
  batch->last_owner_id = 0;
  batch->last_category = 0;
}

void
tl_json_batch_free(TlJsonBatch *batch)
{
  clear_ids(batch);
  tl_buffer_clear(&batch->events);
  tl_buffer_clear(&batch->counter_name);
  tl_json_scanner_clear(&batch->scanner);
  tl_json_arguments_clear(&batch->arguments);
  g_free(batch);
}

/* Fields */

G_ALWAYS_INLINE static inline TlJsonString
read_string(TlJsonBatch *batch, bool keep_empty)
{
  TlJsonValue value;

  tl_json_read(&batch->scanner, &value);
  return value.text.size > 0 || keep_empty ? tl_json_batch_string(batch, &value) : 0;
}

/* Most events have the category of the one before. */
static inline TlJsonString
read_category(TlJsonBatch *batch)
{
  TlInterned last = tl_interner_get(&batch->strings, batch->last_category);
  TlJsonValue value;

  tl_json_read(&batch->scanner, &value);
  if (value.text.size == 0)
    return 0;
  if (value.text.size != last.size || memcmp(value.text.bytes, last.bytes, last.size) != 0)
    batch->last_category = tl_json_batch_string(batch, &value);
  return batch->last_category;
}

/* Returns 0 for an empty string or another type, and "?" for a longer string. */
G_ALWAYS_INLINE static inline char
read_letter(TlJsonScanner *scanner)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  if (value.type != TL_JSON_STRING || value.text.size == 0)
    return '\0';
  return value.text.size == 1 ? value.text.bytes[0] : '?';
}

G_ALWAYS_INLINE static inline bool
read_id(TlJsonBatch *batch, TlJsonId *id)
{
  TlJsonValue value;

  tl_json_read(&batch->scanner, &value);
  if (tl_json_is_integer(&value))
    *id = (TlJsonId){.number = tl_json_number_bits(&value.number)};
  else
    *id = (TlJsonId){.text = tl_json_batch_string(batch, &value)};
  return tl_json_has_text(&value);
}

static bool
read_truth(TlJsonScanner *scanner)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  return value.type == TL_JSON_TRUE || (tl_json_is_numeric(&value) && value.number.digits != 0);
}

static void
read_scoped_id(TlJsonBatch *batch, TlJsonEvent *event)
{
  TlJsonScanner *scanner = &batch->scanner;

  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    bool local = tl_json_text_is(key, "local");

    if (local)
      event->flags |= TL_JSON_LOCAL_ID;
    if (local || tl_json_text_is(key, "global"))
      event->id = read_string(batch, true);
    else
      tl_json_skip(scanner);
  }
}

static void
read_rare_field(TlJsonBatch *batch, TlJsonText key, TlJsonFields *fields)
{
  TlJsonScanner *scanner = &batch->scanner;
  TlJsonEvent *event = fields->event;

  if (tl_json_text_is(key, "tts"))
    fields->has_thread_ts = tl_json_read_microseconds(scanner, &fields->thread_ts);
  else if (tl_json_text_is(key, "tdur"))
    fields->has_thread_dur = tl_json_read_microseconds(scanner, &fields->thread_dur);
  else if (tl_json_text_is(key, "s"))
    fields->extent = read_letter(scanner);
  else if (tl_json_text_is(key, "id"))
    event->id = read_string(batch, true);
  else if (tl_json_text_is(key, "id2"))
    read_scoped_id(batch, event);
  else if (tl_json_text_is(key, "scope"))
    event->scope = read_string(batch, false);
  else if (tl_json_text_is(key, "sf"))
    event->stack_frame = read_string(batch, false);
  else if (tl_json_text_is(key, "bp"))
    event->flags |= read_letter(scanner) == 'e' ? TL_JSON_BINDS_ENCLOSING : 0;
  else if (tl_json_text_is(key, "bind_id"))
    event->bind_id = read_string(batch, true);
  else if (tl_json_text_is(key, "flow_in"))
    event->flags |= read_truth(scanner) ? TL_JSON_FLOW_IN : 0;
  else if (tl_json_text_is(key, "flow_out"))
    event->flags |= read_truth(scanner) ? TL_JSON_FLOW_OUT : 0;
  else
    tl_json_skip(scanner);
}

/* Reads an object whose brace is consumed. Returns false if it has no keys. */
static inline bool
read_fields(TlJsonBatch *batch, TlJsonFields *fields)
{
  TlJsonScanner *scanner = &batch->scanner;
  TlJsonEvent *event = fields->event;
  bool any = false;

  tl_json_arguments_reset(&batch->arguments);
  for (TlJsonText key; tl_json_next_key(scanner, &key); any = true) {
    if (tl_json_text_is(key, "ts")) {
      fields->has_ts = tl_json_read_microseconds(scanner, &event->ts);
    } else if (tl_json_text_is(key, "ph")) {
      fields->phase = read_letter(scanner);
    } else if (tl_json_text_is(key, "pid")) {
      read_id(batch, &fields->owner.pid);
    } else if (tl_json_text_is(key, "tid")) {
      fields->has_tid = read_id(batch, &fields->owner.tid);
    } else if (tl_json_text_is(key, "dur")) {
      tl_json_read_microseconds(scanner, &event->dur);
    } else if (tl_json_text_is(key, "cat")) {
      event->category = read_category(batch);
    } else if (tl_json_text_is(key, "name")) {
      event->name = read_string(batch, true);
    } else if (tl_json_text_is(key, "args")) {
      fields->args = scanner->at;
      tl_json_arguments_read(&batch->arguments, scanner);
    } else {
      read_rare_field(batch, key, fields);
    }
  }
  return any;
}

/* The run of events */

/* Reads one item of the array. Returns true if it was a whole event. */
static inline bool
read_item(TlJsonBatch *batch)
{
  TlJsonScanner *scanner = &batch->scanner;
  TlJsonEvent event = {.dur = TL_OPEN};
  TlJsonFields fields = {&event};

  scanner->n_not_finite = 0;
  bool empty = tl_json_enter(scanner, '{') && !read_fields(batch, &fields);
  if (scanner->fault)
    return false;
  if (!fields.phase) {
    batch->tally.without_phase += !empty && !batch->searching;
    return false;
  }
  batch->tally.not_finite += scanner->n_not_finite;
  tl_json_batch_add(batch, &fields);
  return true;
}

/* Whether what follows a closing bracket is one of the format's top-level keys. */
static bool
is_top_level_key(const char *at, const char *end)
{
  static const char *const keys[] = {"controllerTraceDataKey", "displayTimeUnit", "otherData",
                                     "stackFrames", "systemTraceEvents"};
  g_auto(TlJsonScanner) ahead = {0};
  TlJsonText key;

  tl_json_scan_memory(&ahead, at, end);
  if (!tl_json_next_key(&ahead, &key))
    return false;
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    if (tl_json_text_is(key, keys[i]))
      return true;
  }
  /* The samples of a V8 profile, which can be inside an event, are numbers. */
  return tl_json_text_is(key, "samples") && tl_json_peek(&ahead) == '[' &&
         tl_json_enter(&ahead, '[') && tl_json_peek(&ahead) == '{';
}

/* Moves to the next object, or past the end of the array if that comes first. */
static void
search(TlJsonBatch *batch)
{
  TlJsonScanner *scanner = &batch->scanner;
  const char *brace = memchr(scanner->at, '{', scanner->end - scanner->at);
  const char *stop = brace ? brace : scanner->end;

  for (const char *at = scanner->at; (at = memchr(at, ']', stop - at));) {
    if (is_top_level_key(++at, scanner->end)) {
      batch->closed = true;
      scanner->at = at;
      return;
    }
  }
  scanner->at = stop;
}

/* Moves to where the next item may start. Returns false at the end of the text or the array. */
static inline bool
find_item(TlJsonBatch *batch)
{
  TlJsonScanner *scanner = &batch->scanner;

  if (G_UNLIKELY(batch->searching)) {
    search(batch);
  } else if (tl_json_peek_item(scanner) == ']') {
    scanner->at++;
    batch->closed = true;
  }
  return !batch->closed && scanner->at < scanner->end;
}

static void
pass_damage(TlJsonBatch *batch, const char *text, gsize item)
{
  TlJsonScanner *scanner = &batch->scanner;
  gsize fault = scanner->fault_offset;

  if (!batch->searching && batch->tally.damaged++ == 0)
    batch->tally.first_damage = fault;
  batch->searching = true;
  scanner->fault = TL_JSON_FAULT_NONE;
  scanner->at = text + (fault > item + LOOK_BACK ? fault - LOOK_BACK : item + 1);
}

static void
reset(TlJsonBatch *batch)
{
  if (tl_interner_limit(&batch->strings) + tl_interner_limit(&batch->owners) > MAX_REMEMBERED) {
    clear_ids(batch);
    tl_interner_init(&batch->strings);
    tl_interner_init(&batch->owners);
  }
  batch->events.size = 0;
  batch->tally = (TlJsonTally){0};
  batch->closed = false;
}

void
tl_json_batch_parse(TlJsonBatch *batch, const TlBuffer *text, bool searching, TlArgsWriter *writer)
{
  TlJsonScanner *scanner = &batch->scanner;
  const char *start = (const char *)text->data;

  reset(batch);
  batch->searching = searching;
  batch->writer = writer;
  batch->first_event = text->size;
  batch->text_end = start + text->size;
  tl_json_scan_memory(scanner, start, batch->text_end);

  while (find_item(batch)) {
    gsize item = scanner->at - start;

    if (G_LIKELY(read_item(batch))) {
      batch->first_event = MIN(batch->first_event, item);
      batch->searching = false;
    } else if (scanner->fault == TL_JSON_FAULT_CUT) {
      scanner->at = start + item;
      break;
    } else if (scanner->fault) {
      pass_damage(batch, start, item);
    }
  }
  batch->rest = scanner->at - start;
}
