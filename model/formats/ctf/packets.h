/* Finds the packets of a stream file from their headers, without decoding any event. */
#pragma once

#include "formats/ctf/program.h"
#include "formats/folder.h"

typedef struct TlCtfFile TlCtfFile;

typedef struct {
  const TlCtfFile *file;
  guint64 offset;
  /* In bytes, as far as the file has them. */
  guint64 content_size;
  /* In cycles. */
  guint64 begin;
  guint64 end;
  guint64 sequence;
  guint64 discarded;
} TlCtfPacket;

/* What went wrong in a file, or in a run of packets. */
typedef struct {
  guint64 count;
  /* Names the file, the cause and the place. */
  GError *first;
} TlCtfDamage;

struct TlCtfFile {
  const TlFile *file;
  const TlCtfProgram *program;
  /* TlCtfPacket. */
  TlBuffer packets;
  TlCtfDamage damage;

  /* From the first packet. */
  const TlCtfStreamProgram *stream;
  guint64 roles[TL_CTF_N_ROLES];
  guint8 role_bits[TL_CTF_N_ROLES];
};

TlCtfFile *tl_ctf_file_new(const TlFile *file, const TlCtfProgram *program);
void tl_ctf_file_free(TlCtfFile *file);
void tl_ctf_file_scan(TlCtfFile *file);
/* Whether the first packet has another UUID than the metadata. */
bool tl_ctf_file_is_foreign(const TlCtfFile *file);

/* Takes @error. */
void tl_ctf_damage_add(TlCtfDamage *damage, const TlFile *file, GError *error);

/* TL_NO_CPU for a value that no CPU has. */
static inline gint32
tl_ctf_cpu(guint64 value)
{
  return value <= G_MAXINT32 ? (gint32)value : TL_NO_CPU;
}

/* Whether the four bytes are those that start a packet, in either byte order. */
static inline bool
tl_ctf_is_stream_magic(const guint8 *bytes)
{
  return memcmp(bytes, "\xC1\xFC\x1F\xC1", 4) == 0 || memcmp(bytes, "\xC1\x1F\xFC\xC1", 4) == 0;
}
