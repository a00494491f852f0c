#include "small-parsers.h"

#include "analysis/inspect/event-filter.h"
#include "base/time-text.h"
#include "load/load.h"
#include "notes/notes.h"
#include "record/jit/code-map.h"
#include "record/jit/parser.h"

static gpointer
load_events(gpointer data)
{
  static const char text[] = "# tracer: nop\n"
                             "sh-7 [000] .... 1.0: sched_wakeup: comm=Ünï pid=8 target_cpu=001\n"
                             "cat-8 [001] .... 1.5: kfree: call_site=0xff10 bytes=-4 part=0.5\n";
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(text, sizeof text - 1, NULL);

  return tl_load(&(TlLoadInput){"events", 0, stream}, 1, NULL, NULL, NULL);
}

void
fuzz_event_filter(const FuzzTarget *target, const char *text, gsize size)
{
  static GOnce once = G_ONCE_INIT;
  const TlTrace *trace = g_once(&once, load_events, NULL);

  /* GTK's entries hold nothing else. */
  if (!g_utf8_validate_len(text, size, NULL))
    return;

  g_autoptr(TlEventFilter) filter = tl_event_filter_new(trace, text);
  for (guint32 event = 0; filter && event < trace->events.n_rows; event++) {
    bool before_it_remembers = tl_event_filter_test(filter, event);
    g_assert_true(tl_event_filter_test(filter, event) == before_it_remembers);
  }
}

void
fuzz_time(const FuzzTarget *target, const char *text, gsize size)
{
  g_autoptr(GError) error = NULL;
  TlTime time;

  if (tl_time_parse(text, &time, &error))
    g_assert_cmpint(ABS(time.nanoseconds), <=, TL_MAX_TIME);
  else
    g_assert_nonnull(error);
}

/* Returns NULL if the notes are refused. */
static GBytes *
rewrite_notes(GBytes *json)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(json);
  g_autoptr(GError) error = NULL;
  g_autoptr(TlNotes) notes = tl_notes_read(stream, &error);

  g_assert_true(!notes != !error);
  return notes ? tl_notes_to_json(notes) : NULL;
}

void
fuzz_notes(const FuzzTarget *target, const char *bytes, gsize size)
{
  g_autoptr(GBytes) input = g_bytes_new_static(bytes, size);
  g_autoptr(GBytes) once = rewrite_notes(input);
  g_autoptr(GBytes) twice = once ? rewrite_notes(once) : NULL;

  g_assert_true(!once || (twice && g_bytes_equal(once, twice)));
}

static void
look_up_code(TlCodeMap *map, guint64 address)
{
  const char *module = NULL;
  TlSourceFrames found = tl_code_map_resolve(map, address, &module);

  g_assert_cmpuint(found.count, <=, TL_MAX_SOURCE_FRAMES);
  for (guint i = 0; i < found.count; i++) {
    g_assert_cmpuint(strlen(found.frames[i].function), >, 0);
    g_assert_true(!found.frames[i].file || *found.frames[i].file);
  }
}

void
fuzz_jit_file(const FuzzTarget *target, const char *bytes, gsize size)
{
  TlJitFaults faults = {0};
  g_auto(TlCodeParser) parser = {(guint8)bytes[0] % (TL_CODE_PERF_MAP + 1), &faults};
  g_autoptr(TlCodeMap) map = tl_code_map_new();
  guint64 previous_address = 0;
  TlCodeEvent event;

  for (gsize at = 1, used = 1; at < size && used; at += used) {
    used = tl_code_parser_read(&parser, bytes + at, size - at, true, &event);
    if (!used || !tl_code_map_apply(map, &event))
      continue;
    look_up_code(map, previous_address);
    look_up_code(map, event.address);
    look_up_code(map, event.address + event.size - 1);
    previous_address = event.address;
  }
}
