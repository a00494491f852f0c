/* The top of the file. Which format it is shows only in its keys, and those can come in any order
 * and after values of any size, so each key goes to the reader that knows it and the choice is
 * made at the end. */
#include "formats/json/json.h"

#include "base/error.h"
#include "formats/ftrace/ftrace.h"
#include "formats/json/pieces.h"
#include "formats/json/speedscope.h"
#include "formats/json/string-stream.h"
#include "formats/json/v8.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlImport *import;
  TlJsonScanner scanner;
  TlJsonBacktraces backtraces;
  TlJsonEvents *events;
  TlV8Profile *profile;
  TlSpeedscope *speedscope;
  /* The file has a list of events, even if an empty one. */
  bool has_event_list;
  bool has_system_key;
  bool has_system_events;
} Document;

static void
clear_document(Document *document)
{
  tl_json_scanner_clear(&document->scanner);
  tl_json_backtraces_clear(&document->backtraces);
  tl_json_events_free(document->events);
  tl_v8_profile_free(document->profile);
  tl_speedscope_free(document->speedscope);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, clear_document)

static bool
recognise(const char *head, gsize size)
{
  const char *first = head + strspn(head, " \t\r\n");
  if (*first != '[' && *first != '{')
    return false;

  const char *second = first + 1 + strspn(first + 1, " \t\r\n,");
  return second == head + size || (*second && strchr(*first == '[' ? "{]" : "\"}", *second));
}

/* Reading */

static bool
read_events(Document *document)
{
  return tl_json_read_events(&document->scanner, document->import->builder, document->events);
}

static void
skip_repeated(Document *document, const char *key)
{
  tl_builder_problem(document->import->builder, "repeated_key", 1,
                     _("The file has more than one “%s”; only the first was read."), key);
  tl_json_skip(&document->scanner);
}

static void
read_trace_events(Document *document)
{
  if (document->has_event_list) {
    skip_repeated(document, "traceEvents");
  } else if (tl_json_enter(&document->scanner, '[')) {
    document->has_event_list = true;
    read_events(document);
  }
}

/* The rest of the file loads even if this text does not. */
static void
read_ftrace_text(Document *document)
{
  g_autoptr(TlJsonStringStream) text = tl_json_string_stream_new(&document->scanner);
  g_autoptr(GError) error = NULL;

  if (tl_json_string_stream_is_at_end(text))
    return;
  document->has_system_events =
      tl_ftrace_import_text(document->import, G_INPUT_STREAM(text), &error);
  if (error && error->domain != TL_ERROR) {
    tl_json_fail(&document->scanner, TL_JSON_FAULT_READ, 0);
    if (!document->scanner.error)
      document->scanner.error = g_steal_pointer(&error);
  } else if (error) {
    tl_builder_problem(document->import->builder, "unsupported_system_trace", 1,
                       _("The “systemTraceEvents” were skipped: %s."), error->message);
  }
}

/* Returns whether the value held anything. */
static bool
skip_content(TlJsonScanner *scanner)
{
  bool has_content = tl_json_peek(scanner) != 'n';

  if (tl_json_enter(scanner, '[')) {
    for (has_content = false; tl_json_next_item(scanner); has_content = true)
      tl_json_skip(scanner);
  }
  return has_content && !scanner->fault;
}

static void
read_system_events(Document *document)
{
  if (document->has_system_key)
    skip_repeated(document, "systemTraceEvents");
  else if (tl_json_peek(&document->scanner) == '"')
    read_ftrace_text(document);
  else if (skip_content(&document->scanner))
    tl_builder_problem(document->import->builder, "unsupported_system_trace", 1,
                       _("The “systemTraceEvents” are not ftrace text, and were skipped."));
  document->has_system_key = true;
}

/* A trace has objects under this key, and a .cpuprofile has numbers. */
static void
read_samples(Document *document)
{
  TlJsonScanner *scanner = &document->scanner;

  if (!tl_json_enter(scanner, '['))
    return;
  while (tl_json_next_item(scanner)) {
    if (*scanner->at == '{')
      tl_json_backtraces_read_sample(&document->backtraces, scanner);
    else
      tl_v8_profile_read_sample(document->profile, scanner);
  }
}

static void
read_object(Document *document)
{
  TlJsonScanner *scanner = &document->scanner;

  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "traceEvents"))
      read_trace_events(document);
    else if (tl_json_text_is(key, "systemTraceEvents"))
      read_system_events(document);
    else if (tl_json_text_is(key, "stackFrames"))
      tl_json_backtraces_read_frames(&document->backtraces, scanner);
    else if (tl_json_text_is(key, "samples"))
      read_samples(document);
    else if (!tl_v8_profile_read_key(document->profile, scanner, key) &&
             !tl_speedscope_read_key(document->speedscope, scanner, key))
      tl_json_skip(scanner);
  }
}

/* Whether the object at the scanner is an event, as far as the scanner has read ahead. */
static bool
starts_with_event(const TlJsonScanner *scanner)
{
  g_auto(TlJsonScanner) ahead = {0};

  tl_json_scan_memory(&ahead, scanner->at, scanner->end);
  if (!tl_json_enter(&ahead, '{'))
    return false;
  for (TlJsonText key; tl_json_next_key(&ahead, &key); tl_json_skip(&ahead)) {
    if (tl_json_text_is(key, "ph"))
      return true;
  }
  return false;
}

