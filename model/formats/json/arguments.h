/* The "args" of one event as a flat list. What they mean depends on the event's phase, which can
 * come after them. */
#pragma once

#include "formats/json/scanner.h"
#include "store/args.h"

/* What every key starts with. */
#define TL_JSON_ARGS_PREFIX "args."
/* The key's limit bounds the depth too. */
#define TL_JSON_MAX_KEY 1024
#define TL_JSON_MAX_ARGUMENTS 100000

typedef struct {
  TlJsonText key;
  TlJsonValue value;
} TlJsonArgument;

/* All zeros is an empty list. */
typedef struct {
  TlBuffer items;
  /* Keys, and the strings that the scanner decoded. */
  TlBuffer text;
  /* Where the object is in the scanner's text. */
  const char *start;
  /* Some were left out, for being past a limit. */
  bool incomplete;
  /* With room for one more index, and for copying in whole blocks. */
  char key[TL_JSON_MAX_KEY + 64];
} TlJsonArguments;

void tl_json_arguments_clear(TlJsonArguments *arguments);

static inline void
tl_json_arguments_reset(TlJsonArguments *arguments)
{
  arguments->items.size = 0;
  arguments->text.size = 0;
  arguments->incomplete = false;
}

/* Replaces the list with the next value, if that is an object. The scanner's text is in memory,
 * and must outlive the list's use. */
void tl_json_arguments_read(TlJsonArguments *arguments, TlJsonScanner *scanner);

gsize tl_json_arguments_count(const TlJsonArguments *arguments);
TlJsonArgument tl_json_arguments_get(const TlJsonArguments *arguments, gsize index);
/* The value is TL_JSON_OTHER if there is no such key. */
TlJsonValue tl_json_arguments_find(const TlJsonArguments *arguments, const char *key);

TlArgInput tl_json_arguments_input(const TlJsonArguments *arguments, gsize index);
TlArgsId tl_json_arguments_write(const TlJsonArguments *arguments, TlArgsWriter *writer);
