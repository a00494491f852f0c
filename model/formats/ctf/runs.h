/* Cuts streams into runs of packets, and transcribes the runs' events on every core. */
#pragma once

#include "build/records.h"
#include "formats/ctf/packets.h"

typedef struct {
  const TlCtfPacket *packets;
  gsize n_packets;
  /* It is not the first of its stream. */
  bool continues;
  TlRecordStream *records;

  guint64 n_events;
  gint64 first_time;
  gint64 last_time;
  guint64 steps_back;
  guint64 offsets_dropped;
  guint64 untimed;
  TlCtfDamage damage;
} TlCtfRun;

/* @streams is from tl_ctf_join_streams(). Returns the finished TlCtfRun items. */
GArray *tl_ctf_transcribe(const GArray *streams, TlRecords *records);
