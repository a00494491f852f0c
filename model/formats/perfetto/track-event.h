/* Slices, counters and flows from TrackEvent messages. */
#pragma once

#include "formats/perfetto/rows.h"

/* The repeated numbers of an event. The first two pairs are in the order of TlPfValueType. */
typedef enum {
  TL_PF_LIST_INTEGERS,
  TL_PF_LIST_REALS,
  TL_PF_LIST_INTEGER_TRACKS,
  TL_PF_LIST_REAL_TRACKS,
  TL_PF_LIST_FLOWS,
  TL_PF_LIST_ENDING_FLOWS,
  TL_PF_N_LISTS,
} TlPfList;

/* The event that is being read. Its buffers are kept from one to the next. */
struct TlPfEvent {
  TlWire message;
  /* A bit for each field that it has. */
  guint64 present;
  guint64 type;
  bool has_track_uuid;
  guint64 track_uuid;
  TlWire legacy;
  double value;
  gint64 totals[TL_PF_N_TOTALS];
  /* Its slice, but for the phase, the track and the arguments. */
  TlPfRow row;
  TlBuffer lists[TL_PF_N_LISTS];
};

void tl_pf_event_free(TlPfEvent *event);

void tl_pf_read_track_event(TlPfImporter *importer, TlWire message);

/* For legacy-event.c. */

/* The track that the event's uuid or its sequence's default names, or NULL. */
TlPfTrack *tl_pf_event_track(TlPfImporter *importer);
/* The thread of that track, or else of the sequence; or 0. */
TlUtid tl_pf_event_thread(TlPfImporter *importer);
/* The builder's track for the slices of @track, or else of the thread @utid, or else the global. */
TlTrackId tl_pf_event_slice_track(TlPfImporter *importer, TlPfTrack *track, TlUtid utid);
/* Adds the event's row as a slice, with its arguments and flows. */
void tl_pf_event_add_slice(TlPfImporter *importer, TlPhase phase);
/* Adds a flow event at the edge of that slice. */
void tl_pf_event_add_flow(TlPfImporter *importer, TlFlowRole role, gint64 id);
/* Adds the rows of the event's thread time and instruction count. */
void tl_pf_event_add_thread_counters(TlPfImporter *importer, TlUtid utid);