static void
read_document(Document *document)
{
  TlJsonScanner *scanner = &document->scanner;

  if (tl_json_peek(scanner) == '[') {
    scanner->at++;
    bool closed = read_events(document);
    const TlJsonTally *tally = tl_json_events_tally(document->events);

    /* Writers that only append never close the array. */
    if (!closed && tally->with_phase + tally->without_phase + tally->damaged == 0)
      tl_json_fail_here(scanner);
    document->has_event_list = closed && tally->without_phase == 0;
  } else if (starts_with_event(scanner)) {
    read_events(document);
  } else {
    read_object(document);
  }

  tl_json_peek_item(scanner);
  if (scanner->at != scanner->end)
    tl_json_fail_here(scanner);
}

/* Finishing */

static void
report_fault(const TlJsonScanner *scanner, TlBuilder *builder)
{
  unsigned long long offset = scanner->fault_offset;

  if (scanner->fault == TL_JSON_FAULT_CUT)
    tl_builder_problem(builder, "truncated", 1,
                       _("The JSON is cut short at byte %llu; all that is whole is shown."),
                       offset);
  else if (scanner->fault == TL_JSON_FAULT_SYNTAX)
    tl_builder_problem(builder, "damaged", 1,
                       _("The JSON is not valid at byte %llu; nothing after it was read."), offset);
  else if (scanner->fault == TL_JSON_FAULT_TOO_LONG)
    tl_builder_problem(builder, "too_long", 1,
                       _("The value at byte %llu is longer than %zu MiB; nothing after it was "
                         "read."),
                       offset, TL_JSON_MAX_SIZE >> 20);
}

static void
refuse(const Document *document, GError **error)
{
  const TlJsonScanner *scanner = &document->scanner;
  const TlJsonTally *tally = tl_json_events_tally(document->events);
  unsigned long long offset = tally->damaged ? tally->first_damage : scanner->fault_offset;

  if (tally->damaged || scanner->fault == TL_JSON_FAULT_SYNTAX)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("not a trace, or a damaged one: the JSON is not valid at byte %llu"), offset);
  else if (scanner->fault == TL_JSON_FAULT_CUT)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the JSON is cut short at byte %llu, before anything that can be shown"), offset);
  else if (scanner->fault == TL_JSON_FAULT_TOO_LONG)
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT,
                _("the JSON value at byte %llu is longer than the limit of %zu MiB"), offset,
                TL_JSON_MAX_SIZE >> 20);
  else
    g_set_error(error, TL_ERROR, TL_ERROR_NOT_A_TRACE,
                _("JSON, but not a trace: expected events that have “ph”, “traceEvents”, a V8 "
                  "profile's “nodes”, or speedscope's “profiles” and “shared”"));
}

static bool
is_trace(const Document *document)
{
  const TlJsonTally *tally = tl_json_events_tally(document->events);
  bool intact = !document->scanner.fault && tally->damaged == 0;

  return tally->with_phase > 0 || document->has_system_events ||
         (document->backtraces.samples.size > 0 &&
          (document->backtraces.has_frames || document->has_event_list)) ||
         (document->has_event_list && intact);
}

static bool
finish_document(Document *document, GError **error)
{
  TlBuilder *builder = document->import->builder;
  bool intact = !document->scanner.fault;

  if (is_trace(document)) {
    tl_builder_set_format(builder, "Chrome JSON");
    tl_json_events_finish(document->events);
    tl_json_backtraces_finish(&document->backtraces);
    return true;
  }
  if (tl_v8_profile_is_present(document->profile) &&
      (intact || tl_v8_profile_count_samples(document->profile) > 0)) {
    tl_builder_set_format(builder, _("V8 profile"));
    tl_v8_profile_finish(document->profile);
    return true;
  }
  if (tl_speedscope_is_present(document->speedscope) &&
      (intact || !tl_speedscope_is_empty(document->speedscope))) {
    tl_builder_set_format(builder, "speedscope");
    return tl_speedscope_finish(document->speedscope, error);
  }
  refuse(document, error);
  return false;
}

static bool
import_stream(TlImport *import, GInputStream *stream, GError **error)
{
  TlBuilder *builder = import->builder;
  g_auto(Document) document = {
      .import = import,
      .backtraces.builder = builder,
      .profile = tl_v8_profile_new(builder),
      .speedscope = tl_speedscope_new(builder),
  };

  document.events = tl_json_events_new(builder, &document.backtraces);
  tl_json_scan_stream(&document.scanner, stream, import->cancellable);
  read_document(&document);
  if (document.scanner.error) {
    g_propagate_error(error, g_steal_pointer(&document.scanner.error));
    return false;
  }
  if (!finish_document(&document, error))
    return false;
  report_fault(&document.scanner, builder);
  return true;
}

const TlFormat tl_format_json = {
    .recognise_stream = recognise,
    .import_stream = import_stream,
};
