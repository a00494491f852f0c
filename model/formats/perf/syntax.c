#include "formats/perf/syntax.h"

#include "formats/text/profile.h"

/* A thread's name has at most 15 bytes on Linux, and simpleperf prints longer ones. */
#define MOST_COMMAND_WORDS 16
/* With the blank before it, perf gives a period at least this many columns, and a tid fewer. */
#define PERIOD_COLUMNS 11
#define ADDRESS_COLUMNS 17

typedef struct {
  TlSpan word;
  TlSpan rest;
  /* Those of the word and of the blanks before it. */
  gsize columns;
} Words;

/* The word is empty at the end of the line. */
static Words
next_word(TlSpan text)
{
  Words words = {.word = {text.text, 0}, .rest = text};

  tl_span_next_word(&words.rest, &words.word);
  words.columns = text.size - words.rest.size;
  return words;
}

static bool
consists_of(TlSpan text, const char *characters)
{
  for (gsize i = 0; i < text.size; i++) {
    if (!text.text[i] || !strchr(characters, text.text[i]))
      return false;
  }
  return text.size > 0;
}

static bool
parse_ids(TlSpan word, TlPerfHeading *heading)
{
  TlSpan pid;

  return (!tl_span_split(word, "/", &pid, &word) || tl_span_to_int(pid, &heading->pid)) &&
         tl_span_to_int(word, &heading->tid);
}

static bool
parse_cpu(TlSpan word, gint32 *cpu)
{
  gint64 number;

  if (!tl_span_strip_prefix(&word, "[") || !tl_span_strip_suffix(&word, "]") ||
      !tl_span_to_int(word, &number))
    return false;
  *cpu = number >= 0 && number <= G_MAXINT16 ? (gint32)number : TL_NO_CPU;
  return true;
}

static bool
parse_time(TlSpan word, gint64 *ts)
{
  return tl_span_strip_suffix(&word, ":") && tl_span_find(word, ".") &&
         tl_span_to_nanoseconds(word, ts);
}

bool
tl_perf_is_side_record(TlSpan event)
{
  return tl_span_has_prefix(event, "PERF_RECORD_");
}

static bool
is_event(TlSpan word)
{
  return (word.size > 1 && tl_span_has_suffix(word, ":") && !consists_of(word, "0123456789.:")) ||
         tl_perf_is_side_record(word);
}

/* A number straight after the tid can be the real tid, after a command that ends in a number. And
 * with no event after it, a number can be an address. */
static bool
is_period(Words words, const TlPerfHeading *heading)
{
  bool follows_tid =
      heading->pid == TL_NO_ID && heading->cpu == TL_NO_CPU && heading->ts == TL_NO_TIME;

  if (follows_tid)
    return words.columns >= PERIOD_COLUMNS;
  return words.columns < ADDRESS_COLUMNS || is_event(next_word(words.rest).word);
}

/* Reads all from the tid on. */
static bool
parse_fields(Words words, TlPerfHeading *heading)
{
  *heading = (TlPerfHeading){.pid = TL_NO_ID, .cpu = TL_NO_CPU, .ts = TL_NO_TIME};
  if (!parse_ids(words.word, heading))
    return false;

  words = next_word(words.rest);
  if (parse_cpu(words.word, &heading->cpu))
    words = next_word(words.rest);
  /* The field that perf calls misc. */
  if (consists_of(words.word, "KUHGgMESp") && parse_time(next_word(words.rest).word, &heading->ts))
    words = next_word(words.rest);
  if (parse_time(words.word, &heading->ts))
    words = next_word(words.rest);
  heading->has_period = tl_span_to_uint(words.word, &heading->period) && is_period(words, heading);
  if (heading->has_period)
    words = next_word(words.rest);
  if (is_event(words.word)) {
    heading->event = words.word;
    tl_span_strip_suffix(&heading->event, ":");
    words = next_word(words.rest);
  }

  heading->rest = tl_span_trim(tl_span_between(words.word.text, tl_span_end(words.rest)));
  return heading->event.size || heading->ts != TL_NO_TIME;
}

