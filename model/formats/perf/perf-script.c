#include "formats/perf/perf-script.h"

#include "formats/perf/scheduling.h"
#include "formats/perf/syntax.h"
#include "formats/text/profile.h"

#include <glib/gi18n-lib.h>

typedef enum {
  LINE_BLANK,
  LINE_COMMENT,
  LINE_HEADING,
  LINE_FRAME,
  /* Indented, as the source of a frame is. */
  LINE_DETAIL,
  LINE_OTHER,
} LineKind;

typedef struct {
  TlProfile profile;
  TlPerfScheduling scheduling;

  bool has_sample;
  TlSample sample;
  TlBuffer frames;
  /* The text of the latest frame waits here, since its source can follow. */
  TlBuffer frame;
  bool frame_is_from_heading;

  /* Samples of the same event share their arguments. */
  TlStringId event;
  TlArgsId event_args;

  /* The user chooses perf's fields, so earlier lines show what a whole last line would have. */
  bool seen_frame_without_module;
  bool seen_sample_without_frame;
  bool seen_frame;
} Importer;

static bool
has_module(TlSpan frame)
{
  return tl_perf_split_frame(frame).module.size > 0;
}

/* A command such as "dd" is also an address, and headings can be indented, though not by a tab. */
static LineKind
classify(TlSpan line, TlPerfHeading *heading)
{
  if (tl_span_has_prefix(line, "\t") && tl_perf_is_frame(line))
    return LINE_FRAME;
  if (tl_span_trim(line).size == 0)
    return LINE_BLANK;
  if (line.text[0] == '#')
    return LINE_COMMENT;
  if (tl_perf_parse_heading(line, heading))
    return LINE_HEADING;
  /* Text that was pasted from a web page can have lost its indentation. */
  if (!tl_is_blank(line.text[0]))
    return tl_perf_is_frame(line) && has_module(line) ? LINE_FRAME : LINE_OTHER;
  return tl_perf_is_frame(line) ? LINE_FRAME : LINE_DETAIL;
}

static void
resolve_frame(Importer *importer)
{
  TlSpan text = {(const char *)importer->frame.data, importer->frame.size};

  if (text.size)
    *tl_buffer_push(&importer->frames, TlFrameId) = tl_profile_frame(&importer->profile, text);
  importer->frame.size = 0;
}

static void
finish_sample(Importer *importer)
{
  if (!importer->has_sample)
    return;
  resolve_frame(importer);
  importer->sample.stack = tl_profile_take_stack(&importer->profile, &importer->frames);
  importer->seen_sample_without_frame |= importer->sample.stack == 0;
  tl_profile_add_sample(&importer->profile, &importer->sample);
  importer->has_sample = false;
}

/* A stack that lacks its outer frames would hang under a false root. */
static void
drop_cut_sample(Importer *importer)
{
  importer->has_sample = false;
  tl_profile_set_cut(&importer->profile);
}

static void
read_frame(Importer *importer, TlSpan text)
{
  if (importer->profile.lines.unterminated && !importer->seen_frame_without_module &&
      !has_module(text)) {
    drop_cut_sample(importer);
    return;
  }

  /* Before a call graph, what looked like a frame was the address of some data. */
  if (importer->frame_is_from_heading)
    importer->frame.size = 0;
  resolve_frame(importer);
  text = tl_span_trim(text);
  tl_buffer_append(&importer->frame, text.text, text.size);
  importer->frame_is_from_heading = false;
  importer->seen_frame = true;
  importer->seen_frame_without_module |= !tl_span_has_suffix(text, ")");
}

static void
read_source(Importer *importer, TlSpan text)
{
  text = tl_span_trim(text);
  tl_buffer_append(&importer->frame, "\n", 1);
  tl_buffer_append(&importer->frame, text.text, text.size);
  resolve_frame(importer);
}

static TlUtid
find_thread(TlBuilder *builder, const TlPerfHeading *heading)
{
  TlSpan command = heading->command;
  gint64 number;

  if (heading->tid < 0)
    return 0;
  if (heading->tid == 0)
    return tl_builder_idle_thread(builder);
  /* perf's name for a thread whose name it does not know. */
  if (tl_span_has_prefix(command, ":") && tl_span_to_int(tl_span_after(command, 1), &number))
    command.size = 0;
  return tl_profile_thread(builder, heading->pid > 0 ? heading->pid : TL_NO_ID, heading->tid,
                           command);
}

static TlArgsId
write_args(Importer *importer, TlSpan event, TlSpan details)
{
  TlBuilder *builder = importer->profile.builder;
  TlArgsWriter *writer = tl_builder_args_writer(builder);
  TlStringId name = tl_profile_string(builder, event);

  if (details.size == 0 && name == importer->event)
    return importer->event_args;
  if (event.size)
    tl_args_add_string(writer, "event", strlen("event"), event.text, event.size);
  if (details.size) {
    tl_args_add_string(writer, "details", strlen("details"), details.text, details.size);
    return tl_args_end(writer);
  }
  importer->event = name;
  importer->event_args = tl_args_end(writer);
  return importer->event_args;
}

