/* What the writer and the reader of arguments agree on. */
#pragma once

#include "base/map.h"
#include "store/args.h"
#include "store/table.h"

/* An id is its writer's number, from 1, above its row in that writer's table of sets. */
#define ID_WRITER(id) ((id) >> 32)
#define ID_ROW(id) ((guint32)(id))

/* A set refers only to its own chunk, by offsets from the chunk's start. */
enum {
  SET_CHUNK,
  SET_VALUES,
  SET_SHAPE,
  N_SET_COLUMNS,
};

/* In place of a shape: a row that only fills its block, and a set whose values are two ids. */
#define SHAPE_NONE (-1)
#define SHAPE_MERGED (-2)

/* A shape is a run of these, each followed by its key and a NUL, and then a zero byte. Before it
 * stands their number, as a guint32. */
typedef struct __attribute__((packed)) {
  guint8 type;
  guint32 size;
} KeyHeader;

/* Integers are zigzag varints, and reals their 8 bytes. A string is the varint offset of its text,
 * or a varint 0 and the text itself. Text ends in a NUL.
 *
 * A varint of N bytes has N - 1 zero bits, a one and then the number, so that one load reads it
 * with no branch. A number too large for eight bytes follows a zero byte whole. */
#define MAX_VARINT_SIZE 9

struct TlArgsWriter {
  guint32 number;
  TlTable sets;
  TlBuffer chunks;

  TlBuffer chunk;
  /* From the hash of a string or shape to where it last stood in the chunk, plus 1. */
  TlMap seen;
  TlBuffer shape;
  gsize set_start;
  /* Neighbouring writers are used by different threads, and must not share a cache line. */
  guint8 padding[128];
};

struct TlArgs {
  TlArena *arena;
  GMutex lock;
  /* Writer N is in the page for N's bit count. Pages never move, so sets can be read while
   * another thread makes a writer. */
  TlArgsWriter *pages[33];
  guint32 n_writers;
};

static inline TlArgsWriter *
args_writer(const TlArgs *args, guint32 number)
{
  guint bits = g_bit_storage(number);
  return &args->pages[bits][number - (1U << (bits - 1))];
}
