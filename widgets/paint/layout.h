/* The rows of the timeline, top to bottom: which tracks go together, in what order, and how tall.
 *
 * A band is one row with a name: a CPU, a thread, a counter, or the heading of a group of them.
 * Its strips are its lanes. */
#pragma once

#include "paint/activity.h"
#include "store/trace.h"

#define TL_MIN_STRETCH 0.2
#define TL_MAX_STRETCH 8.0

typedef struct TlBand TlBand;

typedef struct {
  TlBand *band;
  /* Of the track's first lane. */
  guint32 strip;
} TlTrackPlace;

/* A trace whose tracks are shown. */
typedef struct {
  TlTrace *trace;
  /* By track id. */
  TlTrackPlace *places;
  /* The hue of each string and thread, plus 1; 0 until it is first drawn. */
  guint8 *string_hues;
  guint8 *thread_hues;
} TlShownTrace;

typedef struct {
  const TlLane *lane;
  /* Before the band's stretch and the text scale. */
  int natural_height;
  /* From the top of the band. */
  int y;
  int height;
} TlStrip;

struct TlBand {
  TlShownTrace *shown;
  char *title;
  /* Shown dimmer after the title, such as a thread's id. Can be NULL. */
  char *detail;
  /* For a further row of a thread or CPU, the name of that. Can be NULL. */
  char *owner_title;
  /* The full title with its case folded, for the filter. */
  char *filter_key;
  TlOwner owner;

  /* A heading has members and an activity; any other band has a heading and strips. */
  GPtrArray *members;
  TlActivity *activity;
  TlBand *heading;
  GArray *strips;

  /* The user's choices. Call tl_layout_arrange() after changing them. */
  bool folded;
  bool pinned;
  double stretch;
  bool folded_at_first;
  /* It will fold again when there is no filter. */
  bool opened_by_filter;

  /* The outcome of arranging. @y counts from the top of the pinned or of the scrolling part. */
  bool visible;
  guint index;
  guint n_shown_strips;
  int y;
  int height;
  /* What the strips were last sized for, since a band can have a million. */
  struct {
    double text_scale;
    double stretch;
    bool folded;
  } sized;
};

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

static inline TlStrip *
tl_band_strip(const TlBand *band, guint index)
{
  return &g_array_index(band->strips, TlStrip, index);
}

/* The index of the last shown strip that starts at or above @y. */
guint tl_band_strip_index_at(const TlBand *band, int y);
bool tl_band_can_fold(const TlBand *band);
/* With its owner and detail, for where the indentation does not tell them. */
char *tl_band_full_title(const TlBand *band);
/* Appends the ids of its tracks, or for a heading of its members' tracks. */
void tl_band_list_tracks(const TlBand *band, GArray *tracks);
