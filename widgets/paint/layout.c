#include "paint/layout.h"

#include "paint/grouping.h"

#include <glib/gi18n-lib.h>

#define MARGIN_AROUND_TRACE 0.005

static TlActivity *
measure_overview(const TlLayout *layout)
{
  const TlLanes *cpus = &tl_layout_trace(layout)->kinds[TL_KIND_SCHED];
  GPtrArray *lanes = g_ptr_array_new();

  for (guint32 i = 0; i < cpus->n_lanes; i++)
    g_ptr_array_add(lanes, &cpus->lanes[i]);
  for (guint i = 0; i < layout->headings->len && cpus->n_lanes == 0; i++)
    tl_heading_list_busy_lanes(layout->headings->pdata[i], lanes);
  return tl_activity_new(lanes, layout->whole);
}

TlLayout *
tl_layout_new(TlTrace *trace)
{
  TlLayout *layout = g_new(TlLayout, 1);
  const TlLanes *samples = &trace->kinds[TL_KIND_SAMPLE];
  gint64 end = trace->end;

  /* The last sample is drawn for a whole period. */
  for (guint32 i = 0; i < samples->n_lanes; i++)
    end = MAX(end, tl_item_end((TlItem){&samples->lanes[i], samples->lanes[i].n_rows - 1}));

  *layout = (TlLayout){
      .traces = g_ptr_array_new_with_free_func((GDestroyNotify)tl_shown_trace_free),
      .headings = g_ptr_array_new_with_free_func((GDestroyNotify)tl_band_free),
      .whole = tl_viewport_around(trace->start, end, MARGIN_AROUND_TRACE),
      .text_scale = 1,
      .bands = g_ptr_array_new(),
  };
  g_ptr_array_add(layout->traces, tl_group_tracks(trace, layout->whole, layout->headings));
  layout->overview = measure_overview(layout);

  g_autoptr(GPtrArray) bands = tl_layout_list_bands(layout);
  for (guint i = 0; i < bands->len; i++)
    ((TlBand *)bands->pdata[i])->folded_at_first = ((TlBand *)bands->pdata[i])->folded;
  tl_layout_arrange(layout);
  return layout;
}

void
tl_layout_free(TlLayout *layout)
{
  tl_activity_free(layout->overview);
  g_ptr_array_unref(layout->bands);
  g_clear_pointer(&layout->notes, g_ptr_array_unref);
  g_ptr_array_unref(layout->headings);
  g_ptr_array_unref(layout->traces);
  g_free(layout->filter);
  g_free(layout);
}

void
tl_layout_add_tracks(TlLayout *layout, TlTrace *tracks)
{
  guint first = layout->headings->len;

  g_ptr_array_add(layout->traces, tl_group_tracks(tracks, layout->whole, layout->headings));
  for (guint i = first; i < layout->headings->len; i++) {
    TlBand *heading = layout->headings->pdata[i];

    g_free(heading->title);
    heading->title = g_strdup(_("From SQL"));
    tl_band_update_filter_key(heading);
    for (guint j = 0; j < heading->members->len; j++)
      ((TlBand *)heading->members->pdata[j])->pinned = true;
  }
  tl_layout_arrange(layout);
}

static void
append_band(TlLayout *layout, TlBand *band, int *height)
{
  tl_band_resize(band, layout->text_scale);
  band->visible = true;
  band->index = layout->bands->len;
  band->y = *height;
  *height = MIN(*height + band->height, TL_MAX_HEIGHT);
  g_ptr_array_add(layout->bands, band);
}

static bool
passes_filter(const TlLayout *layout, const TlBand *band)
{
  return !layout->filter || strstr(band->filter_key, layout->filter);
}

static void
append_group(TlLayout *layout, TlBand *heading)
{
  bool whole_group = passes_filter(layout, heading);

  heading->visible = false;
  for (guint i = 0; i < heading->members->len; i++) {
    TlBand *band = heading->members->pdata[i];

    band->visible = band->pinned;
    if (band->pinned || !(whole_group || passes_filter(layout, band)))
      continue;
    if (!heading->visible)
      append_band(layout, heading, &layout->scrolling_height);
    if (!heading->folded)
      append_band(layout, band, &layout->scrolling_height);
  }
}

