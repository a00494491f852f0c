#include "formats/text/profile.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

void
tl_profile_init(TlProfile *profile, TlImport *import, GInputStream *stream,
                TlFrameParser parse_frame)
{
  *profile = (TlProfile){.builder = import->builder, .parse_frame = parse_frame};
  tl_lines_init(&profile->lines, stream, import->cancellable);
  tl_interner_init(&profile->frame_texts);
}

void
tl_profile_clear(TlProfile *profile)
{
  tl_lines_clear(&profile->lines);
  tl_interner_clear(&profile->frame_texts);
  tl_buffer_clear(&profile->frames);
}

TlFrameId
tl_profile_frame(TlProfile *profile, TlSpan text)
{
  guint32 number = tl_interner_add(&profile->frame_texts, text.text, text.size);

  if (number > tl_buffer_count(&profile->frames, TlFrameId)) {
    TlFrame frame = {0};
    profile->parse_frame(profile->builder, text, &frame);
    *tl_buffer_push(&profile->frames, TlFrameId) = tl_builder_frame(profile->builder, &frame);
  }
  return tl_buffer_items(&profile->frames, TlFrameId)[number - 1];
}

TlStackId
tl_profile_take_stack(TlProfile *profile, TlBuffer *frames)
{
  TlStackId stack = 0;

  for (gsize i = tl_buffer_count(frames, TlFrameId); i > 0; i--)
    stack = tl_builder_stack(profile->builder, stack, tl_buffer_items(frames, TlFrameId)[i - 1]);
  frames->size = 0;
  return stack;
}

void
tl_profile_add_sample(TlProfile *profile, const TlSample *sample)
{
  tl_builder_add_sample(profile->builder, sample);
  profile->n_samples++;
}

void
tl_profile_skip_line(TlProfile *profile)
{
  if (profile->lines.unterminated)
    tl_profile_set_cut(profile);
  else if (profile->n_skipped++ == 0)
    profile->first_skipped = profile->lines.number;
}

void
tl_profile_set_cut(TlProfile *profile)
{
  profile->cut = true;
}

bool
tl_profile_finish(TlProfile *profile, GError **error)
{
  unsigned long long last_line = profile->lines.number;

  if (!tl_lines_finish(&profile->lines, error))
    return false;
  if (profile->n_samples == 0) {
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the profile ends at line %llu without one whole sample"), last_line);
    return false;
  }

  if (profile->n_skipped)
    tl_builder_problem(profile->builder, "skipped_lines", profile->n_skipped,
                       _("Lines that are no part of a sample were skipped, from line %llu on."),
                       (unsigned long long)profile->first_skipped);
  if (profile->cut)
    tl_builder_problem(
        profile->builder, "truncated", 1,
        _("The file ends at line %llu with something incomplete, which was left out."), last_line);
  return true;
}

TlStringId
tl_profile_string(TlBuilder *builder, TlSpan text)
{
  return text.size ? tl_builder_string(builder, text.text, text.size) : 0;
}

TlUtid
tl_profile_thread(TlBuilder *builder, gint64 pid, gint64 tid, TlSpan command)
{
  TlUpid upid = pid == TL_NO_ID ? 0 : tl_builder_process(builder, pid);
  TlUtid utid =
      upid ? tl_builder_process_thread(builder, upid, tid) : tl_builder_thread(builder, tid);
  TlStringId name = tl_profile_string(builder, command);

  if (name)
    tl_builder_name_thread(builder, utid, name, TL_NAME_OBSERVED);
  if (name && upid && pid == tid)
    tl_builder_name_process(builder, upid, name, TL_NAME_OBSERVED);
  return utid;
}

bool
tl_profile_split_line_number(TlSpan text, TlSpan *before, guint32 *line)
{
  TlSpan digits;
  gint64 number;

  if (!tl_span_split_last(text, ":", &text, &digits) || !tl_span_to_int(digits, &number))
    return false;
  *before = text;
  *line = number > 0 && number <= G_MAXUINT32 ? number : 0;
  return true;
}

bool
tl_profile_is_python_file(TlSpan file)
{
  return tl_span_has_suffix(file, ".py") ||
         (tl_span_has_prefix(file, "<") && tl_span_has_suffix(file, ">"));
}
