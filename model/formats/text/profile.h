/* What the importers of samples in lines of text have in common. */
#pragma once

#include "formats/format.h"
#include "formats/text/lines.h"

/* Fills in @frame, which is all zeros, from its text. */
typedef void (*TlFrameParser)(TlBuilder *builder, TlSpan text, TlFrame *frame);

typedef struct {
  TlBuilder *builder;
  TlLines lines;

  /*< private >*/
  TlFrameParser parse_frame;
  TlInterner frame_texts;
  /* For each of those, from the first, its TlFrameId. */
  TlBuffer frames;
  guint64 n_samples;
  guint64 n_skipped;
  guint64 first_skipped;
  bool cut;
} TlProfile;

void tl_profile_init(TlProfile *profile, TlImport *import, GInputStream *stream,
                     TlFrameParser parse_frame);
void tl_profile_clear(TlProfile *profile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlProfile, tl_profile_clear)

/* Each distinct text is parsed once. */
TlFrameId tl_profile_frame(TlProfile *profile, TlSpan text);
/* Empties @frames, TlFrameId items with the innermost first, into a stack. */
TlStackId tl_profile_take_stack(TlProfile *profile, TlBuffer *frames);
void tl_profile_add_sample(TlProfile *profile, const TlSample *sample);

/* Counts the current line as one that makes no sense, or as cut if it has no newline. */
void tl_profile_skip_line(TlProfile *profile);
/* Says that the input ends inside a sample. */
void tl_profile_set_cut(TlProfile *profile);
/* Reports those. Fails if the input could not be read, or held no sample. */
bool tl_profile_finish(TlProfile *profile, GError **error);

/* 0 for empty text. */
TlStringId tl_profile_string(TlBuilder *builder, TlSpan text);
/* The thread of a sample. @pid can be TL_NO_ID. Unless @command is empty, it names the thread, and
 * the process too if this is its first thread. */
TlUtid tl_profile_thread(TlBuilder *builder, gint64 pid, gint64 tid, TlSpan command);
/* Splits "TEXT:LINE". A line that is not positive gives 0. */
bool tl_profile_split_line_number(TlSpan text, TlSpan *before, guint32 *line);
/* Whether it is Python source, as "shop.py" and "<string>" are. */
bool tl_profile_is_python_file(TlSpan file);
