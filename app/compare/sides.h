/* The two things that a window compares, and how they become ready to draw. */
#pragma once

#include "analysis/compare/measure.h"
#include "opening.h"

typedef struct {
  /* They name it, and unless it has a scope they are loaded. */
  const char *const *paths;
  TlScope *scope;
} TlSideInput;

typedef struct {
  GStrv paths[TL_N_SIDES];
  /* They differ if the paths do. */
  char *titles[TL_N_SIDES];
  /* NULL for a side that has a scope, and for the second of a file that is given twice. */
  TlOpening *openings[TL_N_SIDES];
  /* tl_sides_prepare() fills in these, and the window takes the layouts. */
  TlScope *scopes[TL_N_SIDES];
  TlLayout *layouts[TL_N_SIDES];
} TlSides;

TlSides *tl_sides_new(TlSideInput before, TlSideInput after);
TlSides *tl_sides_ref(TlSides *sides);
void tl_sides_unref(TlSides *sides);

/* As tl_opening_progress(). */
double tl_sides_progress(gpointer data);
/* The run() of a TlJob whose input is a TlSides. It returns that same one, with no reference. */
gpointer tl_sides_prepare(gpointer data, GCancellable *cancellable, GError **error);
