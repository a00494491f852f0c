#include "paint/svg.h"

#include <math.h>

/* A stroke's number is in its miter limit, which Cairo writes even when it has no effect. */
#define NUMBER_PROPERTY "stroke-miterlimit"
#define FIRST_NUMBER 1000

struct TlSvgLabels {
  GPtrArray *elements;
};

static const cairo_user_data_key_t labels_key;

TlSvgLabels *
tl_svg_labels_new(cairo_surface_t *surface)
{
  TlSvgLabels *labels = g_new(TlSvgLabels, 1);

  labels->elements = g_ptr_array_new_with_free_func(g_free);
  cairo_surface_set_user_data(surface, &labels_key, labels, NULL);
  return labels;
}

void
tl_svg_labels_free(TlSvgLabels *labels)
{
  g_ptr_array_unref(labels->elements);
  g_free(labels);
}

static void
append_number(GString *element, const char *attribute, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf(element, " %s=\"%s\"", attribute,
                         g_ascii_formatd(digits, sizeof digits, "%.6g", number));
}

static void
append_colour(GString *element, cairo_pattern_t *source)
{
  double red = 0;
  double green = 0;
  double blue = 0;
  double alpha = 1;

  cairo_pattern_get_rgba(source, &red, &green, &blue, &alpha);
  g_string_append_printf(element, " fill=\"#%02x%02x%02x\"", (guint)lround(red * 255),
                         (guint)lround(green * 255), (guint)lround(blue * 255));
  if (alpha < 1)
    append_number(element, "fill-opacity", alpha);
}

static void
append_escaped(GString *element, const char *text)
{
  g_autofree char *escaped = g_markup_escape_text(text, -1);

  g_string_append(element, escaped);
}

/* CSS drops the whole list for an unquoted name such as "Source Sans 3". */
static void
append_families(GString *element, const PangoFontDescription *font)
{
  g_auto(GStrv) families = g_strsplit(pango_font_description_get_family(font), ",", -1);

  g_string_append(element, " font-family=\"");
  for (char **family = families; *family; family++) {
    g_string_append_c(element, '\'');
    append_escaped(element, g_strdelimit(g_strstrip(*family), "'\\", ' '));
    g_string_append(element, "', ");
  }
  g_string_append(element, "sans-serif\"");
}

static char *
make_element(cairo_t *cr, const PangoFontDescription *font, const char *text, double width)
{
  GString *element = g_string_new("<text xml:space=\"preserve\"");
  double scale;
  double x;
  double y;

  cairo_surface_get_device_scale(cairo_get_target(cr), &scale, NULL);
  cairo_get_current_point(cr, &x, &y);
  cairo_user_to_device(cr, &x, &y);
  append_number(element, "x", x * scale);
  append_number(element, "y", y * scale);
  /* A viewer that lacks the font must still keep the label within its box. */
  append_number(element, "textLength", width * scale);
  append_number(element, "font-size",
                pango_units_to_double(pango_font_description_get_size(font)) * scale);
  append_number(element, "font-weight", pango_font_description_get_weight(font));
  append_colour(element, cairo_get_source(cr));
  append_families(element, font);
  g_string_append(element, " lengthAdjust=\"spacingAndGlyphs\">");
  append_escaped(element, text);
  g_string_append(element, "</text>");
  return g_string_free(element, FALSE);
}

bool
tl_svg_draw_label(cairo_t *cr, const PangoFontDescription *font, const char *text, double width)
{
  TlSvgLabels *labels = cairo_surface_get_user_data(cairo_get_target(cr), &labels_key);
  if (!labels)
    return false;

  cairo_save(cr);
  cairo_set_miter_limit(cr, FIRST_NUMBER + labels->elements->len);
  g_ptr_array_add(labels->elements, make_element(cr, font, text, width));

  /* Cairo drops the parts of a clip that the stroke does not reach. */
  cairo_set_line_width(cr, 2 * pango_units_to_double(pango_font_description_get_size(font)));
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_SQUARE);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_rel_line_to(cr, MAX(width, 1), 0);
  cairo_stroke(cr);
  cairo_restore(cr);
  return true;
}

/* The element that takes the place of the one from @start to @end, or NULL. */
static const char *
find_label(const TlSvgLabels *labels, const char *start, const char *end)
{
  const char *property = g_strstr_len(start, end - start, NUMBER_PROPERTY);
  guint64 number =
      property ? g_ascii_strtoull(property + strcspn(property, G_CSET_DIGITS), NULL, 10) : 0;

  return number - FIRST_NUMBER < labels->elements->len
             ? labels->elements->pdata[number - FIRST_NUMBER]
             : NULL;
}

GBytes *
tl_svg_labels_insert(const TlSvgLabels *labels, const char *document, gsize size)
{
  GString *result = g_string_sized_new(size);

  for (const char *at = document, *end; at < document + size; at = end) {
    end = memchr(at, '>', document + size - at);
    end = end ? end + 1 : document + size;

    const char *label = find_label(labels, at, end);
    if (label)
      g_string_append(g_string_append_c(result, '\n'), label);
    else
      g_string_append_len(result, at, end - at);
  }
  return g_string_free_to_bytes(result);
}