static void
read_side_record(Importer *importer, const TlPerfHeading *heading)
{
  TlBuilder *builder = importer->profile.builder;
  TlSpan rest = heading->rest;
  guint64 count;

  if (tl_span_is(heading->event, "PERF_RECORD_LOST") && tl_span_strip_prefix(&rest, "lost ") &&
      tl_span_to_uint(rest, &count)) {
    tl_builder_problem(builder, "lost_events", count,
                       _("perf lost samples because its buffer was full."));
    if (heading->ts != TL_NO_TIME)
      tl_builder_mark_loss(builder, heading->ts, heading->cpu);
  } else {
    tl_builder_problem(builder, "skipped_records", 1,
                       _("Records that are not samples, such as PERF_RECORD_MMAP, are not shown."));
  }
}

static void
begin_sample(Importer *importer, const TlPerfHeading *heading)
{
  TlBuilder *builder = importer->profile.builder;
  TlPerfEvent event = tl_perf_parse_event(heading->event);
  /* What a tracepoint prints can start with a number too. */
  bool has_frame =
      tl_perf_is_frame(heading->rest) && (!event.is_tracepoint || has_module(heading->rest));
  bool has_unit = heading->has_period || event.is_tracepoint;

  if (importer->profile.lines.unterminated && !has_frame &&
      (importer->seen_frame || !importer->seen_sample_without_frame)) {
    drop_cut_sample(importer);
    return;
  }

  if (event.is_tracepoint && !has_frame)
    tl_perf_scheduling_add(&importer->scheduling, builder, heading);
  importer->has_sample = true;
  importer->sample = (TlSample){
      .ts = heading->ts,
      .utid = find_thread(builder, heading),
      .cpu = heading->cpu,
      .weight = heading->has_period ? (double)heading->period : 1,
      .unit = tl_profile_string(builder, has_unit ? event.unit : tl_span("samples")),
      .args = write_args(importer, heading->event, has_frame ? (TlSpan){0} : heading->rest),
      .triggered = !event.is_periodic,
  };
  if (has_frame)
    read_frame(importer, heading->rest);
  importer->frame_is_from_heading = has_frame;
}

static void
read_line(Importer *importer, TlSpan line)
{
  TlPerfHeading heading;
  LineKind kind = classify(line, &heading);
  bool cut_in_indent =
      kind == LINE_BLANK && importer->profile.lines.unterminated && tl_span_has_prefix(line, "\t");

  if (cut_in_indent) {
    drop_cut_sample(importer);
  } else if (kind == LINE_FRAME && importer->has_sample) {
    read_frame(importer, line);
  } else if (kind == LINE_DETAIL && importer->frame.size && !importer->profile.lines.unterminated) {
    read_source(importer, line);
  } else if (kind == LINE_BLANK || kind == LINE_HEADING) {
    finish_sample(importer);
    if (kind == LINE_HEADING && tl_perf_is_side_record(heading.event))
      read_side_record(importer, &heading);
    else if (kind == LINE_HEADING)
      begin_sample(importer, &heading);
  } else if (kind != LINE_COMMENT) {
    tl_profile_skip_line(&importer->profile);
  }
}

static bool
import_perf_script(TlImport *import, GInputStream *stream, GError **error)
{
  Importer importer = {0};

  tl_builder_set_format(import->builder, "perf script");
  tl_profile_init(&importer.profile, import, stream, tl_perf_parse_frame);
  for (TlSpan line; tl_lines_next(&importer.profile.lines, &line);)
    read_line(&importer, line);
  finish_sample(&importer);

  bool imported = tl_profile_finish(&importer.profile, error) &&
                  tl_perf_scheduling_finish(&importer.scheduling, import->cancellable, error);
  tl_perf_scheduling_clear(&importer.scheduling);
  tl_profile_clear(&importer.profile);
  tl_buffer_clear(&importer.frames);
  tl_buffer_clear(&importer.frame);
  return imported;
}

/* A line of a log can have a word, a number and a colon, but hardly these. */
static bool
is_convincing(const TlPerfHeading *heading)
{
  TlPerfEvent event = tl_perf_parse_event(heading->event);
  bool has_frame = tl_perf_is_frame(heading->rest);

  if (heading->ts == TL_NO_TIME)
    return has_frame && has_module(heading->rest);
  return heading->event.size ? has_frame || heading->has_period || event.is_periodic ||
                                   event.is_tracepoint || tl_perf_is_side_record(heading->event)
                             : has_frame;
}

static bool
recognise_perf_script(const char *head, gsize size)
{
  TlSpan rest = tl_head_lines(head, size);
  LineKind previous = LINE_BLANK;
  gsize counts[LINE_OTHER + 1] = {0};
  bool convincing = false;

  for (TlSpan line; tl_span_next_line(&rest, &line);) {
    TlPerfHeading heading;
    LineKind kind = classify(line, &heading);

    /* The comments of a large machine can fill the head. */
    if (counts[LINE_OTHER] == 0 && tl_span_has_prefix(line, "# perf version :"))
      return true;
    convincing |= kind == LINE_HEADING ? is_convincing(&heading)
                                       : kind == LINE_FRAME && previous == LINE_HEADING;
    counts[kind]++;
    previous = kind;
  }
  return convincing && counts[LINE_HEADING] + counts[LINE_FRAME] >= counts[LINE_OTHER];
}

const TlFormat tl_format_perf_script = {
    .recognise_stream = recognise_perf_script,
    .import_stream = import_perf_script,
};
