#include "paint/band.h"

#include <math.h>

#define HEADING_HEIGHT 26
#define MIN_BAND_HEIGHT 22
#define BAND_PADDING 2
#define MIN_STRIP_HEIGHT 3

void
tl_band_free(TlBand *band)
{
  g_free(band->title);
  g_free(band->detail);
  g_free(band->owner_title);
  g_free(band->filter_key);
  g_clear_pointer(&band->members, g_ptr_array_unref);
  g_clear_pointer(&band->activity, tl_activity_free);
  g_clear_pointer(&band->strips, g_array_unref);
  g_free(band);
}

void
tl_band_update_filter_key(TlBand *band)
{
  g_autofree char *title = tl_band_full_title(band);

  g_free(band->filter_key);
  band->filter_key = g_utf8_casefold(title, -1);
}

void
tl_shown_trace_free(TlShownTrace *shown)
{
  tl_trace_unref(shown->trace);
  g_free(shown->places);
  g_free(shown->string_hues);
  g_free(shown->thread_hues);
  g_free(shown);
}

guint
tl_band_count_folded_strips(const TlBand *band)
{
  for (guint i = 0; i < band->strips->len; i++) {
    TlKind kind = tl_band_strip(band, i)->lane->kind;
    if (kind == TL_KIND_SLICE || kind == TL_KIND_CALL)
      return i + 1;
  }
  return band->strips->len;
}

bool
tl_band_can_fold(const TlBand *band)
{
  return band->members ||
         (band->owner.cpu == TL_NO_CPU && tl_band_count_folded_strips(band) < band->strips->len);
}

void
tl_band_resize(TlBand *band, double text_scale)
{
  if (band->members) {
    band->height = (int)lround(HEADING_HEIGHT * text_scale);
    return;
  }

  if (band->sized.text_scale == text_scale && band->sized.stretch == band->stretch &&
      band->sized.folded == band->folded)
    return;
  band->sized.text_scale = text_scale;
  band->sized.stretch = band->stretch;
  band->sized.folded = band->folded;

  double scale = band->stretch * text_scale;
  int y = BAND_PADDING;
  band->n_shown_strips = band->folded ? tl_band_count_folded_strips(band) : band->strips->len;
  for (guint i = 0; i < band->n_shown_strips; i++) {
    TlStrip *strip = tl_band_strip(band, i);
    strip->y = y;
    strip->height = MAX((int)(strip->natural_height * scale + 0.5), MIN_STRIP_HEIGHT);
    y = MIN(y + strip->height, TL_MAX_HEIGHT);
  }

  y += BAND_PADDING;
  band->height = MAX(y, (int)lround(MIN_BAND_HEIGHT * text_scale));
  for (guint i = 0; i < band->n_shown_strips && y < band->height; i++)
    tl_band_strip(band, i)->y += (band->height - y) / 2;
}

guint
tl_band_strip_index_at(const TlBand *band, int y)
{
  guint index = 0;

  for (guint step = 1U << g_bit_storage(band->n_shown_strips); step > 0; step /= 2) {
    if (index + step < band->n_shown_strips && tl_band_strip(band, index + step)->y <= y)
      index += step;
  }
  return index;
}

char *
tl_band_full_title(const TlBand *band)
{
  if (band->owner_title)
    return g_strdup_printf("%s · %s", band->owner_title, band->title);
  return g_strjoin(" ", band->title, band->detail, NULL);
}

void
tl_band_list_tracks(const TlBand *band, GArray *tracks)
{
  for (guint i = 0; band->members && i < band->members->len; i++)
    tl_band_list_tracks(band->members->pdata[i], tracks);
  for (guint i = 0; band->strips && i < band->strips->len; i++) {
    const TlLane *lane = tl_band_strip(band, i)->lane;
    if (lane->depth == 0)
      g_array_append_val(tracks, lane->track);
  }
}

static bool
list_lanes_of_kinds(const TlBand *heading, guint kinds, GPtrArray *lanes)
{
  guint n_before = lanes->len;

  for (guint i = 0; i < heading->members->len; i++) {
    const TlBand *band = heading->members->pdata[i];
    for (guint j = 0; j < band->strips->len; j++) {
      const TlLane *lane = tl_band_strip(band, j)->lane;
      if (kinds & 1U << lane->kind)
        g_ptr_array_add(lanes, (gpointer)lane);
    }
  }
  return lanes->len > n_before;
}

void
tl_heading_list_busy_lanes(const TlBand *heading, GPtrArray *lanes)
{
  /* Without scheduling, the depth of the stacks shows more than whether anything is open. */
  if (!list_lanes_of_kinds(heading, 1U << TL_KIND_SCHED | 1U << TL_KIND_STATE, lanes))
    list_lanes_of_kinds(heading, ~(1U << TL_KIND_COUNTER), lanes);
}
