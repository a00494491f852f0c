#include "formats/pyperf/pyperf.h"

#include "formats/text/profile.h"

#include <glib/gi18n-lib.h>

/* The tool's log can share the terminal with its samples. */
#define MOST_LEADING_LINES 32

static const struct {
  const char *prefix;
  const char *key;
} states[] = {
    {"GIL State:", "gil_state"},
    {"Thread State:", "thread_state"},
    {"Pthread ID State:", "pthread_id_state"},
};

typedef struct {
  gint64 pid;
  gint64 tid;
  TlSpan command;
} Owner;

typedef struct {
  TlProfile profile;
  /* They come before the line that says whose they are. */
  TlBuffer frames;
  /* The states come after that line, so its sample waits for them. */
  bool has_sample;
  TlSample sample;
  guint states_seen;
} Importer;

static bool
take_id(TlSpan *line, const char *label, gint64 *id)
{
  TlSpan word;

  *line = tl_span_trim_start(*line);
  return tl_span_strip_prefix(line, label) && tl_span_next_word(line, &word) &&
         tl_span_to_int(word, id);
}

/* PID: 1 TID: 2 (COMMAND) */
static bool
parse_owner(TlSpan line, Owner *owner)
{
  if (!take_id(&line, "PID:", &owner->pid) || !take_id(&line, "TID:", &owner->tid))
    return false;
  owner->command = tl_span_trim(line);
  return tl_span_strip_prefix(&owner->command, "(") && tl_span_strip_suffix(&owner->command, ")");
}

static bool
is_indented(TlSpan line)
{
  return line.size && tl_is_blank(line.text[0]);
}

/* The path, the class and the function are joined by dots, and cannot be told apart again. */
static void
parse_frame(TlBuilder *builder, TlSpan text, TlFrame *frame)
{
  frame->name = tl_profile_string(builder, text);
}

static void
finish_sample(Importer *importer)
{
  if (!importer->has_sample)
    return;
  importer->sample.args = tl_args_end(tl_builder_args_writer(importer->profile.builder));
  tl_profile_add_sample(&importer->profile, &importer->sample);
  importer->has_sample = false;
}

static void
begin_sample(Importer *importer, const Owner *owner)
{
  TlProfile *profile = &importer->profile;

  finish_sample(importer);
  importer->sample.utid =
      tl_profile_thread(profile->builder, owner->pid, owner->tid, owner->command);
  importer->sample.stack = tl_profile_take_stack(profile, &importer->frames);
  importer->has_sample = true;
  importer->states_seen = 0;
}

static bool
read_state(Importer *importer, TlSpan line)
{
  TlArgsWriter *writer = tl_builder_args_writer(importer->profile.builder);

  /* A blank line ends every block, so a state with no newline was cut. */
  if (!importer->has_sample || importer->profile.lines.unterminated)
    return false;

  for (guint i = 0; i < G_N_ELEMENTS(states); i++) {
    if (importer->states_seen & 1U << i || !tl_span_strip_prefix(&line, states[i].prefix))
      continue;

    TlSpan value = tl_span_trim(line);
    tl_args_add_string(writer, states[i].key, strlen(states[i].key), value.text, value.size);
    if (g_str_equal(states[i].key, "gil_state"))
      tl_args_add_integer(writer, "holds_gil", strlen("holds_gil"), TL_ARG_BOOL,
                          tl_span_is(value, "GIL on This Thread"));
    importer->states_seen |= 1U << i;
    return true;
  }
  return false;
}

/* All but the lost samples show in the samples themselves. */
static bool
read_summary(Importer *importer, TlSpan line)
{
  TlSpan word;
  guint64 count;

  if (!tl_span_next_word(&line, &word) || !tl_span_to_uint(word, &count))
    return false;
  line = tl_span_trim(line);
  if (tl_span_is(line, "samples lost") && count)
    tl_builder_problem(importer->profile.builder, "lost_events", count,
                       _("PyPerf lost samples because its buffer was full."));
  return tl_span_is(line, "samples lost") || tl_span_is(line, "samples collected") ||
         tl_span_is(line, "samples with truncated stack") ||
         tl_span_is(line, "times Python symbol lost");
}

static void
drop_ownerless_frames(Importer *importer)
{
  if (importer->frames.size)
    tl_builder_problem(importer->profile.builder, "dropped_samples", 1,
                       _("Frames with no PID line after them were left out."));
  importer->frames.size = 0;
}

static void
read_line(Importer *importer, TlSpan line)
{
  TlSpan text = tl_span_trim(line);
  Owner owner;

  if (text.size == 0) {
    finish_sample(importer);
  } else if (parse_owner(text, &owner)) {
    begin_sample(importer, &owner);
  } else if (is_indented(line) && !importer->profile.lines.unterminated) {
    finish_sample(importer);
    *tl_buffer_push(&importer->frames, TlFrameId) = tl_profile_frame(&importer->profile, text);
  } else if (!read_state(importer, text) && !read_summary(importer, text)) {
    tl_profile_skip_line(&importer->profile);
    /* It was a damaged PID line, and its frames must not go to the next sample. */
    if (tl_span_has_prefix(text, "PID"))
      drop_ownerless_frames(importer);
  }
}

static bool
import_pyperf(TlImport *import, GInputStream *stream, GError **error)
{
  Importer importer = {.sample = {.ts = TL_NO_TIME,
                                  .cpu = TL_NO_CPU,
                                  .weight = 1,
                                  .unit = tl_builder_text(import->builder, "samples")}};

  tl_builder_set_format(import->builder, "PyPerf");
  tl_profile_init(&importer.profile, import, stream, parse_frame);
  for (TlSpan line; tl_lines_next(&importer.profile.lines, &line);)
    read_line(&importer, line);
  finish_sample(&importer);
  drop_ownerless_frames(&importer);

  bool imported = tl_profile_finish(&importer.profile, error);
  tl_profile_clear(&importer.profile);
  tl_buffer_clear(&importer.frames);
  return imported;
}

static bool
recognise_pyperf(const char *head, gsize size)
{
  TlSpan rest = tl_head_lines(head, size);
  guint n_others = 0;

  for (TlSpan line; n_others <= MOST_LEADING_LINES && tl_span_next_line(&rest, &line);) {
    Owner owner;

    if (parse_owner(line, &owner))
      return true;
    n_others += line.size && !is_indented(line);
  }
  return false;
}

const TlFormat tl_format_pyperf = {
    .recognise_stream = recognise_pyperf,
    .import_stream = import_pyperf,
};
