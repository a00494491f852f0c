#include "formats/ltt/payload.h"

/* The members of a union share their bytes, and an empty struct has none, so a few bytes could have
 * any number of fields. Each costs the length of its key, and some more. */
#define FIELD_COST 16
#define FREE_COST 4096
#define COST_A_BYTE 256

typedef struct {
  TlLttPayload *payload;
  TlLttCursor *cursor;
  const TlLttAbi *abi;
  bool padded;
  gsize cost;
  bool too_costly;
} Decoder;

static void decode(Decoder *decoder, const TlLttType *type, bool address);

void
tl_ltt_payload_clear(TlLttPayload *payload)
{
  tl_buffer_clear(&payload->values);
  tl_buffer_clear(&payload->keys);
  tl_buffer_clear(&payload->path);
}

static guint
number_size(const TlLttType *type, const TlLttAbi *abi)
{
  return type->size == TL_LTT_SIZE_FIXED ? type->length : abi->sizes[type->size];
}

guint
tl_ltt_type_alignment(const TlLttType *type, const TlLttAbi *abi)
{
  guint largest = MAX(type->longest_number, 1);

  if (type->kind <= TL_LTT_FLOAT)
    return number_size(type, abi);
  for (TlLttSize size = TL_LTT_SIZE_INT; size < TL_LTT_N_SIZES; size++) {
    if (type->number_sizes >> size & 1)
      largest = MAX(largest, abi->sizes[size]);
  }
  return largest;
}

/* Lengthens the key, or ends the decoding if the keys have outgrown the data. */
static bool
extend_path(Decoder *decoder, const char *separator, TlSpan name)
{
  TlBuffer *path = &decoder->payload->path;

  decoder->cost += FIELD_COST + path->size + name.size;
  if (decoder->cost > FREE_COST + decoder->cursor->at * COST_A_BYTE) {
    decoder->too_costly = decoder->cursor->overrun = true;
    return false;
  }
  tl_buffer_append(path, separator, strlen(separator));
  tl_buffer_append(path, name.text, name.size);
  return true;
}

static void
align_for(Decoder *decoder, const TlLttType *type)
{
  if (decoder->cursor->alignment)
    tl_ltt_cursor_align(decoder->cursor, tl_ltt_type_alignment(type, decoder->abi));
}

static void
skip_padding(Decoder *decoder)
{
  if (decoder->padded)
    tl_ltt_cursor_align(decoder->cursor, decoder->abi->sizes[TL_LTT_SIZE_POINTER]);
}

static void
add_value(Decoder *decoder, TlLttValue value)
{
  TlLttPayload *payload = decoder->payload;

  if (decoder->cursor->overrun)
    return;
  value.key_start = payload->keys.size;
  value.key_size = payload->path.size;
  tl_buffer_append(&payload->keys, payload->path.data, payload->path.size);
  *tl_buffer_push(&payload->values, TlLttValue) = value;
}

static guint64
read_number(Decoder *decoder, const TlLttType *type)
{
  TlLttCursor *cursor = decoder->cursor;
  guint size = number_size(type, decoder->abi);
  guint unused_bits = (64 - 8 * size) % 64;
  guint64 bits = tl_ltt_cursor_read(cursor, size);

  if (type->big_endian && !cursor->big_endian)
    bits = GUINT64_SWAP_LE_BE(bits) >> unused_bits;
  return type->kind == TL_LTT_SIGNED ? (guint64)((gint64)(bits << unused_bits) >> unused_bits)
                                     : bits;
}

static void
decode_float(Decoder *decoder, const TlLttType *type)
{
  guint64 bits = read_number(decoder, type);
  guint32 low_bits = bits;
  double wide;
  float narrow;

  memcpy(&wide, &bits, sizeof wide);
  memcpy(&narrow, &low_bits, sizeof narrow);
  add_value(decoder, (TlLttValue){.type = TL_ARG_REAL, .real = type->length == 4 ? narrow : wide});
}

/* Takes @size bytes, of which the text is those before any NUL. */
static void
decode_text(Decoder *decoder, guint64 size)
{
  TlLttCursor *cursor = decoder->cursor;
  gsize start = MIN(cursor->at, cursor->end);
  const char *text = (const char *)cursor->bytes + start;

  if (tl_ltt_cursor_skip(cursor, size))
    add_value(decoder, (TlLttValue){.type = TL_ARG_STRING, .string = {text, strnlen(text, size)}});
}

