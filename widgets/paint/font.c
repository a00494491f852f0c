/* Laying out a label with Pango takes over ten microseconds, which a frame of labels cannot
 * afford. Widths therefore come from a table of characters, and only text that may need shaping
 * or another font goes through a layout. */
#include "paint/font.h"

#include "paint/svg.h"
#include "sql/value.h"

#include <math.h>

#define ELLIPSIS "…"
/* More bytes than any screen can show. */
#define MAX_LABEL_SIZE 1024
/* Fewer letters than this tell nothing. */
#define MIN_LETTERS 2
#define MIN_LETTERS_FOR_END 11

struct TlFont {
  PangoLayout *layout;
  PangoFont *font;
  /* It belongs to @font, and is NULL if no font is installed. */
  cairo_scaled_font_t *scaled;
  int scale;
  double baseline_from_middle;
  double ellipsis_width;
  double ascii_widths[128];
  /* In Pango units, plus 1. */
  GHashTable *other_widths;
  GString *label;
};

static int
measure_with_pango(TlFont *font, gunichar character)
{
  char text[6];
  int width;

  if (!font->scaled)
    return 0;
  pango_layout_set_text(font->layout, text, g_unichar_to_utf8(character, text));
  pango_layout_get_size(font->layout, &width, NULL);
  return width;
}

static inline double
character_width(TlFont *font, const char *at)
{
  if ((guchar)*at < 128)
    return font->ascii_widths[(guchar)*at];

  gunichar character = g_utf8_get_char(at);
  int width = GPOINTER_TO_INT(g_hash_table_lookup(font->other_widths, GUINT_TO_POINTER(character)));
  if (!width) {
    width = measure_with_pango(font, character) + 1;
    g_hash_table_insert(font->other_widths, GUINT_TO_POINTER(character), GINT_TO_POINTER(width));
  }
  return pango_units_to_double(width - 1);
}

static cairo_scaled_font_t *
scaled_font_of(PangoFont *font)
{
  return font ? pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font)) : NULL;
}

bool
tl_font_any_installed(void)
{
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  PangoFont *font = pango_context_load_font(context, pango_context_get_font_description(context));
  bool found = scaled_font_of(font) != NULL;

  g_clear_object(&font);
  g_object_unref(context);
  return found;
}

TlFont *
tl_font_new(const PangoFontDescription *description, int scale)
{
  TlFont *font = g_new0(TlFont, 1);
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();

  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_matrix(context, &(PangoMatrix){.xx = scale, .yy = scale});
  pango_context_set_round_glyph_positions(context, scale == 1);
  pango_context_set_font_description(context, description);

  font->layout = pango_layout_new(context);
  pango_layout_set_single_paragraph_mode(font->layout, TRUE);
  font->font = pango_context_load_font(context, description);
  font->scaled = scaled_font_of(font->font);
  g_object_unref(context);
  font->scale = scale;
  font->other_widths = g_hash_table_new(NULL, NULL);
  font->label = g_string_new(NULL);
  /* Centres the capitals, whatever room the font leaves above and below them. */
  font->baseline_from_middle =
      0.36 * pango_units_to_double(pango_font_description_get_size(description));
  font->ellipsis_width = character_width(font, ELLIPSIS);

  for (int character = 0; font->scaled && character < 128; character++) {
    cairo_text_extents_t extents;
    cairo_scaled_font_text_extents(
        font->scaled, (char[]){g_ascii_isprint(character) ? character : ' ', 0}, &extents);
    font->ascii_widths[character] = extents.x_advance;
  }
  return font;
}

void
tl_font_free(TlFont *font)
{
  g_object_unref(font->layout);
  g_clear_object(&font->font);
  g_hash_table_unref(font->other_widths);
  g_string_free(font->label, TRUE);
  g_free(font);
}

double
tl_font_measure(TlFont *font, const char *text)
{
  double width = 0;

  for (; *text; text = g_utf8_next_char(text))
    width += character_width(font, text);
  return width;
}

/* Unicode's noncharacters make Cairo fail a PDF, and two of them are not allowed in XML. */
static bool
is_noncharacter(gunichar character)
{
  return (character & 0xfffe) == 0xfffe || (character >= 0xfdd0 && character <= 0xfdef);
}

static void
copy_as_one_line(GString *label, const char *text)
{
  gsize size = strnlen(text, MAX_LABEL_SIZE);

  while (size > 0 && (text[size] & 0xc0) == 0x80)
    size--;
  g_string_truncate(label, 0);
  for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
    if (g_ascii_isprint(*at))
      g_string_append_c(label, *at);
    else if (is_noncharacter(g_utf8_get_char(at)))
      g_string_append(label, "\ufffd");
    else
      g_string_append_unichar(label,
                              tl_is_printable(g_utf8_get_char(at)) ? g_utf8_get_char(at) : ' ');
  }
}

