#include "formats/folded/folded.h"

#include "formats/folded/frames.h"
#include "formats/text/profile.h"

#include <glib/gi18n-lib.h>

/* After so many pairs and nothing else, a last line with one number and no newline was cut. */
#define CONVINCING_PAIRS 4

typedef struct {
  TlProfile profile;
  TlStringId unit;
  /* A file compares two profiles only if every line ends in two numbers, so lines wait here for
   * as long as that holds. */
  bool only_pairs;
  TlBuffer pairs;
  guint64 n_pairs;
} Importer;

static bool
is_ignored(TlSpan line)
{
  return tl_span_trim(line).size == 0 || tl_span_has_prefix(line, "#");
}

/* Takes from @line its last word, if that is a number and a blank comes before it. */
static bool
take_weight(TlSpan *line, double *weight)
{
  TlSpan rest = *line;
  TlSpan word;
  guint64 whole;

  if (!tl_span_last_word(&rest, &word) || rest.size == 0)
    return false;
  if (tl_span_to_uint(word, &whole))
    *weight = (double)whole;
  else if (!tl_span_to_double(word, weight))
    return false;
  *line = (TlSpan){rest.text, rest.size - 1};
  return true;
}

static void
add_sample(Importer *importer, TlSpan stack, double weight)
{
  TlProfile *profile = &importer->profile;
  TlSample sample = {.ts = TL_NO_TIME, .cpu = TL_NO_CPU, .weight = weight, .unit = importer->unit};

  /* Blanks are padding, unless they are all the name that the innermost frame has. */
  stack = tl_span_trim_start(stack);
  if (!tl_span_has_suffix(tl_span_trim_end(stack), ";"))
    stack = tl_span_trim_end(stack);
  sample.utid = tl_folded_take_thread(profile->builder, &stack);
  for (TlSpan frame; tl_folded_next_frame(&stack, &frame);) {
    if (frame.size)
      sample.stack =
          tl_builder_stack(profile->builder, sample.stack, tl_profile_frame(profile, frame));
  }
  tl_profile_add_sample(profile, &sample);
}

/* Unless they are @pairs after all, the first number of each is the end of a name. */
static void
add_waiting_lines(Importer *importer, bool pairs)
{
  TlSpan rest = {(const char *)importer->pairs.data, importer->pairs.size};

  for (TlSpan line; tl_span_next_line(&rest, &line);) {
    double weight = 0;
    double before;

    take_weight(&line, &weight);
    if (pairs)
      take_weight(&line, &before);
    add_sample(importer, line, weight);
  }
  tl_buffer_clear(&importer->pairs);
  importer->only_pairs = false;
}

static bool
read_line(Importer *importer, TlSpan line)
{
  TlSpan stack = line;
  double weight;
  double before;

  if (!take_weight(&stack, &weight))
    return false;
  if (importer->only_pairs) {
    if (take_weight(&stack, &before)) {
      tl_buffer_append(&importer->pairs, line.text, line.size);
      tl_buffer_append(&importer->pairs, "\n", 1);
      importer->n_pairs++;
      return true;
    }
    if (importer->profile.lines.unterminated && importer->n_pairs >= CONVINCING_PAIRS)
      return false;
    add_waiting_lines(importer, false);
  }
  add_sample(importer, stack, weight);
  return true;
}

static bool
import_folded(TlImport *import, GInputStream *stream, GError **error)
{
  Importer importer = {.unit = tl_builder_text(import->builder, "samples"), .only_pairs = true};

  tl_builder_set_format(import->builder, _("folded stacks"));
  tl_profile_init(&importer.profile, import, stream, tl_folded_parse_frame);
  for (TlSpan line; tl_lines_next(&importer.profile.lines, &line);) {
    if (!is_ignored(line) && !read_line(&importer, line))
      tl_profile_skip_line(&importer.profile);
  }
  if (importer.only_pairs && importer.n_pairs) {
    add_waiting_lines(&importer, true);
    tl_builder_problem(import->builder, "dropped_weights", importer.n_pairs,
                       _("Each line has a weight before and a weight after; only the second is "
                         "shown."));
  }

  bool imported = tl_profile_finish(&importer.profile, error);
  tl_profile_clear(&importer.profile);
  return imported;
}

/* In prose and in code, a blank follows a semicolon. */
static bool
looks_like_stack(TlSpan stack)
{
  TlSpan frame = {0};

  tl_folded_next_frame(&stack, &frame);
  return stack.size ? !tl_is_blank(stack.text[0]) : tl_folded_frame_has_place(frame);
}

/* Such as the stack of a program that was only ever in "main". */
static bool
is_lone_name(TlSpan stack)
{
  return stack.size == 0 || (!tl_span_find(stack, " ") && !tl_span_find(stack, "\t") &&
                             !g_ascii_isdigit(stack.text[0]) && stack.text[0] != '-' &&
                             !tl_span_has_suffix(stack, ":") && !tl_span_has_suffix(stack, ","));
}

/* Much text has lines that end in a number. Most lines must, and some must look like stacks, unless
 * every line is one name and its weight. */
static bool
recognise_folded(const char *head, gsize size)
{
  TlSpan rest = tl_head_lines(head, size);
  gsize n_lines = 0;
  gsize n_weighted = 0;
  gsize n_stacks = 0;
  gsize n_names = 0;

  if (memchr(head, '\0', size))
    return false;
  /* The first weight can be beyond the head. */
  if (size >= TL_HEAD_SIZE && !memchr(head, '\n', size))
    return looks_like_stack(rest);

  for (TlSpan line; tl_span_next_line(&rest, &line);) {
    double weight;

    if (is_ignored(line))
      continue;
    n_lines++;
    if (take_weight(&line, &weight)) {
      n_weighted++;
      n_stacks += looks_like_stack(tl_span_trim(line));
      n_names += is_lone_name(tl_span_trim_end(line));
    }
  }
  return n_lines > 0 &&
         (n_names == n_lines || (n_weighted * 2 >= n_lines && n_stacks * 10 >= n_weighted));
}

const TlFormat tl_format_folded = {
    .recognise_stream = recognise_folded,
    .import_stream = import_folded,
};
