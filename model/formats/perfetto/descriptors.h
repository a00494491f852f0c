/* Tracks, threads and processes, whose descriptors can come before or after their events. */
#pragma once

#include "formats/perfetto/importer.h"

#define TL_PF_THREAD_TIME_NAME "thread_time"
#define TL_PF_INSTRUCTIONS_NAME "thread_instruction_count"

typedef struct {
  gint64 ts;
  double value;
  /* The sum of its sequence's values so far. */
  double total;
} TlPfCounterValue;

struct TlPfTrack {
  guint64 uuid;
  bool described;
  TlPfTrack *parent;
  TlStringId name;
  TlStringId first_event_name;
  /* Of the track that stands for a thread or for a process. */
  TlUtid utid;
  TlUpid upid;
  /* Of the track that stands for a CPU, else TL_NO_CPU. */
  gint32 cpu;
  /* It is a further layer of the track before it. */
  bool continues;
  /* The builder's tracks, once they have rows. */
  TlTrackId slices;
  TlTrackId values;

  bool incremental;
  bool is_thread_time;
  /* Its values only give slices their CPU times. */
  bool has_no_rows;
  double multiplier;
  /* The TlPfCounterValue items that came before the descriptor. */
  TlBuffer early_values;
};

TlPfTracks *tl_pf_tracks_new(void);
void tl_pf_tracks_free(TlPfTracks *tracks);
/* Gives each track its owner and name. */
void tl_pf_finish_tracks(TlPfImporter *importer);

void tl_pf_read_track_descriptor(TlPfImporter *importer, TlWire descriptor);
/* For the older descriptors that stand alone, with no track. */
void tl_pf_read_thread_descriptor(TlPfImporter *importer, TlWire descriptor);
void tl_pf_read_process_descriptor(TlPfImporter *importer, TlWire descriptor);

/* Uuid 0 is the global track. */
TlPfTrack *tl_pf_track(TlPfImporter *importer, guint64 uuid);
/* As far as the descriptors so far tell. */
TlOwner tl_pf_track_owner(const TlPfTrack *track);
TlTrackId tl_pf_track_start_slices(TlPfImporter *importer, TlPfTrack *track);
double tl_pf_track_scale(const TlPfTrack *track, TlPfCounterValue value);
void tl_pf_track_add_value(TlPfImporter *importer, TlPfTrack *track, TlPfCounterValue value);

/* The thread that a system-wide source means by these ids. @pid can be 0 for unknown. */
TlUtid tl_pf_system_thread(TlPfImporter *importer, gint64 pid, gint64 tid);
