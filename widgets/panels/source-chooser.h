/* Chooses between slices and the samples of each unit, and for a profile with no times, a thread.
 * It shows only the choices that the trace has, and emits "changed" when the user makes one. */
#pragma once

#include "analysis/call-sources.h"

#include <gtk/gtk.h>

#define TL_TYPE_SOURCE_CHOOSER (tl_source_chooser_get_type())
G_DECLARE_FINAL_TYPE(TlSourceChooser, tl_source_chooser, TL, SOURCE_CHOOSER, GtkBox)

GtkWidget *tl_source_chooser_new(const TlTrace *trace);

/* Returns false until the user has chosen one. */
bool tl_source_chooser_get_source(TlSourceChooser *self, TlCallSource *source);
/* Returns a reference to @scope, or to that of the chosen thread. */
TlScope *tl_source_chooser_narrow(TlSourceChooser *self, TlScope *scope);

/* @offers are the trace's TlCallOffer items. */
void tl_source_chooser_show(TlSourceChooser *self, const TlTrace *trace, GArray *offers,
                            TlCallSource shown);
