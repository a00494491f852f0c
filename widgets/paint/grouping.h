#pragma once

#include "paint/layout.h"

/* Makes the bands of a trace, and appends their headings to @headings, the busiest first. */
TlShownTrace *tl_group_tracks(TlTrace *trace, TlViewport whole, GPtrArray *headings);

void tl_shown_trace_free(TlShownTrace *shown);
void tl_band_update_filter_key(TlBand *band);
void tl_band_free(TlBand *band);

/* Appends the lanes that tell how busy a heading's members are. */
void tl_heading_list_busy_lanes(const TlBand *heading, GPtrArray *lanes);
