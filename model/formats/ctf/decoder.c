#include "formats/ctf/decoder.h"

#include "base/processor.h"
#include "formats/ctf/bits.h"

#define REPLACEMENT_CHARACTER 0xFFFD

/* Fields can take no room, so without these a few bytes could cost any amount of work. */
#define FREE_STEPS 1024
#define STEPS_PER_BIT 16
#define CHOICES_PER_STEP 64
#define MAX_LABEL_SIZE 256

void
tl_ctf_decoder_init(TlCtfDecoder *decoder, const TlCtfProgram *program)
{
  *decoder = (TlCtfDecoder){
      .program = program,
      .slots = g_new0(guint64, program->n_slots),
      .key = g_string_new(NULL),
  };
  tl_interner_init(&decoder->texts);
}

void
tl_ctf_decoder_clear(TlCtfDecoder *decoder)
{
  tl_buffer_clear(&decoder->values);
  g_free(decoder->slots);
  g_string_free(decoder->key, TRUE);
  tl_interner_clear(&decoder->texts);
}

/* Values */

static const char *
keep_text(TlCtfDecoder *decoder, const GString *text)
{
  guint32 id = tl_interner_add(&decoder->texts, text->str, text->len);
  return tl_interner_get(&decoder->texts, id).bytes;
}

static void
name_element(TlCtfDecoder *decoder, const TlCtfOp *op, TlArgInput *value)
{
  gsize element_size = decoder->key->len;

  g_string_append_len(decoder->key, op->key, op->key_size);
  value->key = keep_text(decoder, decoder->key);
  value->key_size = decoder->key->len;
  g_string_truncate(decoder->key, element_size);
}

G_ALWAYS_INLINE static inline TlArgInput *
add_value(TlCtfDecoder *decoder, const TlCtfOp *op, TlArgType type)
{
  TlArgInput *value = tl_buffer_push(&decoder->values, TlArgInput);

  value->key = op->key;
  value->key_size = op->key_size;
  value->type = type;
  if (G_UNLIKELY(decoder->n_loops))
    name_element(decoder, op, value);
  return value;
}

/* Numbers */

static inline const guint8 *
byte_at(const TlCtfDecoder *decoder, guint64 position)
{
  return &decoder->bytes[decoder->origin + position / 8];
}

G_ALWAYS_INLINE static inline guint64
read_bits(const TlCtfDecoder *decoder, const TlCtfOp *op, guint64 position)
{
  guint64 word =
      tl_ctf_load_bits(byte_at(decoder, position), position % 8, op->bits, op->is_big_endian);
  guint spare = (64U - op->bits) % 64;

  if (G_UNLIKELY(op->reverses_bits))
    word = tl_ctf_reverse_bits(word, op->bits);
  return op->is_signed ? (guint64)((gint64)word >> spare) : word >> spare;
}

G_ALWAYS_INLINE static inline void
store_integer(TlCtfDecoder *decoder, const TlCtfOp *op, guint64 integer)
{
  decoder->slots[op->slot] = integer;
  if (op->key)
    add_value(decoder, op, op->shown_as)->integer =
        op->shown_as == TL_ARG_BOOL ? !!integer : integer;
}

static TlCtfStatus
read_varint(TlCtfDecoder *decoder, const TlCtfOp *op)
{
  guint64 integer = 0;

  for (guint shift = 0; shift < 64; shift += 7) {
    if (decoder->position + 8 > decoder->limit)
      return TL_CTF_SHORT;

    guint8 byte = *byte_at(decoder, decoder->position);
    decoder->position += 8;
    integer |= (guint64)(byte & 0x7F) << shift;
    if (byte & 0x80)
      continue;
    if (shift == 63 && byte != 0 && byte != (op->is_signed ? 0x7F : 1))
      break;
    if (op->is_signed && byte & 0x40 && shift < 63)
      integer |= G_MAXUINT64 << (shift + 7);
    store_integer(decoder, op, integer);
    return TL_CTF_DECODED;
  }
  return TL_CTF_WIDE_VARINT;
}

/* Strings */

static inline guint64
length_of(const TlCtfDecoder *decoder, const TlCtfOp *op)
{
  return op->slot ? decoder->slots[op->slot] : op->length;
}

/* Reads text that cannot be used where it lies: UTF-16, UTF-32, or bytes that straddle bytes.
 * Returns its size in bytes, up to a NUL or to @room. */
