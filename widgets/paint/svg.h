/* Real text in SVG, where Cairo writes only the outlines of glyphs.
 *
 * Each label is drawn as a numbered stroke, which Cairo orders and clips like any other, and the
 * strokes are then replaced by text elements. */
#pragma once

#include <pango/pangocairo.h>
#include <stdbool.h>

typedef struct TlSvgLabels TlSvgLabels;

/* From now on, labels on that SVG surface come here. They must outlive its drawing. */
TlSvgLabels *tl_svg_labels_new(cairo_surface_t *surface);
void tl_svg_labels_free(TlSvgLabels *labels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSvgLabels, tl_svg_labels_free)

/* Draws a label from the current point, in the current colour. Returns false, and does nothing, on
 * any other surface. */
bool tl_svg_draw_label(cairo_t *cr, const PangoFontDescription *font, const char *text,
                       double width);

/* Returns the finished surface's @document, with the labels in it. */
GBytes *tl_svg_labels_insert(const TlSvgLabels *labels, const char *document, gsize size);
