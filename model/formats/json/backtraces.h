/* The "stackFrames" and "samples" of a trace. Samples wait for the end of the file, since the
 * frames and the threads that they name can come after them. */
#pragma once

#include "formats/json/frame-tree.h"
#include "formats/json/scanner.h"

/* All zeros, but for its builder, is an empty one. */
typedef struct {
  TlBuilder *builder;
  /* Its ids are the builder's keys for the text of the file's ids. */
  TlJsonFrameTree tree;
  bool has_frames;
  TlBuffer samples;
  guint64 n_untimed;
} TlJsonBacktraces;

void tl_json_backtraces_clear(TlJsonBacktraces *backtraces);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlJsonBacktraces, tl_json_backtraces_clear)

void tl_json_backtraces_read_frames(TlJsonBacktraces *backtraces, TlJsonScanner *scanner);
/* Reads one item of "samples". */
void tl_json_backtraces_read_sample(TlJsonBacktraces *backtraces, TlJsonScanner *scanner);
void tl_json_backtraces_add_sample(TlJsonBacktraces *backtraces, gint64 ts, TlUtid utid,
                                   TlKey frame);

/* For when the frames are read, or will never be. @frame can be 0. */
TlStackId tl_json_backtraces_stack(TlJsonBacktraces *backtraces, TlKey frame);
void tl_json_backtraces_finish(TlJsonBacktraces *backtraces);
