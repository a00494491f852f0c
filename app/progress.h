/* The bar and the Cancel button of a page named "loading" in a GtkStack.
 *
 * Signal:
 *   "cancel" */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_PROGRESS (tl_progress_get_type())
G_DECLARE_FINAL_TYPE(TlProgress, tl_progress, TL, PROGRESS, GtkBox)

/* Returns the share that is done, or a negative number while that is unknown. */
typedef double (*TlProgressSource)(gpointer work);

/* The page appears only at the first update, so that a quick load does not flash it. @work must
 * last until the next start or stop. */
void tl_progress_start(TlProgress *self, TlProgressSource source, gpointer work);
void tl_progress_stop(TlProgress *self);
