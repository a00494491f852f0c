/* The rows of the timeline, top to bottom: which tracks go together, in what order, and how tall.
 */
#pragma once

#include "paint/band.h"

typedef struct TlLayout {
  /* TlShownTrace pointers: the trace, and then those of added tracks. */
  GPtrArray *traces;
  GPtrArray *headings;
  TlViewport whole;
  TlActivity *overview;
  /* TlNote pointers in time order, or NULL. */
  GPtrArray *notes;

  char *filter;
  double text_scale;

  /* The visible bands, of which the pinned ones come first. */
  GPtrArray *bands;
  guint n_pinned;
  int pinned_height;
  int scrolling_height;
} TlLayout;

/* Puts the busiest processes first and folds the quiet ones. It belongs on a worker thread. */
TlLayout *tl_layout_new(TlTrace *trace);
void tl_layout_free(TlLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLayout, tl_layout_free)

static inline TlTrace *
tl_layout_trace(const TlLayout *layout)
{
  return ((TlShownTrace *)layout->traces->pdata[0])->trace;
}

/* Adds the tracks of another trace, pinned. */
void tl_layout_add_tracks(TlLayout *layout, TlTrace *tracks);

/* Works out what is visible and where. */
void tl_layout_arrange(TlLayout *layout);
/* Keeps only the bands whose name, or whose group's, has @text in it. */
void tl_layout_set_filter(TlLayout *layout, const char *text);
/* Unfolds what hides a lane. Returns whether anything changed. */
bool tl_layout_expose(TlLayout *layout, TlBand *band, guint32 strip);

/* Each heading and then its members, visible or not. */
GPtrArray *tl_layout_list_bands(const TlLayout *layout);
/* The band and strip that draw @lane. */
TlTrackPlace tl_layout_find_lane(const TlLayout *layout, const TlLane *lane);
/* The first band of a thread, or else of a CPU, or NULL. */
TlBand *tl_layout_find_owner(const TlLayout *layout, TlOwner owner);
/* The index of the last band from @first to before @end that starts at or above @y. */
guint tl_layout_band_index_at(const TlLayout *layout, guint first, guint end, int y);
