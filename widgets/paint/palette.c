#include "paint/palette.h"

#include <math.h>

static const TlPalette light_palette = {
    .background = 0xffffff,
    .heading = 0xf4f4f5,
    .border = 0xdededf,
    .grid = 0xf0f0f1,
    .text = 0x2a2a2e,
    .dim_text = 0x6e6e75,
    .accent = 0x1c71d8,
    .match = 0xe5a50a,
    .loss = 0xe01b24,
    .running = 0x2ba56c,
    .runnable = 0x4a90e8,
    .blocked = 0xe66100,
    .asleep = 0xcfcfd3,
    .label = 0x17171a,
};

static const TlPalette dark_palette = {
    .background = 0x1e1e1e,
    .heading = 0x2a2a2b,
    .border = 0x3c3c3e,
    .grid = 0x29292a,
    .text = 0xededee,
    .dim_text = 0xa3a3a8,
    .accent = 0x78aeed,
    .match = 0xf6d32d,
    .loss = 0xff7b63,
    .running = 0x3fb67e,
    .runnable = 0x62a0ea,
    .blocked = 0xffa348,
    .asleep = 0x4d4d52,
    .label = 0xffffff,
};

static guint32
encode_srgb(double linear)
{
  double value = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;

  return (guint32)lround(CLAMP(value, 0, 1) * 255);
}

/* In Björn Ottosson's Oklab space, colours of one lightness look equally light. */
static TlColour
from_oklch(double lightness, double chroma, double angle)
{
  double a = chroma * cos(angle);
  double b = chroma * sin(angle);
  double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  return encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
         encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
         encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

static TlPalette
make_palette(bool dark, bool high_contrast)
{
  TlPalette palette = dark ? dark_palette : light_palette;

  for (guint i = 0; i < TL_N_HUES; i++) {
    /* Every other hue is a little deeper, so that neighbours on the wheel can be told apart. */
    double lightness = (dark ? 0.525 : 0.83) - 0.06 * (i % 2);
    palette.hues[i] = from_oklch(lightness, dark ? 0.09 : 0.095, 2 * G_PI * i / TL_N_HUES);
  }
  if (high_contrast) {
    palette.border = palette.asleep = palette.dim_text;
    palette.dim_text = palette.text = palette.label;
  }
  return palette;
}

const TlPalette *
tl_palette_get(bool dark, bool high_contrast)
{
  static TlPalette palettes[4];
  static gsize made;

  if (g_once_init_enter(&made)) {
    for (guint i = 0; i < G_N_ELEMENTS(palettes); i++)
      palettes[i] = make_palette(i & 1, i & 2);
    g_once_init_leave(&made, 1);
  }
  return &palettes[dark + 2 * high_contrast];
}

guint
tl_hue_of(const char *name)
{
  /* The multiplication spreads names that differ only in their last letter. */
  guint32 hash = name ? g_str_hash(name) * 2654435761U : 0;

  return (guint64)hash * TL_N_HUES >> 32;
}

void
tl_set_colour(cairo_t *cr, TlColour colour, double alpha)
{
  cairo_set_source_rgba(cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                        (colour & 0xff) / 255.0, alpha);
}
