/* One cell of a result, and its text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  TL_VALUE_NULL,
  TL_VALUE_INTEGER,
  TL_VALUE_REAL,
  TL_VALUE_TEXT,
} TlValueType;

typedef struct {
  TlValueType type;
  union {
    gint64 integer;
    double real;
    /* Valid UTF-8. */
    const char *text;
  };
} TlValue;

static inline TlValue
tl_value_integer(gint64 integer)
{
  return (TlValue){TL_VALUE_INTEGER, .integer = integer};
}

static inline TlValue
tl_value_real(double real)
{
  return (TlValue){TL_VALUE_REAL, .real = real};
}

/* NULL gives a null value. */
static inline TlValue
tl_value_text(const char *text)
{
  return (TlValue){text ? TL_VALUE_TEXT : TL_VALUE_NULL, .text = text};
}

/* Appends text as it is, a null as "NULL", and a number with the digits that it takes to read the
 * same number back, in any locale. */
void tl_value_append(GString *out, TlValue value);
/* The same as JSON, where what is not a number is null. */
void tl_value_append_json(GString *out, TlValue value);

/* False for a character that would command a terminal or reorder the text around it. */
bool tl_is_printable(gunichar character);
/* Appends UTF-8 on one line, with an escape such as \n or \u001b for what is not printable. */
void tl_append_printable(GString *out, const char *text);
/* The same, but newlines and tabs stay. */
void tl_append_printable_lines(GString *out, const char *text);
/* Whether a spreadsheet would evaluate it. An apostrophe in front prevents that. */
bool tl_looks_like_formula(const char *text);
