/* Cuts an export into tokens, a piece at a time, so that another thread can give them meaning. */
#pragma once

#include "base/memory.h"

#include <gio/gio.h>

/* Real exports nest less than ten elements. */
#define TL_XCTRACE_MAX_DEPTH 64

typedef enum {
  /* Starts an element. The number is its id, or 0. */
  TL_TOKEN_OPEN,
  TL_TOKEN_CLOSE,
  /* A whole element that stands for the one whose id is the number. */
  TL_TOKEN_REFERENCE,
  /* The rest have text, which starts at the number. A part of the open element's content: */
  TL_TOKEN_TEXT,
  /* Its attribute fmt, name or xpath. */
  TL_TOKEN_LABEL,
  /* Its attribute addr or line. */
  TL_TOKEN_POSITION,
} TlXctraceTokenType;

typedef struct {
  TlXctraceTokenType type;
  guint32 size;
  guint64 number;
  /* Equal tags have the same address, which lasts as long as the tokenizer. */
  const char *tag;
} TlXctraceToken;

typedef struct {
  TlBuffer tokens;
  TlBuffer text;
  /* Of the export. */
  gsize n_bytes;
} TlXctracePiece;

typedef struct TlXctraceTokenizer TlXctraceTokenizer;

TlXctraceTokenizer *tl_xctrace_tokenizer_new(GInputStream *stream, GCancellable *cancellable);
void tl_xctrace_tokenizer_free(TlXctraceTokenizer *tokenizer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlXctraceTokenizer, tl_xctrace_tokenizer_free)

/* Replaces the content of @piece. Returns false once there is no more. */
bool tl_xctrace_tokenizer_next(TlXctraceTokenizer *tokenizer, TlXctracePiece *piece);

/* Why the tokens ended early, or NULL. It is a TL_ERROR unless reading failed. */
const GError *tl_xctrace_tokenizer_error(const TlXctraceTokenizer *tokenizer);
bool tl_xctrace_tokenizer_was_cut(const TlXctraceTokenizer *tokenizer);
/* The number of bytes that XML forbids, and that became "?". */
guint64 tl_xctrace_tokenizer_replaced(const TlXctraceTokenizer *tokenizer);
