#include "formats/folded/frames.h"

#include "formats/text/profile.h"

typedef struct {
  TlSpan name;
  TlSpan module;
  TlSpan file;
  guint32 line;
} FrameText;

/* Whether a semicolon before @rest is that of a Rust array type, such as [T; 4]. */
static bool
continues_array_type(TlSpan rest)
{
  if (!tl_span_has_prefix(rest, " "))
    return false;
  for (gsize i = 0; i < rest.size && rest.text[i] != '[' && rest.text[i] != ';'; i++) {
    if (rest.text[i] == ']')
      return true;
  }
  return false;
}

bool
tl_folded_next_frame(TlSpan *stack, TlSpan *frame)
{
  if (!tl_span_next_field(stack, ";", frame))
    return false;
  for (TlSpan more; continues_array_type(*stack) && tl_span_next_field(stack, ";", &more);)
    *frame = tl_span_between(frame->text, tl_span_end(more));
  return true;
}

/* process PID:"COMMAND LINE", in which nothing is escaped. */
static bool
take_process(TlSpan *stack, gint64 *pid, TlSpan *command)
{
  TlSpan rest = *stack;
  TlSpan number;
  TlSpan line;

  if (!tl_span_strip_prefix(&rest, "process ") || !tl_span_split(rest, ":\"", &number, &rest))
    return false;
  if (!tl_span_split(rest, "\";", &line, &rest)) {
    line = rest;
    rest.size = 0;
    if (!tl_span_strip_suffix(&line, "\""))
      return false;
  }
  if (!tl_span_to_int(number, pid))
    return false;
  *command = line;
  *stack = rest;
  return true;
}

/* "thread (TID)" or "thread (TID): NAME" */
static bool
parse_thread(TlSpan text, gint64 *tid, TlSpan *name)
{
  TlSpan number;
  guint64 value;

  if (!tl_span_strip_prefix(&text, "thread (") || !tl_span_split(text, ")", &number, &text) ||
      (text.size && !tl_span_strip_prefix(&text, ":")))
    return false;
  if (!(tl_span_has_prefix(number, "0x") ? tl_span_to_hex : tl_span_to_uint)(number, &value))
    return false;
  *tid = (gint64)value;
  *name = tl_span_trim(text);
  return true;
}

/* COMMAND-PID/TID */
static bool
parse_task(TlSpan text, gint64 *pid, gint64 *tid, TlSpan *command)
{
  TlSpan process;
  TlSpan thread;

  *pid = TL_NO_ID;
  return tl_span_split_last(text, "/", &text, &thread) && tl_span_to_int(thread, tid) &&
         tl_span_split_last(text, "-", command, &process) &&
         (tl_span_is(process, "?") || tl_span_to_int(process, pid));
}

TlUtid
tl_folded_take_thread(TlBuilder *builder, TlSpan *stack)
{
  gint64 pid = TL_NO_ID;
  TlSpan command = {0};

  /* Ancestors come first, and the last process owns the sample. */
  while (take_process(stack, &pid, &command))
    continue;

  TlSpan rest = *stack;
  TlSpan first = {0};
  TlSpan name = {0};
  gint64 tid = pid;

  tl_folded_next_frame(&rest, &first);
  if (parse_thread(first, &tid, &name)) {
    *stack = rest;
  } else if (pid == TL_NO_ID) {
    if (!parse_task(first, &pid, &tid, &name))
      return 0;
    *stack = rest;
    return tl_profile_thread(builder, pid, tid, name);
  }

  TlUtid utid = tl_profile_thread(builder, pid, tid, (TlSpan){0});
  if (name.size)
    tl_builder_name_thread(builder, utid, tl_profile_string(builder, name), TL_NAME_OBSERVED);
  if (command.size)
    tl_builder_name_process(builder, tl_builder_process(builder, pid),
                            tl_profile_string(builder, command), TL_NAME_DECLARED);
  return utid;
}

/* "libc.so" or "libc.so.6.1" */
static bool
is_library(TlSpan path)
{
  TlSpan last;
  guint64 version;

  while (tl_span_split_last(path, ".", &path, &last)) {
    if (!tl_span_to_uint(last, &version))
      return tl_span_is(last, "so");
  }
  return false;
}

static void
strip_annotation(FrameText *frame)
{
  static const struct {
    const char *suffix;
    const char *module;
  } annotations[] = {{"_[k]", "[kernel]"}, {"_[j]", "[jit]"}, {"_[i]", ""}, {"_[w]", ""},
                     {"_[p]", ""},         {"_[pn]", ""},     {"_[pe]", ""}};

  for (gsize i = 0; i < G_N_ELEMENTS(annotations); i++) {
    if (tl_span_strip_suffix(&frame->name, annotations[i].suffix)) {
      frame->module = tl_span(annotations[i].module);
      return;
    }
  }
}

/* The place starts at the first parenthesis, since paths hold them too. */
static bool
strip_place(FrameText *frame)
{
  TlSpan name = frame->name;
  TlSpan place;

  if (!tl_span_strip_suffix(&name, ")") || !tl_span_split(name, " (", &name, &place))
    return false;
  if (tl_profile_is_python_file(place) || tl_span_has_suffix(place, ".pyx"))
    frame->file = place;
  else if (is_library(place))
    frame->module = place;
  else if (!tl_profile_split_line_number(place, &frame->file, &frame->line))
    return false;
  frame->name = name;
  return true;
}

bool
tl_folded_frame_has_place(TlSpan text)
{
  FrameText parts = {text};

  strip_annotation(&parts);
  return strip_place(&parts);
}

void
tl_folded_parse_frame(TlBuilder *builder, TlSpan text, TlFrame *frame)
{
  FrameText parts = {text};

  strip_annotation(&parts);
  strip_place(&parts);
  frame->name = tl_profile_string(builder, parts.name.size ? parts.name : text);
  frame->module = tl_profile_string(builder, parts.module);
  frame->file = tl_profile_string(builder, parts.file);
  frame->line = parts.line;
}
