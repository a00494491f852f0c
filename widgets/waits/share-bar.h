#pragma once

#include "analysis/waits/summary.h"

#include <gtk/gtk.h>

/* Returns a new bar with a part for each share of @summary, which must outlive it. A click on a
 * part activates "waits.reveal" with the index of its longest step. */
GtkWidget *tl_share_bar_new(const TlWaitSummary *summary);
