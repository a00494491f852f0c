#include "build/kernel/markers.h"

#include "build/kernel/calls.h"
#include "build/kernel/tasks.h"

typedef struct {
  const char *start;
  const char *end;
} Text;

typedef struct {
  TlMachine *machine;
  gint64 ts;
  gint64 pid;
  /* What has not been read yet. Its start is NULL once the last field is gone. */
  Text rest;
} Marker;

/* Each of these two returns a NULL start if no field is left. */

static Text
take_first(Text *rest)
{
  Text field = *rest;
  const char *bar = field.start ? memchr(field.start, '|', field.end - field.start) : NULL;

  rest->start = bar ? bar + 1 : NULL;
  return (Text){field.start, bar ? bar : field.end};
}

static Text
take_last(Text *rest)
{
  Text field = *rest;
  const char *bar = field.start ? memrchr(field.start, '|', field.end - field.start) : NULL;

  *rest = bar ? (Text){field.start, bar} : (Text){0};
  return (Text){bar ? bar + 1 : field.start, field.end};
}

static TlStringId
intern(const Marker *marker, Text text)
{
  return text.start ? tl_builder_string(marker->machine->builder, text.start, text.end - text.start)
                    : 0;
}

/* Returns TL_NO_ID unless the text is a number. Some writers leave the pid empty. */
static gint64
read_pid(Text text)
{
  gint64 pid = 0;

  if (!text.start || text.end - text.start > 18)
    return TL_NO_ID;
  for (const char *digit = text.start; digit < text.end; digit++) {
    if (!g_ascii_isdigit(*digit))
      return TL_NO_ID;
    pid = pid * 10 + (*digit - '0');
  }
  return pid;
}

static TlUpid
process(const Marker *marker)
{
  return marker->pid > 0 ? tl_tasks_process(marker->machine, marker->pid) : 0;
}

static void
read_counter(Marker *marker)
{
  TlBuilder *builder = marker->machine->builder;
  Text name = take_first(&marker->rest);
  Text number = take_first(&marker->rest);
  char *end = NULL;
  double value = number.start ? g_ascii_strtod(number.start, &end) : 0;

  if (end == number.start || end > number.end)
    return;
  tl_builder_add_counter(builder,
                         tl_builder_track(builder, TL_KIND_COUNTER,
                                          TL_OWNER_PROCESS(process(marker)), intern(marker, name)),
                         marker->ts, value);
}

/* @family keeps the operations of "S" apart from those of "G". */
static TlKey
async_key(const Marker *marker, char family, TlStringId group, Text cookie)
{
  TlBuffer *bytes = &marker->machine->scratch;
  const gint64 head[] = {family, marker->pid, group};

  bytes->size = 0;
  tl_buffer_append(bytes, head, sizeof head);
  if (cookie.start)
    tl_buffer_append(bytes, cookie.start, cookie.end - cookie.start);
  return tl_builder_key(marker->machine->builder, bytes->data, bytes->size);
}

static void
add_async(const Marker *marker, TlPhase phase, TlStringId group, TlKey key, TlStringId name)
{
  tl_builder_add_async_slice(marker->machine->builder, process(marker), group, key,
                             &(TlSliceEvent){.phase = phase, .ts = marker->ts, .name = name});
}

/* "S|pid|name|cookie" and "F|pid|name|cookie", which do not nest. */
static void
read_async(Marker *marker, TlPhase phase)
{
  Text cookie = take_last(&marker->rest);
  TlStringId name = intern(marker, marker->rest);

  if (!name)
    return;

  TlKey key = async_key(marker, 'S', name, cookie);
  guint32 *is_open = tl_map_slot(&marker->machine->open_markers, key);
  if (*is_open == (phase == TL_PHASE_BEGIN))
    return;
  *is_open = phase == TL_PHASE_BEGIN;
  add_async(marker, phase, name, key, name);
}

