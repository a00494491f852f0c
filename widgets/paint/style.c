#include "paint/style.h"

static TlFont *
make_font(const TlStyle *style, const char *family, double pixels, PangoWeight weight)
{
  PangoFontDescription *description = pango_font_description_new();

  pango_font_description_set_family(description, family);
  pango_font_description_set_weight(description, weight);
  pango_font_description_set_absolute_size(description, pixels * style->text_scale * PANGO_SCALE);

  TlFont *font = tl_font_new(description, style->scale);
  pango_font_description_free(description);
  return font;
}

TlStyle *
tl_style_new(const TlPalette *palette, const char *font_family, double text_scale, int scale)
{
  TlStyle *style = g_new(TlStyle, 1);

  *style = (TlStyle){.palette = palette, .scale = scale, .text_scale = text_scale};
  style->small = make_font(style, font_family, 12, PANGO_WEIGHT_NORMAL);
  style->regular = make_font(style, font_family, 13, PANGO_WEIGHT_NORMAL);
  style->bold = make_font(style, font_family, 13, PANGO_WEIGHT_BOLD);
  return style;
}

void
tl_style_free(TlStyle *style)
{
  tl_font_free(style->small);
  tl_font_free(style->regular);
  tl_font_free(style->bold);
  g_free(style);
}