/* "std::map<K, V>::find(K const&)" becomes "std::map::find". A bracket counts only straight after
 * a name, which leaves "(idle)", "IRQ (eth0)" and "a < b" alone. */
static void
drop_parameters(GString *label)
{
  gsize kept = 0;

  for (gsize at = 0; at < label->len; at++) {
    char opening = label->str[at];
    bool after_name =
        kept > 0 && (g_ascii_isalnum(label->str[kept - 1]) || label->str[kept - 1] == '_');

    if (after_name && (opening == '(' || opening == '<')) {
      char closing = opening == '(' ? ')' : '>';
      gsize end = at;
      for (int depth = 1; depth > 0 && ++end < label->len;)
        depth += (label->str[end] == opening) - (label->str[end] == closing);
      /* The bracket of a long name may close beyond the part that was copied. */
      if (end < label->len || label->len > MAX_LABEL_SIZE / 2) {
        at = end;
        continue;
      }
    }
    label->str[kept++] = opening;
  }
  g_string_truncate(label, kept);
}

/* Returns the end of the first namespace or folder in @text, or NULL. A space ends the search for
 * dots and slashes, but can be in a C++ name: "void (anonymous namespace)::run". */
static const char *
after_namespace(const char *text)
{
  bool in_first_word = true;

  for (const char *at = text; *at; at++) {
    const char *rest = NULL;

    in_first_word &= *at != ' ';
    if (at[0] == ':' && at[1] == ':')
      rest = at + 2;
    else if (in_first_word && (*at == '.' || *at == '/'))
      rest = at + 1;
    /* What follows must be a name, and not the "0" of "kworker/0" or the "c" of "main.c". */
    if (rest && (g_ascii_isalpha(*rest) || *rest == '_' || *rest == '~') && strnlen(rest, 4) == 4)
      return rest;
  }
  return NULL;
}

static void
drop_middle(TlFont *font, double width)
{
  GString *label = font->label;
  const char *head_end = label->str;
  const char *tail = label->str + label->len;
  guint n_letters = 0;
  /* The start says most. The end gets a letter in three, if that comes to enough to read. */
  bool keeps_end = width >= MIN_LETTERS_FOR_END * font->ascii_widths['n'];

  width -= font->ellipsis_width;
  for (; head_end < tail; n_letters++) {
    bool from_tail = keeps_end && n_letters % 3 == 1;
    const char *letter = from_tail ? g_utf8_prev_char(tail) : head_end;

    width -= character_width(font, letter);
    if (width < 0)
      break;
    if (from_tail)
      tail = letter;
    else
      head_end = g_utf8_next_char(head_end);
  }

  gssize at = head_end - label->str;
  g_string_insert(g_string_erase(label, at, tail - head_end), at, ELLIPSIS);
  if (n_letters < MIN_LETTERS)
    g_string_truncate(label, 0);
}

const char *
tl_font_shorten(TlFont *font, const char *text, double width)
{
  GString *label = font->label;

  copy_as_one_line(label, text);
  if (tl_font_measure(font, label->str) <= width)
    return label->str;

  drop_parameters(label);
  while (tl_font_measure(font, label->str) > width) {
    const char *rest = after_namespace(label->str);
    if (!rest) {
      drop_middle(font, width);
      break;
    }
    g_string_erase(label, 0, rest - label->str);
  }
  return label->str;
}

static bool
needs_layout(const char *text)
{
  for (; *text; text = g_utf8_next_char(text)) {
    if ((guchar)*text >= 128 && !g_str_has_prefix(text, ELLIPSIS))
      return true;
  }
  return false;
}

double
tl_font_draw(TlFont *font, cairo_t *cr, const char *text, double x, double middle, double width)
{
  const char *label = tl_font_shorten(font, text, width);
  if (!*label || !font->scaled)
    return 0;

  cairo_move_to(cr, round(x * font->scale) / font->scale,
                round((middle + font->baseline_from_middle) * font->scale) / font->scale);

  double used = tl_font_measure(font, label);
  if (tl_svg_draw_label(cr,
                        pango_context_get_font_description(pango_layout_get_context(font->layout)),
                        label, used))
    return used;
  if (needs_layout(label)) {
    pango_layout_set_text(font->layout, label, -1);
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(font->layout, 0));
  } else {
    cairo_set_scaled_font(cr, font->scaled);
    cairo_show_text(cr, label);
  }
  cairo_new_path(cr);
  return used;
}
