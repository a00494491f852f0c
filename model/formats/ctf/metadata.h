/* What a trace's metadata declares, in the same terms for both versions of CTF. */
#pragma once

#include "formats/ctf/clock.h"
#include "store/args.h"

/* How deeply types can nest. */
#define TL_CTF_MAX_DEPTH 100
/* A type can be written in three bytes, and takes some hundreds. Linux declares about 15,000. */
#define TL_CTF_MAX_TYPES 1000000

/* The parts of a packet and of an event, in the order in which they are stored. */
typedef enum {
  TL_CTF_PACKET_HEADER,
  TL_CTF_PACKET_CONTEXT,
  TL_CTF_EVENT_HEADER,
  TL_CTF_COMMON_CONTEXT,
  TL_CTF_SPECIFIC_CONTEXT,
  TL_CTF_PAYLOAD,
  TL_CTF_N_SCOPES,
} TlCtfScope;

/* What a field means to the reader. */
typedef enum {
  TL_CTF_ROLE_MAGIC,
  /* A UUID is read as two big-endian halves. */
  TL_CTF_ROLE_UUID,
  TL_CTF_ROLE_UUID_END,
  TL_CTF_ROLE_STREAM_CLASS,
  TL_CTF_ROLE_STREAM,
  TL_CTF_ROLE_PACKET_SIZE,
  TL_CTF_ROLE_CONTENT_SIZE,
  TL_CTF_ROLE_SEQUENCE,
  TL_CTF_ROLE_DISCARDED,
  TL_CTF_ROLE_END_TIME,
  TL_CTF_ROLE_TIME,
  TL_CTF_ROLE_CPU,
  TL_CTF_ROLE_EVENT_CLASS,
  TL_CTF_N_ROLES,
} TlCtfRole;

typedef enum {
  TL_CTF_INTEGER,
  /* LEB128. */
  TL_CTF_VARINT,
  TL_CTF_REAL,
  /* Ends at a NUL. */
  TL_CTF_STRING,
  /* Has a length in bytes, and its text ends at the first NUL. */
  TL_CTF_SIZED_STRING,
  TL_CTF_ARRAY,
  TL_CTF_STRUCT,
  TL_CTF_VARIANT,
  /* A variant that is empty when its one option is not selected. */
  TL_CTF_OPTIONAL,
} TlCtfKind;

typedef enum {
  TL_CTF_TRACE_ORDER,
  TL_CTF_LITTLE_ENDIAN,
  TL_CTF_BIG_ENDIAN,
} TlCtfByteOrder;

/* Names an earlier field, which holds a length or selects an option. */
typedef struct {
  bool is_absolute;
  TlCtfScope scope;
  /* How many enclosing structures a relative path leaves before it starts. */
  guint levels_up;
  /* Names, each after a slash. NULL if there is no such field. */
  const char *path;
} TlCtfLocation;

/* Both ends are included. Signed values are held as their bits. */
typedef struct {
  guint64 low;
  guint64 high;
  /* An enumeration's label, or the index of the option that the range selects. */
  const char *label;
  guint option;
} TlCtfRange;

typedef struct TlCtfType TlCtfType;

typedef struct {
  /* NULL for an option that has no part in paths, as in CTF 2. */
  const char *name;
  /* CTF 1.8: the name with its escaping underscore, which an enumeration's label may share. */
  const char *written_name;
  const TlCtfType *type;
} TlCtfMember;

struct TlCtfType {
  TlCtfKind kind;
  /* In bits; a power of two. */
  guint64 alignment;
  /* Of a number, or of a string's code unit. */
  guint64 bits;
  guint64 exponent_bits;
  TlCtfByteOrder byte_order;
  bool reverses_bits;
  bool is_signed;
  /* CTF 1.8: an array of such integers is a string. */
  bool is_character;
  TlArgType shown_as;
  /* One bit for each TlCtfRole. CTF 1.8 has none, and goes by names. */
  guint roles;
  /* CTF 1.8: the name of the clock whose value this is. */
  const char *clock;

  /* The length counts where there is no location. */
  guint64 length;
  TlCtfLocation location;
  const TlCtfType *element;
  /* TlCtfMember: a structure's members or a variant's options. */
  GArray *members;
  /* TlCtfRange. A variant of CTF 1.8 has none, and goes by its selector's labels. */
  GArray *ranges;
};

/* In these, a type can be NULL. */

typedef struct {
  guint64 id;
  const char *clock;
  const TlCtfType *packet_context;
  const TlCtfType *event_header;
  const TlCtfType *common_context;
} TlCtfStreamClass;

typedef struct {
  guint64 id;
  guint64 stream_class;
  const char *name;
  const TlCtfType *specific_context;
  const TlCtfType *payload;
} TlCtfEventClass;

typedef struct {
  /* 1 or 2. */
  guint major;
  TlCtfByteOrder byte_order;
  bool has_uuid;
  guint64 uuid[2];
  const TlCtfType *packet_header;
  /* Names to text; numbers are in decimal. */
  GHashTable *environment;
  /* Names to TlCtfClock. */
  GHashTable *clocks;
  GArray *stream_classes;
  GArray *event_classes;
  /* The end is cut off or damaged, and the declarations before it were kept. */
  bool is_cut;
  /* Of the file. */
  gsize size;

  GPtrArray *types;
  GStringChunk *strings;
} TlCtfMetadata;

TlCtfMetadata *tl_ctf_metadata_new(guint major);
void tl_ctf_metadata_free(TlCtfMetadata *metadata);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfMetadata, tl_ctf_metadata_free)

/* What these return lives as long as the metadata. */
const char *tl_ctf_metadata_keep(TlCtfMetadata *metadata, const char *text);
TlCtfType *tl_ctf_type_new(TlCtfMetadata *metadata, TlCtfKind kind);
TlCtfType *tl_ctf_type_copy(TlCtfMetadata *metadata, const TlCtfType *type);

void tl_ctf_metadata_set_environment(TlCtfMetadata *metadata, const char *name, const char *value);
void tl_ctf_metadata_add_clock(TlCtfMetadata *metadata, const char *name, const TlCtfClock *clock);

/* Also gives a structure the alignment of its strictest member. */
void tl_ctf_type_add_member(TlCtfType *type, TlCtfMember member);
void tl_ctf_type_add_range(TlCtfType *type, TlCtfRange range);

bool tl_ctf_is_alignment(guint64 bits);
