/* The colours, fonts and sizes that everything is painted with. It belongs to one thread. */
#pragma once

#include "paint/font.h"
#include "paint/palette.h"

#define TL_DEFAULT_FONT_FAMILY "Cantarell, Sans"

typedef struct {
  const TlPalette *palette;
  /* For labels on boxes and on the ruler, for the names of tracks, and for headings. */
  TlFont *small;
  TlFont *regular;
  TlFont *bold;
  /* Device pixels to a unit. */
  int scale;
  /* 1 unless the user has chosen larger text. Heights and margins grow with it. */
  double text_scale;
} TlStyle;

TlStyle *tl_style_new(const TlPalette *palette, const char *font_family, double text_scale,
                      int scale);
void tl_style_free(TlStyle *style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStyle, tl_style_free)

/* The height of a box with a label, with the gap under it, at a text scale of 1. */
#define TL_LANE_HEIGHT 18
#define TL_LABEL_PADDING 3
#define TL_MIN_LABELLED_WIDTH 26
/* Of 256: how much of its colour a box keeps while others stand out. */
#define TL_DIMMED 56

static inline int
tl_style_size(const TlStyle *style, int size)
{
  return (int)(size * style->text_scale + 0.5);
}
