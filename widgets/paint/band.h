/* A band is one row of the timeline, with a name: a CPU, a thread, a counter, or the heading of a
 * group of them. Its strips are its lanes. */
#pragma once

#include "paint/activity.h"
#include "store/trace.h"

/* Of a band, and of them all. It leaves room to add and to scale heights. */
#define TL_MAX_HEIGHT (G_MAXINT / 4)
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

void tl_shown_trace_free(TlShownTrace *shown);
void tl_band_free(TlBand *band);

/* To be called whenever its titles change. */
void tl_band_update_filter_key(TlBand *band);
/* Works out its height and its strips' places. */
void tl_band_resize(TlBand *band, double text_scale);
/* A folded band keeps its states and marks, and the outermost lane of its chart. */
guint tl_band_count_folded_strips(const TlBand *band);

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
/* Appends the lanes that tell how busy a heading's members are. */
void tl_heading_list_busy_lanes(const TlBand *heading, GPtrArray *lanes);