/* Where the tid was left out, the number between the command and the event is the period. */
static void
mend_missing_tid(Words words, TlPerfHeading *heading)
{
  if (words.columns < PERIOD_COLUMNS || !is_event(next_word(words.rest).word) ||
      !tl_span_to_uint(words.word, &heading->period))
    return;
  heading->has_period = true;
  heading->tid = TL_NO_ID;
}

bool
tl_perf_parse_heading(TlSpan line, TlPerfHeading *heading)
{
  Words words = next_word(line);

  for (guint i = 0; i <= MOST_COMMAND_WORDS && words.word.size; i++) {
    if (parse_fields(words, heading)) {
      heading->command = tl_span_trim(tl_span_between(line.text, words.word.text));
      mend_missing_tid(words, heading);
      return true;
    }
    words = next_word(words.rest);
  }
  return false;
}

bool
tl_perf_is_frame(TlSpan text)
{
  TlSpan word = next_word(text).word;
  guint64 address;

  return !tl_span_has_prefix(word, "0x") && tl_span_to_hex(word, &address);
}

/* Both a symbol and a module can hold parentheses, so these are matched from the end. */
static TlSpan
take_module(TlSpan *text)
{
  gsize depth = 0;

  for (gsize at = tl_span_has_suffix(*text, ")") ? text->size : 0; at > 1; at--) {
    depth += text->text[at - 1] == ')';
    if (text->text[at - 1] != '(' || --depth > 0)
      continue;
    if (!tl_is_blank(text->text[at - 2]))
      break;

    TlSpan module = {text->text + at, text->size - at - 1};
    text->size = at - 1;
    return module;
  }
  return (TlSpan){0};
}

TlPerfFrame
tl_perf_split_frame(TlSpan text)
{
  Words words = next_word(tl_span_trim(text));
  TlPerfFrame frame = {.module = take_module(&words.rest)};
  TlSpan symbol;
  TlSpan digits;
  guint64 offset;

  tl_span_to_hex(words.word, &frame.address);
  frame.symbol = tl_span_trim(words.rest);
  if (tl_span_split_last(frame.symbol, "+0x", &symbol, &digits) && tl_span_to_hex(digits, &offset))
    frame.symbol = symbol;
  return frame;
}

static TlStringId
known_name(TlBuilder *builder, TlSpan name)
{
  return tl_span_is(name, "[unknown]") ? 0 : tl_profile_string(builder, name);
}

void
tl_perf_parse_frame(TlBuilder *builder, TlSpan text, TlFrame *frame)
{
  TlSpan source = {0};
  TlSpan file;

  tl_span_split(text, "\n", &text, &source);
  tl_span_strip_suffix(&source, " (inlined)");
  if (tl_profile_split_line_number(source, &file, &frame->line) && !tl_span_is(file, "??"))
    frame->file = tl_profile_string(builder, file);

  TlPerfFrame parts = tl_perf_split_frame(text);
  frame->address = parts.address;
  frame->name = known_name(builder, parts.symbol);
  if (!tl_span_is(parts.module, "inlined"))
    frame->module = known_name(builder, parts.module);
}

TlPerfEvent
tl_perf_parse_event(TlSpan name)
{
  TlSpan before;
  TlSpan after;

  if (name.size == 0)
    return (TlPerfEvent){.unit = tl_span("events"), .is_periodic = true};
  if (tl_span_split_last(name, ":", &before, &after) && consists_of(after, "ukhpPGHSDIWeb"))
    name = before;
  if (tl_span_find(name, ":"))
    return (TlPerfEvent){.unit = name, .is_tracepoint = true};
  if (tl_span_find(name, "cpu-clock") || tl_span_find(name, "task-clock"))
    return (TlPerfEvent){.unit = tl_span("ns"), .is_periodic = true};

  /* PMU/EVENT/MODIFIERS */
  if (tl_span_split(name, "/", &before, &after) && tl_span_next_field(&after, "/", &before) &&
      before.size && !tl_span_find(before, "="))
    name = before;
  if (tl_span_is(name, "cpu-cycles"))
    name = tl_span("cycles");
  return (TlPerfEvent){.unit = name,
                       .is_periodic =
                           tl_span_find(name, "cycles") || tl_span_find(name, "instructions")};
}
