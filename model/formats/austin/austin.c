#include "formats/austin/austin.h"

#include "formats/austin/sample.h"
#include "formats/text/profile.h"

typedef enum {
  MODE_TIME,
  MODE_MEMORY,
  MODE_FULL,
} Mode;

/* "# KEY: VALUE" */
static bool
parse_metadata(TlSpan line, const char *key, TlSpan *value)
{
  TlSpan name;

  if (!tl_span_strip_prefix(&line, "#") || !tl_span_split(line, ":", &name, value))
    return false;
  *value = tl_span_trim(*value);
  return tl_span_is(tl_span_trim(name), key);
}

/* Takes "Ppid;Ttid" or "Ppid;Tinterpreter:tid" from @stack. */
static bool
take_thread(TlSpan *stack, TlAustinSample *sample)
{
  TlSpan process;
  TlSpan thread;
  TlSpan interpreter;
  guint64 tid;

  if (!tl_span_strip_prefix(stack, "P") || !tl_span_next_field(stack, ";", &process) ||
      !tl_span_to_int(process, &sample->pid) || !tl_span_strip_prefix(stack, "T") ||
      !tl_span_next_field(stack, ";", &thread))
    return false;
  if (tl_span_split(thread, ":", &interpreter, &thread) &&
      !tl_span_to_int(interpreter, &sample->interpreter))
    return false;
  /* Some versions print a pthread_t, in hexadecimal. */
  if (!tl_span_to_uint(thread, &tid) && !tl_span_to_hex(thread, &tid))
    return false;
  sample->tid = (gint64)tid;
  return true;
}

/* One number, or TIME,IDLE,BYTES. */
static bool
parse_metrics(TlSpan text, Mode mode, TlAustinSample *sample)
{
  TlSpan time;
  TlSpan idle;

  if (tl_span_split(text, ",", &time, &text)) {
    if (!tl_span_split(text, ",", &idle, &text))
      return false;
    sample->has_time = true;
    sample->has_memory = true;
    sample->idle = !tl_span_is(idle, "0");
    return tl_span_to_int(time, &sample->microseconds) && tl_span_to_int(text, &sample->bytes);
  }
  sample->has_time = mode == MODE_TIME;
  sample->has_memory = mode == MODE_MEMORY;
  return mode != MODE_FULL &&
         tl_span_to_int(text, sample->has_time ? &sample->microseconds : &sample->bytes);
}

/* Leaves the frames in @line. */
static bool
parse_sample(TlSpan *line, Mode mode, TlAustinSample *sample)
{
  TlSpan metrics;

  *sample = (TlAustinSample){0};
  if (!tl_span_last_word(line, &metrics))
    return false;
  *line = tl_span_trim(*line);
  return parse_metrics(metrics, mode, sample) && take_thread(line, sample);
}

/* FILE:FUNCTION:LINE. Other text, such as ":GC:", is all name. */
static void
parse_frame(TlBuilder *builder, TlSpan text, TlFrame *frame)
{
  TlSpan place;
  TlSpan file;
  TlSpan function;
  guint32 line;

  if (tl_profile_split_line_number(text, &place, &line) &&
      tl_span_split_last(place, ":", &file, &function) && (file.size || function.size)) {
    text = function.size ? function : tl_span(TL_AUSTIN_UNKNOWN_NAME);
    frame->file = tl_profile_string(builder, file);
    frame->line = line;
  }
  frame->name = tl_profile_string(builder, text);
}

static void
read_sample(TlProfile *profile, TlSpan line, Mode mode)
{
  TlAustinSample sample;

  if (!parse_sample(&line, mode, &sample)) {
    tl_profile_skip_line(profile);
    return;
  }
  for (TlSpan frame; tl_span_next_field(&line, ";", &frame);) {
    if (frame.size)
      sample.stack =
          tl_builder_stack(profile->builder, sample.stack, tl_profile_frame(profile, frame));
  }

  TlSample row = tl_austin_convert_sample(profile->builder, &sample);
  tl_profile_add_sample(profile, &row);
}

static bool
import_austin(TlImport *import, GInputStream *stream, GError **error)
{
  g_auto(TlProfile) profile;
  Mode mode = MODE_TIME;

  tl_builder_set_format(import->builder, "Austin");
  tl_profile_init(&profile, import, stream, parse_frame);
  for (TlSpan line; tl_lines_next(&profile.lines, &line);) {
    TlSpan value;

    line = tl_span_trim(line);
    if (parse_metadata(line, "mode", &value))
      mode = tl_span_is(value, "memory") ? MODE_MEMORY
             : tl_span_is(value, "full") ? MODE_FULL
                                         : MODE_TIME;
    else if (line.size && line.text[0] != '#')
      read_sample(&profile, line, mode);
  }
  return tl_profile_finish(&profile, error);
}

static bool
recognise_austin(const char *head, gsize size)
{
  TlSpan rest = tl_head_lines(head, size);
  gsize n_lines = 0;
  gsize n_samples = 0;

  for (TlSpan line; tl_span_next_line(&rest, &line);) {
    TlAustinSample sample;
    TlSpan version;

    line = tl_span_trim(line);
    if (parse_metadata(line, "austin", &version) && version.size &&
        g_ascii_isdigit(version.text[0]))
      return true;
    if (line.size && line.text[0] != '#') {
      n_lines++;
      n_samples += parse_sample(&line, MODE_TIME, &sample);
    }
  }
  return n_samples > 0 && n_samples * 2 >= n_lines;
}

const TlFormat tl_format_austin = {
    .recognise_stream = recognise_austin,
    .import_stream = import_austin,
};
