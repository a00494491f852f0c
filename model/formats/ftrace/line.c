#include "formats/ftrace/line.h"

#include "store/ids.h"

static bool
read_cpu(TlSpan digits, gint32 *cpu)
{
  guint64 number;

  if (!tl_span_to_uint(digits, &number) || number > G_MAXINT32)
    return false;
  *cpu = (gint32)number;
  return true;
}

static inline bool
is_digit(char character)
{
  return character >= '0' && character <= '9';
}

static TlSpan
take_leading_digits(TlSpan *text)
{
  TlSpan digits = {text->text, 0};

  while (digits.size < text->size && is_digit(text->text[digits.size]))
    digits.size++;
  *text = tl_span_after(*text, digits.size);
  return digits;
}

static TlSpan
take_trailing_digits(TlSpan *text)
{
  const char *end = tl_span_end(*text);

  while (text->size && is_digit(text->text[text->size - 1]))
    text->size--;
  return tl_span_between(tl_span_end(*text), end);
}

/* Read from the right, because a task's name can hold anything. */
static bool
read_task(TlSpan text, TlFtraceLine *line)
{
  text = tl_span_trim_end(text);
  line->pid = TL_NO_ID;
  if (tl_span_strip_suffix(&text, ")")) {
    tl_span_to_int(take_trailing_digits(&text), &line->pid);
    while (tl_span_strip_suffix(&text, "-") || tl_span_strip_suffix(&text, " "))
      continue;
    if (!tl_span_strip_suffix(&text, "("))
      return false;
    text = tl_span_trim_end(text);
  }
  if (!tl_span_to_int(take_trailing_digits(&text), &line->tid) || !tl_span_strip_suffix(&text, "-"))
    return false;
  line->task = text;
  return true;
}

static bool
read_time(TlSpan word, TlFtraceLine *line)
{
  if (!tl_span_strip_suffix(&word, ":"))
    return false;
  line->counts_ticks = !tl_span_find(word, ".");
  return line->counts_ticks ? tl_span_to_int(word, &line->ts)
                            : tl_span_to_nanoseconds(word, &line->ts);
}

/* The columns of the flags differ between kernels, but no other column has these letters. */
static TlRecordContext
read_context(TlSpan flags)
{
  for (gsize i = 0; i < flags.size; i++) {
    char letter = flags.text[i];

    if (letter == 's')
      return TL_RECORD_IN_SOFTIRQ;
    if (letter == 'h' || letter == 'H' || letter == 'z' || letter == 'Z')
      return TL_RECORD_IN_IRQ;
  }
  return TL_RECORD_IN_TASK;
}

/* @text is what follows the bracket before the CPU. */
static bool
read_cpu_and_time(TlSpan text, TlFtraceLine *line)
{
  if (!read_cpu(take_leading_digits(&text), &line->cpu) || !tl_span_strip_prefix(&text, "]"))
    return false;

  /* The time is the second word if there are flags. */
  TlSpan word;
  line->context = TL_RECORD_IN_UNKNOWN;
  for (guint i = 0; i < 2 && tl_span_next_word(&text, &word); i++) {
    if (read_time(word, line)) {
      line->body = tl_span_trim_start(text);
      return true;
    }
    line->context = read_context(word);
  }
  return false;
}

static bool
read_event(TlSpan text, TlFtraceLine *line)
{
  TlSpan rest = text;

  for (TlSpan before; tl_span_split(rest, "[", &before, &rest);) {
    if (before.size && tl_is_blank(tl_span_end(before)[-1]) &&
        read_task(tl_span_between(text.text, tl_span_end(before)), line) &&
        read_cpu_and_time(rest, line)) {
      line->task = tl_span_trim_start(line->task);
      return true;
    }
  }
  return false;
}

/* "CPU:0 [LOST 17 EVENTS]", or trace-cmd's "CPU:0 [17 EVENTS DROPPED]". Neither need have a count.
 */
static bool
read_loss(TlSpan text, TlFtraceLine *line)
{
  if (!tl_span_strip_prefix(&text, "CPU:") || !read_cpu(take_leading_digits(&text), &line->cpu) ||
      !tl_span_strip_prefix(&text, " ["))
    return false;
  tl_span_strip_prefix(&text, "LOST ");
  line->n_lost = 1;
  tl_span_to_uint(take_leading_digits(&text), &line->n_lost);
  return tl_span_has_prefix(tl_span_trim_start(text), "EVENTS");
}

static bool
read_overrun(TlSpan text, TlFtraceLine *line)
{
  guint64 kept;
  guint64 written;

  if (!tl_span_strip_prefix(&text, "# entries-in-buffer/entries-written: ") ||
      !tl_span_to_uint(take_leading_digits(&text), &kept) || !tl_span_strip_prefix(&text, "/") ||
      !tl_span_to_uint(take_leading_digits(&text), &written) || written <= kept)
    return false;
  line->n_lost = written - kept;
  return true;
}

static bool
is_remark(TlSpan text)
{
  static const char *const starts[] = {"#", "cpus=", "version = ", "TRACE:", "capturing trace"};

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
    if (tl_span_has_prefix(text, starts[i]))
      return true;
  return text.size == 0 ||
         (tl_span_has_prefix(text, "CPU ") && tl_span_has_suffix(text, " is empty"));
}

/* "[SECONDS |] CPU) [TASK |] [DURATION] | CALL" */
static bool
is_graph(TlSpan text)
{
  TlSpan time;
  TlSpan rest;
  gint64 ts;

  if (tl_span_split(text, " |", &time, &rest) && tl_span_to_nanoseconds(time, &ts))
    text = tl_span_trim_start(rest);
  return take_leading_digits(&text).size && tl_span_has_prefix(text, ") ") &&
         tl_span_find(text, "|  ") &&
         (tl_span_find(text, "() {") || tl_span_find(text, "();") || tl_span_find(text, " }"));
}

TlFtraceLineKind
tl_ftrace_line_read(TlSpan text, TlFtraceLine *line)
{
  TlSpan trimmed = tl_span_trim_end(text);

  /* The end of a line inside a JavaScript string, which also survives in text copied out of one. */
  if (tl_span_strip_suffix(&trimmed, "\\n\\"))
    text = trimmed;
  if (!tl_span_has_prefix(text, "# ") && read_event(text, line))
    return TL_FTRACE_EVENT;

  text = tl_span_trim(text);
  if (read_loss(text, line))
    return TL_FTRACE_LOSS;
  if (read_overrun(text, line))
    return TL_FTRACE_OVERRUN;
  if (is_graph(text))
    return TL_FTRACE_GRAPH;
  return is_remark(text) ? TL_FTRACE_REMARK : TL_FTRACE_UNKNOWN;
}
