#pragma once

#include "paint/band.h"

/* Makes the bands of a trace, and appends their headings to @headings, the busiest first. */
TlShownTrace *tl_group_tracks(TlTrace *trace, TlViewport whole, GPtrArray *headings);
