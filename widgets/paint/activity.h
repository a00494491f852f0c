/* How busy many lanes are together over time, for a folded process and for the overview. */
#pragma once

#include "paint/viewport.h"
#include "store/lane.h"

typedef struct TlActivity TlActivity;

/* Takes @lanes, an array of TlLane pointers. This reads them all, so it belongs on a worker. */
TlActivity *tl_activity_new(GPtrArray *lanes, TlViewport whole);
void tl_activity_free(TlActivity *activity);

/* Fills @levels with a value from 0 to 1 for each of @n_columns equal parts of @view. It is above
 * 0 wherever anything happens, however briefly. */
void tl_activity_measure(const TlActivity *activity, TlViewport view, float *levels, int n_columns);
