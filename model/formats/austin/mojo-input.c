#include "formats/austin/mojo-input.h"

#define BLOCK_SIZE ((gsize)256 << 10)
#define LONGEST_STRING ((gsize)1 << 20)
#define MORE_BIT 0x80
#define SIGN_BIT 0x40

void
tl_mojo_input_init(TlMojoInput *input, GInputStream *stream, GCancellable *cancellable)
{
  *input = (TlMojoInput){.stream = stream, .cancellable = cancellable};
  tl_buffer_reserve(&input->block, BLOCK_SIZE);
  tl_buffer_reserve(&input->string, 1);
}

void
tl_mojo_input_clear(TlMojoInput *input)
{
  g_clear_error(&input->error);
  tl_buffer_clear(&input->block);
  tl_buffer_clear(&input->string);
}

guint64
tl_mojo_input_offset(const TlMojoInput *input)
{
  return input->block_offset + input->at;
}

static void
read_block(TlMojoInput *input)
{
  input->block_offset += input->block.size;
  input->at = 0;
  if (!g_input_stream_read_all(input->stream, input->block.data, BLOCK_SIZE, &input->block.size,
                               input->cancellable, &input->error) ||
      input->block.size == 0)
    input->state = TL_MOJO_ENDED;
}

guint8
tl_mojo_read_byte(TlMojoInput *input)
{
  if (G_UNLIKELY(input->at == input->block.size) && input->state == TL_MOJO_READING)
    read_block(input);
  return input->state == TL_MOJO_READING ? input->block.data[input->at++] : 0;
}

gint64
tl_mojo_read_number(TlMojoInput *input)
{
  guint8 byte = tl_mojo_read_byte(input);
  bool negative = byte & SIGN_BIT;
  guint64 magnitude = byte & (SIGN_BIT - 1);

  for (guint shift = 6; byte & MORE_BIT; shift += 7) {
    if (shift >= 64) {
      input->state = TL_MOJO_DAMAGED;
      return 0;
    }
    byte = tl_mojo_read_byte(input);
    magnitude |= (guint64)(byte & (MORE_BIT - 1)) << shift;
  }
  return (gint64)(negative ? -magnitude : magnitude);
}

TlSpan
tl_mojo_read_string(TlMojoInput *input)
{
  input->string.size = 0;
  for (guint8 byte; (byte = tl_mojo_read_byte(input));) {
    *tl_buffer_push(&input->string, guint8) = byte;
    if (input->string.size > LONGEST_STRING)
      input->state = TL_MOJO_DAMAGED;
  }
  return (TlSpan){(const char *)input->string.data,
                  input->state == TL_MOJO_READING ? input->string.size : 0};
}