static gsize
convert_text(TlCtfDecoder *decoder, const TlCtfOp *op, gsize room, TlArgInput *value)
{
  g_autoptr(GString) text = g_string_new(NULL);
  gsize unit = op->bits / 8;
  gsize size = 0;

  for (; size + unit <= room; size += unit) {
    gunichar code = read_bits(decoder, op, decoder->position + size * 8);
    if (!code)
      break;

    if (unit == 2 && code >> 10 == 0xD800 >> 10 && size + 2 * unit <= room) {
      gunichar low = read_bits(decoder, op, decoder->position + (size + unit) * 8);
      if (low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        size += unit;
      }
    }
    if (unit == 1)
      g_string_append_c(text, code);
    else
      g_string_append_unichar(text, g_unichar_validate(code) ? code : REPLACEMENT_CHARACTER);
  }
  value->text = keep_text(decoder, text);
  value->text_size = text->len;
  return size;
}

/* A word with the top bit set in its first zero byte, and in none before. */
static inline guint64
find_zero(const guint8 *bytes)
{
  guint64 word = GUINT64_FROM_LE(tl_hash_load(bytes, sizeof word));

  return (word - 0x0101010101010101U) & ~word & 0x8080808080808080U;
}

/* strnlen(), with no call and no branch for the name of a task. It reads the slack. */
G_ALWAYS_INLINE static inline gsize
measure_text(const guint8 *text, gsize room)
{
  G_STATIC_ASSERT(TL_CTF_SLACK >= 2 * sizeof(guint64));
  if (room > 2 * sizeof(guint64))
    return strnlen((const char *)text, room);

  guint64 first = find_zero(text);
  guint64 second = find_zero(text + sizeof first);
  gsize in_first = first ? __builtin_ctzll(first) : 64;
  gsize in_second = second ? __builtin_ctzll(second) : 64;
  return MIN((in_first + (in_second & -(in_first / 64))) / 8, room);
}

G_ALWAYS_INLINE static inline TlCtfStatus
read_string(TlCtfDecoder *decoder, const TlCtfOp *op)
{
  bool is_sized = op->code == TL_CTF_OP_SIZED_STRING;
  guint64 available = (decoder->limit - decoder->position) / 8;
  guint64 room = is_sized ? length_of(decoder, op) : available;
  TlArgInput ignored;
  gsize size;

  if (room > available)
    return TL_CTF_SHORT;

  TlArgInput *value = op->key ? add_value(decoder, op, TL_ARG_STRING) : &ignored;
  if (G_LIKELY(op->bits == 8 && decoder->position % 8 == 0)) {
    value->text = (const char *)byte_at(decoder, decoder->position);
    value->text_size = size = measure_text((const guint8 *)value->text, room);
  } else {
    size = convert_text(decoder, op, room, value);
  }
  decoder->position += is_sized ? room * 8 : size * 8 + op->bits;
  return TL_CTF_DECODED;
}

/* Arrays and variants */

static void
begin_element(TlCtfDecoder *decoder, TlCtfLoop *loop)
{
  char text[24];
  char *end = text + sizeof text;
  char *start = end;
  guint64 rest = loop->index;

  *--start = ']';
  do
    *--start = '0' + rest % 10;
  while (rest /= 10);
  *--start = '[';
  g_string_append_len(g_string_truncate(decoder->key, loop->key_size), start, end - start);
  loop->element_position = decoder->position;
}

static bool
begin_array(TlCtfDecoder *decoder, const TlCtfOp *op)
{
  guint64 length = length_of(decoder, op);
  if (length == 0)
    return false;

  if (decoder->n_loops == 0)
    g_string_truncate(decoder->key, 0);
  TlCtfLoop *loop = &decoder->loops[decoder->n_loops++];
  *loop = (TlCtfLoop){
      .length = length,
      .outer_key_size = decoder->key->len,
      .key_size = decoder->key->len + op->key_size,
  };
  g_string_append_len(decoder->key, op->key, op->key_size);
  begin_element(decoder, loop);
  return true;
}

static bool
continue_array(TlCtfDecoder *decoder)
{
  TlCtfLoop *loop = &decoder->loops[decoder->n_loops - 1];

  /* After an element that takes no room, the rest are as empty, however many are claimed. */
  if (++loop->index < loop->length && decoder->position > loop->element_position) {
    begin_element(decoder, loop);
    return true;
  }
  g_string_truncate(decoder->key, loop->outer_key_size);
  decoder->n_loops--;
  return false;
}

static inline const TlCtfChoice *
choose(const TlCtfDecoder *decoder, const TlCtfOp *op)
{
  guint64 selector = decoder->slots[op->slot];

  for (guint32 i = 0; i < op->length; i++) {
    const TlCtfChoice *choice =
        &g_array_index(decoder->program->choices, TlCtfChoice, op->target + i);
    if (selector - choice->low <= choice->span)
      return choice;
  }
  return NULL;
}

