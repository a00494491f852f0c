/* Measures, shortens and draws one-line labels, thousands to a frame. */
#pragma once

#include <pango/pangocairo.h>
#include <stdbool.h>

typedef struct TlFont TlFont;

/* Without one, labels are measured and drawn as nothing. */
bool tl_font_any_installed(void);

/* @description has an absolute size. @scale is the number of device pixels to a unit. */
TlFont *tl_font_new(const PangoFontDescription *description, int scale);
void tl_font_free(TlFont *font);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFont, tl_font_free)

double tl_font_measure(TlFont *font, const char *text);

/* Returns @text, or as much of it as is worth reading in @width: without parameter lists, then
 * without namespaces, then without its middle. It can be empty, and lasts until the next call. */
const char *tl_font_shorten(TlFont *font, const char *text, double width);

/* Draws @text in the current colour, shortened to @width and centred on the height @middle.
 * Returns the width that it took. */
double tl_font_draw(TlFont *font, cairo_t *cr, const char *text, double x, double middle,
                    double width);