static void
decode_string(Decoder *decoder)
{
  TlLttCursor *cursor = decoder->cursor;
  gsize left = tl_ltt_cursor_left(cursor);

  decode_text(decoder, strnlen((const char *)cursor->bytes + cursor->end - left, left) + 1);
  skip_padding(decoder);
}

static void
decode_elements(Decoder *decoder, const TlLttType *element, guint64 count, bool address)
{
  TlLttCursor *cursor = decoder->cursor;
  TlBuffer *path = &decoder->payload->path;
  gsize path_size = path->size;

  for (guint64 i = 0; i < count && !cursor->overrun; i++) {
    char index[sizeof "[18446744073709551615]"];
    gsize start = cursor->at;

    g_snprintf(index, sizeof index, "[%" G_GUINT64_FORMAT "]", i);
    if (extend_path(decoder, "", tl_span(index)))
      decode(decoder, element, address);
    path->size = path_size;
    /* However many empty elements there are, they hold nothing. */
    if (cursor->at == start)
      break;
  }
}

static void
decode_sequence(Decoder *decoder, const TlLttType *type, bool address)
{
  guint64 count = read_number(decoder, type->count);

  align_for(decoder, type->element);
  if (type->element->character)
    decode_text(decoder, count);
  else
    decode_elements(decoder, type->element, count, address);
  skip_padding(decoder);
}

/* The fields of a union all start at the same place, and it ends with the longest. */
static void
decode_fields(Decoder *decoder, const TlLttType *type)
{
  TlLttCursor *cursor = decoder->cursor;
  TlBuffer *path = &decoder->payload->path;
  gsize path_size = path->size;
  gsize start = cursor->at;
  gsize end = start;

  for (const TlLttMember *field = type->members; field && !cursor->overrun; field = field->next) {
    if (!extend_path(decoder, path_size ? "." : "", field->name))
      break;
    cursor->at = type->kind == TL_LTT_UNION ? start : end;
    /* The tracer declares some instruction pointers as plain numbers. */
    decode(decoder, field->type, tl_span_is(field->name, "ip") || tl_span_is(field->name, "eip"));
    end = MAX(end, cursor->at);
    path->size = path_size;
  }
  cursor->at = end;
}

static void
decode(Decoder *decoder, const TlLttType *type, bool address)
{
  align_for(decoder, type);
  switch (type->kind) {
  case TL_LTT_UNSIGNED:
  case TL_LTT_SIGNED:
    add_value(decoder, (TlLttValue){.type = address || type->hexadecimal ? TL_ARG_HEX : TL_ARG_INT,
                                    .integer = (gint64)read_number(decoder, type)});
    break;
  case TL_LTT_FLOAT:
    decode_float(decoder, type);
    break;
  case TL_LTT_STRING:
    decode_string(decoder);
    break;
  case TL_LTT_ARRAY:
    decode_elements(decoder, type->element, type->length, address);
    break;
  case TL_LTT_SEQUENCE:
    decode_sequence(decoder, type, address);
    break;
  case TL_LTT_STRUCT:
  case TL_LTT_UNION:
    decode_fields(decoder, type);
    break;
  }
}

bool
tl_ltt_payload_decode(TlLttPayload *payload, TlLttCursor *cursor, const TlLttType *fields,
                      const TlLttAbi *abi, bool padded)
{
  Decoder decoder = {payload, cursor, abi, padded};

  payload->values.size = 0;
  payload->keys.size = 0;
  decode_fields(&decoder, fields);
  return !decoder.too_costly;
}

TlArgsId
tl_ltt_payload_write(const TlLttPayload *payload, TlArgsWriter *writer)
{
  for (gsize i = 0; i < tl_buffer_count(&payload->values, TlLttValue); i++) {
    const TlLttValue *value = &tl_buffer_items(&payload->values, TlLttValue)[i];
    const char *key = (const char *)payload->keys.data + value->key_start;

    if (value->type == TL_ARG_STRING)
      tl_args_add_string(writer, key, value->key_size, value->string.text, value->string.size);
    else if (value->type == TL_ARG_REAL)
      tl_args_add_real(writer, key, value->key_size, value->real);
    else
      tl_args_add_integer(writer, key, value->key_size, value->type, value->integer);
  }
  return tl_args_end(writer);
}

const TlLttAbi *
tl_ltt_read_abi(TlLttSchema *schema, const TlLttValue *values)
{
  TlLttAbi abi = {0};

  for (TlLttSize size = TL_LTT_SIZE_INT; size < TL_LTT_N_SIZES; size++)
    abi.sizes[size] = values++->integer;
  abi.alignment = values->integer;
  return tl_ltt_schema_new_abi(schema, &abi);
}
