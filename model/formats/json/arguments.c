#include "formats/json/arguments.h"

#define BLOCK 32
/* Every item of an array repeats the array's key, so a small file could fill memory with keys. */
#define MAX_GROWTH 64

/* The list's text moves as it grows, so an item holds offsets. A decoded string has no bytes of
 * its own: it follows its key. */
typedef struct {
  gsize key_offset;
  gsize key_size;
  TlJsonValue value;
} Item;

void
tl_json_arguments_clear(TlJsonArguments *arguments)
{
  tl_buffer_clear(&arguments->items);
  tl_buffer_clear(&arguments->text);
}

gsize
tl_json_arguments_count(const TlJsonArguments *arguments)
{
  return tl_buffer_count(&arguments->items, Item);
}

static void
read_leaf(TlJsonArguments *arguments, TlJsonScanner *scanner, gsize key_size)
{
  Item *item = tl_buffer_push(&arguments->items, Item);
  char *key = tl_buffer_reserve(&arguments->text, key_size + BLOCK);

  for (gsize i = 0; i < key_size; i += BLOCK)
    memcpy(key + i, arguments->key + i, BLOCK);
  item->key_offset = arguments->text.size;
  item->key_size = key_size;
  arguments->text.size += key_size;

  tl_json_read(scanner, &item->value);
  TlJsonText *text = &item->value.text;
  if (text->bytes == (const char *)scanner->decoded.data && text->bytes) {
    /* With its NUL, which ends a number. */
    tl_buffer_append(&arguments->text, text->bytes, text->size + 1);
    text->bytes = NULL;
  }
}

/* Writes "[index]", and returns its size. */
static gsize
write_index(char *out, gsize index)
{
  gsize size = 3;

  for (gsize rest = index; rest >= 10; rest /= 10)
    size++;
  out[0] = '[';
  for (gsize i = size - 2; i > 0; i--, index /= 10)
    out[i] = '0' + index % 10;
  out[size - 1] = ']';
  return size;
}

static inline bool
is_full(const TlJsonArguments *arguments)
{
  return arguments->items.size == TL_JSON_MAX_ARGUMENTS * sizeof(Item);
}

static inline bool
is_past_limit(const TlJsonArguments *arguments, const TlJsonScanner *scanner, gsize key_size)
{
  gsize json_size = scanner->at - arguments->start;

  return key_size > TL_JSON_MAX_KEY || arguments->text.size > json_size * MAX_GROWTH ||
         is_full(arguments);
}

static inline void
leave_out(TlJsonArguments *arguments, TlJsonScanner *scanner)
{
  arguments->incomplete = true;
  tl_json_skip(scanner);
}

static void
read_value(TlJsonArguments *arguments, TlJsonScanner *scanner, gsize key_size)
{
  char next = tl_json_peek(scanner);

  if (G_UNLIKELY(is_past_limit(arguments, scanner, key_size))) {
    leave_out(arguments, scanner);
  } else if (next == '{') {
    scanner->at++;
    arguments->key[key_size++] = '.';
    for (TlJsonText name; tl_json_next_key(scanner, &name);) {
      if (key_size + name.size <= TL_JSON_MAX_KEY) {
        for (gsize i = 0; i < name.size; i += TL_JSON_PADDING)
          memcpy(arguments->key + key_size + i, name.bytes + i, TL_JSON_PADDING);
      }
      read_value(arguments, scanner, key_size + name.size);
    }
  } else if (next == '[') {
    scanner->at++;
    for (gsize index = 0; tl_json_next_item(scanner); index++) {
      if (G_UNLIKELY(is_full(arguments)))
        leave_out(arguments, scanner);
      else
        read_value(arguments, scanner, key_size + write_index(arguments->key + key_size, index));
    }
  } else {
    read_leaf(arguments, scanner, key_size);
  }
}

void
tl_json_arguments_read(TlJsonArguments *arguments, TlJsonScanner *scanner)
{
  tl_json_arguments_reset(arguments);
  if (tl_json_peek(scanner) != '{') {
    tl_json_skip(scanner);
    return;
  }
  arguments->start = scanner->at;
  memcpy(arguments->key, TL_JSON_ARGS_PREFIX, sizeof TL_JSON_ARGS_PREFIX);
  read_value(arguments, scanner, strlen(TL_JSON_ARGS_PREFIX) - 1);
}

inline TlJsonArgument
tl_json_arguments_get(const TlJsonArguments *arguments, gsize index)
{
  const Item *item = &tl_buffer_items(&arguments->items, Item)[index];
  const char *key = (const char *)arguments->text.data + item->key_offset;
  TlJsonArgument argument = {{key, item->key_size}, item->value};

  if (!argument.value.text.bytes)
    argument.value.text.bytes = key + item->key_size;
  return argument;
}

TlJsonValue
tl_json_arguments_find(const TlJsonArguments *arguments, const char *key)
{
  for (gsize i = tl_json_arguments_count(arguments); i-- > 0;) {
    TlJsonArgument argument = tl_json_arguments_get(arguments, i);

    if (tl_json_text_is(argument.key, key))
      return argument.value;
  }
  return (TlJsonValue){TL_JSON_OTHER};
}

static inline void
convert_number(const TlJsonValue *value, TlArgInput *input)
{
  const TlJsonNumber *number = &value->number;
  bool fits = number->digits <= (guint64)G_MAXINT64 + number->negative;

  /* What only fits unsigned is nearly always a pointer or a hash. */
  if (number->integer && (fits || !number->negative)) {
    input->type = fits ? TL_ARG_INT : TL_ARG_HEX;
    input->integer = tl_json_number_bits(number);
  } else {
    input->type = TL_ARG_REAL;
    input->real = tl_json_number_real(number, value->text.bytes);
  }
}

inline TlArgInput
tl_json_arguments_input(const TlJsonArguments *arguments, gsize index)
{
  TlJsonArgument argument = tl_json_arguments_get(arguments, index);
  const TlJsonValue *value = &argument.value;
  TlArgInput input = {argument.key.bytes, argument.key.size, TL_ARG_NULL};

  if (value->type == TL_JSON_NUMBER) {
    convert_number(value, &input);
  } else if (value->type == TL_JSON_STRING) {
    input.type = TL_ARG_STRING;
    input.text = value->text.bytes;
    input.text_size = value->text.size;
  } else if (value->type != TL_JSON_NULL) {
    input.type = TL_ARG_BOOL;
    input.integer = value->type == TL_JSON_TRUE;
  }
  return input;
}

TlArgsId
tl_json_arguments_write(const TlJsonArguments *arguments, TlArgsWriter *writer)
{
  for (gsize i = 0; i < tl_json_arguments_count(arguments); i++) {
    TlArgInput input = tl_json_arguments_input(arguments, i);
    tl_args_add(writer, &input);
  }
  return tl_args_end(writer);
}