static void
add_label(TlCtfDecoder *decoder, const TlCtfOp *op)
{
  const TlCtfChoice *choice = choose(decoder, op);
  if (!choice)
    return;

  TlArgInput *value = add_value(decoder, op, TL_ARG_STRING);
  value->text = choice->label;
  value->text_size = strnlen(choice->label, MAX_LABEL_SIZE);
}

/* Plain integers are most of the fields, and come in rows. A row is read without the other
 * operations' checks: each takes room, which bounds the work. Returns the operation after. */
G_ALWAYS_INLINE static inline const TlCtfOp *
read_plain_integers(TlCtfDecoder *decoder, const TlCtfOp *op, guint64 position)
{
  const guint8 *bytes = decoder->bytes;
  guint64 origin = decoder->origin;
  guint64 limit = decoder->limit;
  guint64 end;

  do {
    guint64 word = GUINT64_FROM_LE(tl_hash_load(&bytes[origin + position / 8], sizeof word));
    guint64 integer = ((word & op->plain_mask) ^ op->sign_bit) - op->sign_bit;

    end = position + op->bits;
    decoder->slots[op->slot] = integer;
    if (op->key)
      add_value(decoder, op, op->shown_as)->integer = (gint64)integer;
    position = tl_ctf_align(end, ++op);
  } while (op->plain_mask && position <= limit);
  decoder->position = end;
  return op;
}

/* A field that goes past the limit reads slack, and the next operation notices. */
TL_FOR_EACH_PROCESSOR
TlCtfStatus
tl_ctf_decoder_run(TlCtfDecoder *decoder, guint32 start)
{
  const TlCtfOp *ops = &g_array_index(decoder->program->ops, TlCtfOp, 0);
  const TlCtfOp *next = &ops[start];
  TlCtfStatus status = TL_CTF_DECODED;
  guint64 first_position = decoder->position;
  guint64 steps = 0;
  guint elements = 0;

  decoder->n_loops = 0;
  while (status == TL_CTF_DECODED) {
    const TlCtfOp *op = next++;
    guint64 position = tl_ctf_align(decoder->position, op);
    const TlCtfChoice *choice;

    if (G_UNLIKELY(position > decoder->limit))
      return TL_CTF_SHORT;
    if (op->plain_mask) {
      next = read_plain_integers(decoder, op, position);
      continue;
    }
    if (G_UNLIKELY(++steps > FREE_STEPS) &&
        steps - FREE_STEPS > (position - first_position) * STEPS_PER_BIT)
      return TL_CTF_TOO_MANY_STEPS;

    decoder->position = position;
    switch ((TlCtfOpcode)op->code) {
    case TL_CTF_OP_INTEGER:
      decoder->position += op->bits;
      store_integer(decoder, op, read_bits(decoder, op, position));
      break;
    case TL_CTF_OP_VARINT:
      status = read_varint(decoder, op);
      break;
    case TL_CTF_OP_REAL:
      decoder->position += op->bits;
      if (op->key)
        add_value(decoder, op, TL_ARG_REAL)->real =
            tl_ctf_bits_to_real(read_bits(decoder, op, position), op->bits, op->exponent_bits);
      break;
    case TL_CTF_OP_STRING:
    case TL_CTF_OP_SIZED_STRING:
      status = read_string(decoder, op);
      break;
    case TL_CTF_OP_CLOCK:
      decoder->cycles = tl_ctf_clock_advance(decoder->cycles, decoder->slots[op->slot], op->bits);
      G_GNUC_FALLTHROUGH;
    case TL_CTF_OP_ROLE:
      decoder->roles[op->role] = decoder->slots[op->slot];
      decoder->role_bits[op->role] = op->bits;
      break;
    case TL_CTF_OP_LOOP:
      if (!begin_array(decoder, op))
        next = &ops[op->target];
      break;
    case TL_CTF_OP_REPEAT:
      if (++elements > TL_CTF_MAX_ELEMENTS)
        return TL_CTF_TOO_MANY_ELEMENTS;
      if (continue_array(decoder))
        next = &ops[op->target];
      break;
    case TL_CTF_OP_SELECT:
      steps += op->length / CHOICES_PER_STEP;
      choice = choose(decoder, op);
      if (!choice)
        return TL_CTF_NO_OPTION;
      next = &ops[choice->target];
      break;
    case TL_CTF_OP_LABEL:
      steps += op->length / CHOICES_PER_STEP;
      add_label(decoder, op);
      break;
    case TL_CTF_OP_JUMP:
      next = &ops[op->target];
      break;
    case TL_CTF_OP_END:
      return TL_CTF_DECODED;
    }
  }
  return status;
}
