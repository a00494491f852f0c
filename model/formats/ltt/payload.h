/* Decodes the fields of an event. */
#pragma once

#include "formats/ltt/cursor.h"
#include "formats/ltt/schema.h"
#include "store/args.h"

typedef struct {
  /* Its place in the payload's keys. */
  gsize key_start;
  gsize key_size;
  TlArgType type;
  union {
    gint64 integer;
    double real;
    /* Points into the block. */
    TlSpan string;
  };
} TlLttValue;

/* The numbers and strings of one event, in order. All zeros is an empty one. */
typedef struct {
  TlBuffer values;
  TlBuffer keys;
  /* The key of what is being decoded: "point.x", "eip[3]". */
  TlBuffer path;
} TlLttPayload;

void tl_ltt_payload_clear(TlLttPayload *payload);

/* The size of the largest number in @type. */
guint tl_ltt_type_alignment(const TlLttType *type, const TlLttAbi *abi);

/* Replaces the content of @payload with the values that fit before the end of @cursor. With
 * @padded, as in formats 0.x, padding follows each string and each sequence. Returns false if
 * it stopped because the fields are far too many for their bytes. */
bool tl_ltt_payload_decode(TlLttPayload *payload, TlLttCursor *cursor, const TlLttType *fields,
                           const TlLttAbi *abi, bool padded);

TlArgsId tl_ltt_payload_write(const TlLttPayload *payload, TlArgsWriter *writer);

#define TL_LTT_N_ABI_VALUES 5

/* From the sizes of an int, a long, a pointer and a size_t, and the alignment. Returns NULL if no
 * machine has those. */
const TlLttAbi *tl_ltt_read_abi(TlLttSchema *schema, const TlLttValue *values);
