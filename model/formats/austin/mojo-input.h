/* The bytes, numbers and strings of a MOJO file. */
#pragma once

#include "base/memory.h"
#include "formats/text/span.h"

#include <gio/gio.h>

typedef enum {
  TL_MOJO_READING,
  TL_MOJO_ENDED,
  TL_MOJO_DAMAGED,
} TlMojoState;

/* Once it has left TL_MOJO_READING, every read gives zero or empty text. */
typedef struct {
  TlMojoState state;
  /* Set if the input ended because it could not be read. */
  GError *error;

  /*< private >*/
  GInputStream *stream;
  GCancellable *cancellable;
  TlBuffer block;
  gsize at;
  guint64 block_offset;
  TlBuffer string;
} TlMojoInput;

void tl_mojo_input_init(TlMojoInput *input, GInputStream *stream, GCancellable *cancellable);
void tl_mojo_input_clear(TlMojoInput *input);

guint64 tl_mojo_input_offset(const TlMojoInput *input);
guint8 tl_mojo_read_byte(TlMojoInput *input);
gint64 tl_mojo_read_number(TlMojoInput *input);
/* The text lasts until the next string is read. */
TlSpan tl_mojo_read_string(TlMojoInput *input);
