/* Loads traces on a worker thread, ready to draw. */
#pragma once

#include "job.h"
#include "paint/layout.h"
#include "places.h"

#define TL_EXAMPLE_RESOURCE TL_RESOURCE_PATH "/example.json.gz"
/* Stands for the bundled example among paths. */
#define TL_EXAMPLE_PATH ("resource://" TL_EXAMPLE_RESOURCE)

/* Whether it can be read only once, and only by this process. */
bool tl_path_is_pipe(const char *path);
/* A short name for a tab. */
char *tl_paths_title(const char *const *paths);

typedef struct TlOpening TlOpening;

TlOpening *tl_opening_new(const char *const *paths);
/* Before it runs. With no shifts set, the traces get those that they last had together. */
void tl_opening_set_shift(TlOpening *opening, guint index, gint64 shift);
void tl_opening_set_symbol_folders(TlOpening *opening, const char *const *folders);
TlOpening *tl_opening_ref(TlOpening *opening);
void tl_opening_unref(TlOpening *opening);

const char *const *tl_opening_paths(const TlOpening *opening);
/* A TlProgressSource for any thread. It is negative while the size of the input is unknown. */
double tl_opening_progress(gpointer opening);

/* The run() of a TlJob whose input is a TlOpening. It returns a TlLayout. */
gpointer tl_opening_run(gpointer opening, GCancellable *cancellable, GError **error);
