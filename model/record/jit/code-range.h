/* A lasting copy of what one event says of a range of code. It is from g_rc_box_new(). */
#pragma once

#include "record/jit/event.h"
#include "symbols/frame.h"

typedef struct {
  guint32 id;
  guint64 address;
  guint64 size;
  /* Equal texts are the same pointer. */
  const char *name;
  const char *file;
  const char *module;
  TlCodeLine *lines;
  gsize n_lines;
} TlCodeRange;

TlCodeRange *tl_code_range_new(const TlCodeEvent *event);
void tl_code_range_release(gpointer code);
/* For g_rc_box_release_full(). */
void tl_code_range_clear(gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCodeRange, tl_code_range_release)

/* The name and file of @function, with the line at @offset in @code. */
TlSourceFrame tl_code_range_frame(const TlCodeRange *function, const TlCodeRange *code,
                                  guint64 offset);
