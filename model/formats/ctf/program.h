/* A trace's types, compiled to flat lists of operations for the decoder. */
#pragma once

#include "base/map.h"
#include "formats/ctf/metadata.h"

typedef enum {
  /* These store their value in the slot. */
  TL_CTF_OP_INTEGER,
  TL_CTF_OP_VARINT,

  TL_CTF_OP_REAL,
  TL_CTF_OP_STRING,
  TL_CTF_OP_SIZED_STRING,
  /* Copies the slot to the role. */
  TL_CTF_OP_ROLE,
  /* Advances the clock to the slot's value. */
  TL_CTF_OP_CLOCK,
  /* Starts an array, or goes to the target if it is empty. */
  TL_CTF_OP_LOOP,
  /* Goes to the target if the array has another element. */
  TL_CTF_OP_REPEAT,
  /* Goes to the first choice that holds the slot's value. */
  TL_CTF_OP_SELECT,
  /* Adds the label of the first choice that holds the slot's value, if any does. */
  TL_CTF_OP_LABEL,
  TL_CTF_OP_JUMP,
  TL_CTF_OP_END,
} TlCtfOpcode;

typedef struct {
  guint8 code;
  /* TlArgType. */
  guint8 shown_as;
  bool is_signed;
  bool is_big_endian;
  bool reverses_bits;
  /* Of a number, or of a string's code unit. */
  guint8 bits;
  guint8 exponent_bits;
  guint8 role;
  /* Every operation first rounds the position up to one more than this. */
  guint32 alignment_mask;
  /* Where it is 0, a length is fixed. */
  guint32 slot;
  /* An operation, or the first choice. */
  guint32 target;
  guint32 key_size;
  /* What follows the key of the enclosing array's element. NULL in a header, whose fields are
   * not arguments. */
  const char *key;
  /* Also the number of choices. */
  guint64 length;

  /* Of a little-endian integer that starts a byte and is shown as it is: its bits, and its sign's.
   * Otherwise 0. */
  guint64 plain_mask;
  guint64 sign_bit;
} TlCtfOp;

typedef struct {
  guint64 low;
  guint64 span;
  union {
    guint32 target;
    const char *label;
  };
} TlCtfChoice;

/* Each guint32 below is the index of a list's first operation. */

typedef struct {
  const char *name;
  /* The specific context, then the payload. */
  guint32 fields;
  /* Whether its arguments can differ in more than their values. */
  bool keys_vary;
} TlCtfEventProgram;

typedef struct {
  guint64 id;
  const TlCtfClock *clock;
  bool has_time;
  guint32 packet_context;
  /* With the common context. */
  guint32 event_header;
  bool keys_vary;
  /* Event ids to one more than an index of the program's events. */
  TlMap events;
  /* For a header that gives no id. */
  guint64 default_event;
} TlCtfStreamProgram;

typedef struct {
  TlCtfMetadata *metadata;
  GArray *ops;
  GArray *choices;
  guint32 n_slots;
  guint32 packet_header;
  GArray *streams;
  /* Stream class ids to one more than an index of the streams. */
  TlMap stream_ids;
  GArray *events;
} TlCtfProgram;

/* Takes @metadata. */
TlCtfProgram *tl_ctf_program_new(TlCtfMetadata *metadata, GError **error);
void tl_ctf_program_free(TlCtfProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfProgram, tl_ctf_program_free)