void
tl_layout_arrange(TlLayout *layout)
{
  g_ptr_array_set_size(layout->bands, 0);
  layout->pinned_height = layout->scrolling_height = 0;

  for (guint i = 0; i < layout->headings->len; i++) {
    const GPtrArray *members = ((TlBand *)layout->headings->pdata[i])->members;
    for (guint j = 0; j < members->len; j++) {
      if (((TlBand *)members->pdata[j])->pinned)
        append_band(layout, members->pdata[j], &layout->pinned_height);
    }
  }
  layout->n_pinned = layout->bands->len;
  for (guint i = 0; i < layout->headings->len; i++)
    append_group(layout, layout->headings->pdata[i]);
}

void
tl_layout_set_filter(TlLayout *layout, const char *text)
{
  bool had_filter = layout->filter != NULL;

  g_free(layout->filter);
  layout->filter = text && *text ? g_utf8_casefold(text, -1) : NULL;

  /* Whoever filters wants to see the matches, and afterwards the folds as they were. */
  for (guint i = 0; i < layout->headings->len && (layout->filter || had_filter); i++) {
    TlBand *heading = layout->headings->pdata[i];
    bool was_folded = had_filter ? heading->opened_by_filter : heading->folded;

    heading->folded = was_folded && !layout->filter;
    heading->opened_by_filter = was_folded && layout->filter;
  }
  tl_layout_arrange(layout);
}

bool
tl_layout_expose(TlLayout *layout, TlBand *band, guint32 strip)
{
  if (band->visible && strip < band->n_shown_strips)
    return false;

  if (!band->pinned && !passes_filter(layout, band) && !passes_filter(layout, band->heading))
    tl_layout_set_filter(layout, NULL);
  band->heading->folded &= band->pinned;
  band->folded &= strip < tl_band_count_folded_strips(band);
  tl_layout_arrange(layout);
  return true;
}

GPtrArray *
tl_layout_list_bands(const TlLayout *layout)
{
  GPtrArray *bands = g_ptr_array_new();

  for (guint i = 0; i < layout->headings->len; i++) {
    TlBand *heading = layout->headings->pdata[i];
    g_ptr_array_add(bands, heading);
    g_ptr_array_extend(bands, heading->members, NULL, NULL);
  }
  return bands;
}

TlTrackPlace
tl_layout_find_lane(const TlLayout *layout, const TlLane *lane)
{
  for (guint i = 0; i < layout->traces->len; i++) {
    const TlShownTrace *shown = layout->traces->pdata[i];
    const TlTrace *trace = shown->trace;

    if (lane->track < trace->track_limit &&
        trace->tracks[lane->track].lanes == lane - lane->depth) {
      TlTrackPlace place = shown->places[lane->track];
      return (TlTrackPlace){place.band, place.strip + lane->depth};
    }
  }
  g_return_val_if_reached((TlTrackPlace){0});
}

TlBand *
tl_layout_find_owner(const TlLayout *layout, TlOwner owner)
{
  g_autoptr(GPtrArray) bands = tl_layout_list_bands(layout);
  TlBand *of_cpu = NULL;

  for (guint i = 0; i < bands->len; i++) {
    TlBand *band = bands->pdata[i];
    if (owner.utid && band->owner.utid == owner.utid)
      return band;
    if (!of_cpu && owner.cpu != TL_NO_CPU && band->owner.cpu == owner.cpu)
      of_cpu = band;
  }
  return of_cpu;
}

guint
tl_layout_band_index_at(const TlLayout *layout, guint first, guint end, int y)
{
  while (end - first > 1) {
    guint middle = first + (end - first) / 2;
    if (((const TlBand *)layout->bands->pdata[middle])->y <= y)
      first = middle;
    else
      end = middle;
  }
  return first;
}
