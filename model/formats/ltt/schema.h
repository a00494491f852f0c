/* The types of a trace's events, whether facilities or markers described them. */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "formats/text/span.h"

/* The sizes that depend on the traced program. */
typedef enum {
  TL_LTT_SIZE_FIXED,
  TL_LTT_SIZE_INT,
  TL_LTT_SIZE_LONG,
  TL_LTT_SIZE_POINTER,
  TL_LTT_SIZE_SIZE_T,
  TL_LTT_N_SIZES,
} TlLttSize;

typedef struct {
  guint sizes[TL_LTT_N_SIZES];
  guint alignment;
} TlLttAbi;

typedef enum {
  TL_LTT_UNSIGNED,
  TL_LTT_SIGNED,
  TL_LTT_FLOAT,
  TL_LTT_STRING,
  TL_LTT_ARRAY,
  TL_LTT_SEQUENCE,
  TL_LTT_STRUCT,
  TL_LTT_UNION,
} TlLttKind;

typedef struct TlLttType TlLttType;
typedef struct TlLttMember TlLttMember;

/* A field of a struct or a union, or a label of an enumeration, which has no type. */
struct TlLttMember {
  TlSpan name;
  const TlLttType *type;
  gint64 value;
  TlLttMember *next;
};

struct TlLttType {
  TlLttKind kind;
  TlLttSize size;
  /* The bytes of a number of fixed size, or the elements of an array. */
  guint32 length;
  bool big_endian;
  bool hexadecimal;
  bool character;
  const TlLttType *count;
  const TlLttType *element;
  TlLttMember *members;
  TlLttMember *last_member;
  /* Of the numbers inside it: the longest of fixed size, and a bit for each other TlLttSize. */
  guint32 longest_number;
  guint number_sizes;

  /* What a facility's checksum takes from the type itself. */
  TlSpan signature;
  /* How many types and labels it comes to with every reference written out, and how deep. */
  guint32 weight;
  guint32 depth;
};

typedef struct {
  /* "facility.event" or "channel.marker". */
  TlSpan name;
  /* A struct. */
  const TlLttType *fields;
  /* NULL for the tracer's own events, which are laid out like the block that holds them. */
  const TlLttAbi *abi;
  /* Its only field is the whole cycle count. */
  bool sets_cycles;
} TlLttEventType;

typedef struct {
  TlArena *arena;
  TlInterner channels;
  /* From a channel and an id to one more than the index in @events. */
  TlMap ids;
  GPtrArray *events;
} TlLttSchema;

void tl_ltt_schema_init(TlLttSchema *schema);
void tl_ltt_schema_clear(TlLttSchema *schema);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLttSchema, tl_ltt_schema_clear)

/* All that these return lives as long as the schema. A copied text ends in a NUL. */
TlSpan tl_ltt_schema_copy(TlLttSchema *schema, TlSpan text);
TlLttType *tl_ltt_schema_new_type(TlLttSchema *schema, const TlLttType *model);
TlLttMember *tl_ltt_schema_add_member(TlLttSchema *schema, TlLttType *owner, TlSpan name,
                                      const TlLttType *type);
/* Notes the numbers in @part, which is whole. Adding a member does this too. */
void tl_ltt_type_include(TlLttType *whole, const TlLttType *part);
/* Returns NULL if no machine has such sizes. */
const TlLttAbi *tl_ltt_schema_new_abi(TlLttSchema *schema, const TlLttAbi *model);

/* Ids count within a channel, which is 0 in formats 0.x. The first definition of an id holds, and
 * a later one returns NULL. */
TlLttEventType *tl_ltt_schema_define(TlLttSchema *schema, guint32 channel, guint32 id, TlSpan group,
                                     TlSpan name, const TlLttType *fields, const TlLttAbi *abi);

static inline const TlLttEventType *
tl_ltt_schema_find(const TlLttSchema *schema, guint32 channel, guint32 id)
{
  guint32 number = tl_map_get(&schema->ids, tl_map_pair(channel, id));
  return number ? g_ptr_array_index(schema->events, number - 1) : NULL;
}

/* The id of an event of formats 0.x. */
static inline guint32
tl_ltt_facility_event_id(guint8 facility, guint8 event)
{
  return (guint32)facility << 8 | event;
}
