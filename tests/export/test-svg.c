#include "paint/painting.h"
#include "paint/style.h"
#include "traces.h"

#include <libxml/parser.h>

#define HOSTILE "</text><script>&amp;\"\033\xef\xbf\xbf é"

/* A label, a box over it, and a label that a clip cuts; all in the lower half. */
static void
paint(TlCanvas *whole, gconstpointer data)
{
  g_autoptr(TlStyle) style =
      tl_style_new(tl_palette_get(false, false), "A \"font\" 3, It's", 1, whole->scale);
  g_auto(TlCanvas) canvas;

  tl_canvas_init_part(&canvas, whole, 50, 100);
  cairo_set_source_rgb(canvas.cr, 1, 0, 0);
  tl_font_draw(style->regular, canvas.cr, HOSTILE, 10, 10, 500);
  tl_canvas_fill(&canvas, 0, 0, 50, 20, 0x00ff00);
  tl_canvas_clip(&canvas, 30, 40);
  tl_font_draw(style->bold, canvas.cr, "clipped", 10, 40, 500);
}

/* Its text elements, and the shapes between them. */
static void
describe(const xmlNode *node, bool clipped, GString *out)
{
  for (; node; node = node->next) {
    if (xmlStrEqual(node->name, BAD_CAST "text") && node->type == XML_ELEMENT_NODE) {
      xmlChar *text = xmlNodeGetContent(node);
      xmlChar *left = xmlGetProp(node, BAD_CAST "x");
      xmlChar *baseline = xmlGetProp(node, BAD_CAST "y");

      g_string_append_printf(out, "[%s at %s, %d%s]", text, left,
                             (int)g_ascii_strtod((char *)baseline, NULL) / 20,
                             clipped ? ", clipped" : "");
      xmlFree(text);
      xmlFree(left);
      xmlFree(baseline);
    } else if (xmlStrEqual(node->name, BAD_CAST "rect") ||
               xmlStrEqual(node->name, BAD_CAST "path")) {
      g_string_append(out, "[shape]");
    } else if (xmlStrEqual(node->name, BAD_CAST "g") || xmlStrEqual(node->name, BAD_CAST "svg")) {
      describe(node->children, clipped || xmlHasProp(node, BAD_CAST "clip-path"), out);
    }
  }
}

static void
test_labels_are_text(void)
{
  g_autoptr(GBytes) bytes =
      tl_painting_render(&(TlPainting){600, 100, 2, paint}, TL_PICTURE_SVG, NULL);
  xmlDoc *document = xmlReadMemory(g_bytes_get_data(bytes, NULL), (int)g_bytes_get_size(bytes),
                                   NULL, NULL, XML_PARSE_NONET);
  g_autoptr(GString) found = g_string_new(NULL);

  g_assert_nonnull(document);
  describe(xmlDocGetRootElement(document), false, found);
  g_assert_cmpstr(found->str, ==,
                  "[</text><script>&amp;\" \ufffd é at 20, 6][shape][clipped at 20, 9, clipped]");
  xmlFreeDoc(document);
  g_assert_nonnull(g_strstr_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                "font-family=\"'A &quot;font&quot; 3', 'It s', sans-serif\""));
}

static void
test_no_font_is_installed(void)
{
  g_autoptr(GError) error = NULL;

  if (!g_test_subprocess()) {
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    return;
  }
  g_assert_true(g_file_set_contents(test_path("fonts.conf"), "<fontconfig/>", -1, NULL));
  g_setenv("FONTCONFIG_FILE", test_path("fonts.conf"), TRUE);
  /* Pango has its own say about it. */
  g_log_set_always_fatal(G_LOG_LEVEL_ERROR);

  g_autoptr(TlStyle) style = tl_style_new(tl_palette_get(false, false), "Sans", 1, 1);
  g_assert_cmpfloat(tl_font_measure(style->regular, "café"), ==, 0);
  g_assert_null(tl_painting_render(&(TlPainting){600, 100, 1, paint}, TL_PICTURE_SVG, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/svg/labels-are-text", test_labels_are_text);
  g_test_add_func("/svg/no-font-is-installed", test_no_font_is_installed);
  return g_test_run();
}
