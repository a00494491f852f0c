#pragma once

#include <cairo.h>
#include <glib.h>
#include <stdbool.h>

/* 0xRRGGBB */
typedef guint32 TlColour;

#define TL_N_HUES 24

typedef struct {
  TlColour background;
  /* Behind the ruler and the names of processes. */
  TlColour heading;
  TlColour border;
  TlColour grid;
  TlColour text;
  TlColour dim_text;
  TlColour accent;
  TlColour match;
  TlColour loss;
  TlColour running;
  TlColour runnable;
  TlColour blocked;
  TlColour asleep;
  /* The hues are equally light, so that this one colour is readable on them all. */
  TlColour label;
  TlColour hues[TL_N_HUES];
} TlPalette;

const TlPalette *tl_palette_get(bool dark, bool high_contrast);

/* The index of a name's hue, which is the same in every trace and view. @name can be NULL. */
guint tl_hue_of(const char *name);

/* From @under to @over, as @amount goes from 0 to 256. */
static inline TlColour
tl_colour_mix(TlColour under, TlColour over, guint amount)
{
  guint32 red_blue = (under & 0xff00ff) * (256 - amount) + (over & 0xff00ff) * amount;
  guint32 green = (under & 0xff00) * (256 - amount) + (over & 0xff00) * amount;

  return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

void tl_set_colour(cairo_t *cr, TlColour colour, double alpha);
