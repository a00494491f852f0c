/* The arguments of slices, events and samples: sets of flat keys with values.
 *
 * A set is the id of its shape (its keys and their types) and its values, with integers as
 * varints. Shapes and repeated strings are written once and referred to afterwards. */
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "store/ids.h"

typedef struct TlArgs TlArgs;
typedef struct TlArgsWriter TlArgsWriter;

typedef enum {
  TL_ARG_NULL = 1,
  TL_ARG_INT,
  /* An integer that is best shown in hexadecimal, such as an address. */
  TL_ARG_HEX,
  TL_ARG_BOOL,
  TL_ARG_REAL,
  TL_ARG_STRING,
} TlArgType;

/* Its text is valid UTF-8, and lives as long as the store. */
typedef struct {
  const char *key;
  TlArgType type;
  union {
    gint64 integer;
    double real;
    const char *string;
  };
} TlArg;

TlArgs *tl_args_new(TlArena *arena);
void tl_args_free(TlArgs *args);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlArgs, tl_args_free)

/* Writing. A writer belongs to one thread at a time, and the ids that it returns are final. They
 * depend only on the order in which writers are made, so parallel importers make one for each
 * piece of the input, in order. The store owns its writers. */
TlArgsWriter *tl_args_new_writer(TlArgs *args);
/* Makes all that was written readable, and frees the writer's buffers until it is used again. */
void tl_args_flush(TlArgsWriter *writer);
void tl_args_flush_all(TlArgs *args);

/* Each adds to the current set. Keys and strings can be any bytes. */
void tl_args_add_null(TlArgsWriter *writer, const char *key, gsize key_size);
/* @type is TL_ARG_INT, TL_ARG_HEX or TL_ARG_BOOL. */
void tl_args_add_integer(TlArgsWriter *writer, const char *key, gsize key_size, TlArgType type,
                         gint64 value);
void tl_args_add_real(TlArgsWriter *writer, const char *key, gsize key_size, double value);
void tl_args_add_string(TlArgsWriter *writer, const char *key, gsize key_size, const char *value,
                        gsize size);
/* Ends the current set. Returns 0 if it is empty. */
TlArgsId tl_args_end(TlArgsWriter *writer);

/* Its key and text can be any bytes. */
typedef struct {
  const char *key;
  guint32 key_size;
  TlArgType type;
  union {
    gint64 integer;
    double real;
    const char *text;
  };
  gsize text_size;
} TlArgInput;

/* Adds to the current set. */
static inline void
tl_args_add(TlArgsWriter *writer, const TlArgInput *input)
{
  if (input->type == TL_ARG_STRING)
    tl_args_add_string(writer, input->key, input->key_size, input->text, input->text_size);
  else if (input->type == TL_ARG_REAL)
    tl_args_add_real(writer, input->key, input->key_size, input->real);
  else if (input->type == TL_ARG_NULL)
    tl_args_add_null(writer, input->key, input->key_size);
  else
    tl_args_add_integer(writer, input->key, input->key_size, input->type, input->integer);
}

/* Where one writer last put a shape. All zeros at first. */
typedef struct {
  gsize chunk_number;
  gint64 shape;
} TlShapeMemo;

/* Writes a whole set. Sets that share a @memo must have the same keys and types, which are then
 * not looked at again. It can be NULL. */
TlArgsId tl_args_write(TlArgsWriter *writer, const TlArgInput *inputs, gsize count,
                       TlShapeMemo *memo);
/* Returns the union of two sets, either of which can be 0. @later wins where both have a key. */
TlArgsId tl_args_merge(TlArgsWriter *writer, TlArgsId earlier, TlArgsId later);

/* Reading. */

/* Replaces the content of @out with the set's TlArg items, and returns how many there are. @id
 * must be 0 or have come from a writer. */
gsize tl_args_read(const TlArgs *args, TlArgsId id, TlBuffer *out);
/* Whether @id, which can be any number, names a set. */
bool tl_args_exists(const TlArgs *args, TlArgsId id);