/* "G|pid|track|name|cookie" and "H|pid|track|cookie", which can have the name too. */
static void
read_async_on_track(Marker *marker, TlPhase phase)
{
  TlStringId track = intern(marker, take_first(&marker->rest));
  Text cookie = take_last(&marker->rest);
  TlStringId name = phase == TL_PHASE_BEGIN ? intern(marker, marker->rest) : 0;

  if (!cookie.start || (phase == TL_PHASE_BEGIN && !name))
    return;

  TlKey key = async_key(marker, 'G', track, cookie);
  guint32 *n_open = tl_map_slot(&marker->machine->open_markers, key);
  if (phase == TL_PHASE_END && *n_open == 0)
    return;
  *n_open += phase == TL_PHASE_BEGIN ? 1 : -1;
  add_async(marker, phase, track, key, name);
}

static void
read_instant_on_track(Marker *marker)
{
  TlStringId track = intern(marker, take_first(&marker->rest));
  TlStringId name = intern(marker, marker->rest);

  if (name)
    add_async(marker, TL_PHASE_WHOLE, track, async_key(marker, 'N', track, (Text){0}), name);
}

static void
read_thread_slice(const Marker *marker, TlPhase phase, TlCallStacks *stacks, TlTask *task)
{
  TlMachine *machine = marker->machine;
  TlStringId name = intern(marker, marker->rest);

  tl_tasks_adopt(machine, task, marker->pid);
  if (phase == TL_PHASE_BEGIN)
    tl_calls_begin(machine, stacks, TL_CALL_KIND_MARKER, marker->ts, name, 0, 0);
  else
    tl_builder_add_slice(machine->builder, tl_calls_track(machine, stacks, TL_CALL_KIND_MARKER),
                         &(TlSliceEvent){.phase = phase, .ts = marker->ts, .name = name});
}

static void
read_marker(Marker *marker, char letter, TlCallStacks *stacks, TlTask *task)
{
  switch (letter) {
  case 'B':
  case 'I':
    read_thread_slice(marker, letter == 'B' ? TL_PHASE_BEGIN : TL_PHASE_WHOLE, stacks, task);
    break;
  case 'C':
    read_counter(marker);
    break;
  case 'S':
  case 'F':
    read_async(marker, letter == 'S' ? TL_PHASE_BEGIN : TL_PHASE_END);
    break;
  case 'G':
  case 'H':
    read_async_on_track(marker, letter == 'G' ? TL_PHASE_BEGIN : TL_PHASE_END);
    break;
  case 'N':
    read_instant_on_track(marker);
    break;
  default:
    break;
  }
}

/* The arguments hold a NUL as U+FFFD. */
static Text
without_line_end(const char *start)
{
  static const char nul[] = "\xef\xbf\xbd";
  const gssize nul_size = sizeof nul - 1;
  const char *end = start + strlen(start);

  for (;;) {
    if (end > start && end[-1] == '\n')
      end--;
    else if (end - start >= nul_size && memcmp(end - nul_size, nul, nul_size) == 0)
      end -= nul_size;
    else
      return (Text){start, end};
  }
}

bool
tl_markers_recognise(const TlKernelEvent *event)
{
  const char *text = tl_event_text(event, TL_FIELD_NAME);

  return text && g_ascii_isupper(text[0]) &&
         (text[1] == '|' || (text[0] == 'E' && without_line_end(text).end == text + 1));
}

void
tl_markers_read(TlMachine *machine, const TlKernelEvent *event, TlCpu *cpu, TlTask *task)
{
  if (!tl_markers_recognise(event))
    return;

  const char *text = tl_event_text(event, TL_FIELD_NAME);
  TlCallStacks *stacks = tl_calls_stacks(TL_CALL_KIND_MARKER, cpu, task);
  Marker marker = {machine, event->ts, .rest = without_line_end(text)};

  take_first(&marker.rest);
  marker.pid = read_pid(take_first(&marker.rest));
  if (*text == 'E')
    tl_calls_end(machine, stacks, TL_CALL_KIND_MARKER, event->ts, 0);
  else if (marker.pid != TL_NO_ID && marker.rest.start)
    read_marker(&marker, *text, stacks, task);
}
