/* Reads arguments in place, for loops over millions of sets. It is quickest on sets that were
 * written one after another. */
#pragma once

#include "store/args-private.h"

/* Starts with only @args set. */
typedef struct {
  const TlArgs *args;
  /* The block of sets that is open. */
  TlArgsId block;
  const guint8 *const *chunks;
  TlCells columns[N_SET_COLUMNS];
} TlArgsCursor;

typedef struct {
  const guint8 *chunk;
  /* The next one. */
  const guint8 *values;
  /* Sets with the same shape have the same keys and types, in the same order, so what was worked
   * out from one holds for the next. A merged set has none: NULL. */
  const guint8 *shape;
} TlArgSet;

/* Any member of TlArg's union. */
typedef union {
  gint64 integer;
  double real;
  const char *text;
} TlArgValue;

/* Like tl_cells_get(), for a column that seldom changes within a block. */
static inline gint64
tl_steady_cells_get(const TlCells *cells, guint32 row)
{
  return G_LIKELY(cells->bits == 0) ? (gint64)cells->least : tl_cells_get(*cells, row);
}

/* Only for tl_args_cursor_find(). */
void tl_args_cursor_open_block(TlArgsCursor *cursor, TlArgsId id);

/* @id must have come from a writer. */
G_ALWAYS_INLINE static inline TlArgSet
tl_args_cursor_find(TlArgsCursor *cursor, TlArgsId id)
{
  if (G_UNLIKELY(!cursor->chunks || id / TL_BLOCK_ROWS != cursor->block))
    tl_args_cursor_open_block(cursor, id);

  const guint8 *chunk =
      cursor->chunks[tl_steady_cells_get(&cursor->columns[SET_CHUNK], ID_ROW(id))];
  gint64 shape = tl_cells_get(cursor->columns[SET_SHAPE], ID_ROW(id));

  return (TlArgSet){chunk, chunk + tl_cells_get(cursor->columns[SET_VALUES], ID_ROW(id)),
                    shape == SHAPE_MERGED ? NULL : chunk + shape};
}

static inline guint64
tl_arg_set_next_varint(TlArgSet *set)
{
  guint64 word;

  memcpy(&word, set->values, sizeof word);
  word = GUINT64_FROM_LE(word);
  if (G_UNLIKELY((guint8)word == 0)) {
    memcpy(&word, set->values + 1, sizeof word);
    set->values += MAX_VARINT_SIZE;
    return word;
  }

  gsize size = (guint)__builtin_ctzll(word) + 1;
  set->values += size;
  return (word << -8 * size % 64 >> -8 * size % 64) >> size;
}

/* @type is the one that the set's shape gives the value. */
static inline TlArgValue
tl_arg_set_next(TlArgSet *set, TlArgType type)
{
  TlArgValue value = {0};

  if (type >= TL_ARG_INT && type <= TL_ARG_BOOL) {
    guint64 zigzag = tl_arg_set_next_varint(set);
    value.integer = (gint64)(zigzag >> 1 ^ -(zigzag & 1));
  } else if (type == TL_ARG_STRING) {
    guint64 offset = tl_arg_set_next_varint(set);
    value.text = (const char *)(offset ? set->chunk + offset : set->values);
    if (!offset)
      set->values += strlen(value.text) + 1;
  } else if (type == TL_ARG_REAL) {
    memcpy(&value.real, set->values, sizeof value.real);
    set->values += sizeof value.real;
  }
  return value;
}

/* Only for tl_args_cursor_count(). */
guint32 tl_args_count_merged(const TlArgs *args, TlArgsId id, TlMap *memo);

/* The number of items in a set. @memo, which starts empty, spares reading merged sets. */
static inline guint32
tl_args_cursor_count(TlArgsCursor *cursor, TlArgsId id, TlMap *memo)
{
  const guint8 *shape = tl_args_cursor_find(cursor, id).shape;
  guint32 count;

  if (!shape)
    return tl_args_count_merged(cursor->args, id, memo);
  memcpy(&count, shape - sizeof count, sizeof count);
  return count;
}

/* Ids come in ranges that are numbered from 1. Returns false if there is no such range, else the
 * range's ids are at least @first and below @limit. */
bool tl_args_id_range(const TlArgs *args, guint32 number, TlArgsId *first, TlArgsId *limit);

static inline guint32
tl_args_range_of(TlArgsId id)
{
  return ID_WRITER(id);
}
