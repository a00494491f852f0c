/* Runs a program's operations over bytes in memory. */
#pragma once

#include "base/interner.h"
#include "formats/ctf/program.h"

/* Numbers are loaded a word at a time, so this many bytes must follow the limit. */
#define TL_CTF_SLACK 16
/* The most array elements in one list of operations. */
#define TL_CTF_MAX_ELEMENTS (1 << 20)

typedef enum {
  TL_CTF_DECODED,
  /* A field goes past the limit. */
  TL_CTF_SHORT,
  TL_CTF_NO_OPTION,
  TL_CTF_TOO_MANY_ELEMENTS,
  TL_CTF_TOO_MANY_STEPS,
  TL_CTF_WIDE_VARINT,
} TlCtfStatus;

typedef struct {
  guint64 index;
  guint64 length;
  guint64 element_position;
  /* The sizes of the key of the enclosing element, and of the array's. */
  gsize outer_key_size;
  gsize key_size;
} TlCtfLoop;

typedef struct {
  const TlCtfProgram *program;
  /* The packet's byte N is bytes[origin + N]. The sum wraps when the packet starts before them. */
  const guint8 *bytes;
  guint64 origin;
  /* In bits from the start of the packet. */
  guint64 position;
  guint64 limit;

  guint64 cycles;
  guint64 roles[TL_CTF_N_ROLES];
  /* The width of the field that had the role, or 0. */
  guint8 role_bits[TL_CTF_N_ROLES];
  /* TlArgInput, whose text may point into the bytes. Each run adds to them. */
  TlBuffer values;

  guint64 *slots;
  TlCtfLoop loops[TL_CTF_MAX_DEPTH];
  guint n_loops;
  /* The key of the current element of the innermost array. */
  GString *key;
  /* Keeps the keys of elements, and text that was converted. */
  TlInterner texts;
} TlCtfDecoder;

void tl_ctf_decoder_init(TlCtfDecoder *decoder, const TlCtfProgram *program);
void tl_ctf_decoder_clear(TlCtfDecoder *decoder);

/* Runs the list of operations that begins at @start. */
TlCtfStatus tl_ctf_decoder_run(TlCtfDecoder *decoder, guint32 start);

static inline guint64
tl_ctf_align(guint64 position, const TlCtfOp *op)
{
  return (position + op->alignment_mask) & ~(guint64)op->alignment_mask;
}
