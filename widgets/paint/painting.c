#include "paint/painting.h"

#include "paint/font.h"
#include "paint/svg.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

const char *const tl_picture_endings[TL_N_PICTURE_FORMATS] = {
    [TL_PICTURE_PNG] = ".png", [TL_PICTURE_SVG] = ".svg", [TL_PICTURE_PDF] = ".pdf"};

bool
tl_picture_format_of(const char *path, TlPictureFormat *format)
{
  const char *ending = path ? strrchr(path, '.') : NULL;

  for (TlPictureFormat each = 0; ending && each < TL_N_PICTURE_FORMATS; each++)
    if (g_ascii_strcasecmp(ending, tl_picture_endings[each]) == 0) {
      *format = each;
      return true;
    }
  return false;
}

static cairo_status_t
append_bytes(void *bytes, const unsigned char *data, unsigned int size)
{
  g_byte_array_append(bytes, data, size);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface(TlPictureFormat format, int width, int height, GByteArray *bytes)
{
  if (format == TL_PICTURE_PNG)
    return cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  if (format == TL_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream(append_bytes, bytes, width, height);

  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream(append_bytes, bytes, width, height);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

static cairo_status_t
paint_surface(const TlPainting *painting, cairo_surface_t *surface)
{
  g_auto(TlCanvas) canvas;

  tl_canvas_init(&canvas, surface, painting->width, painting->height, painting->scale);
  painting->paint(&canvas, painting->data);
  return cairo_status(canvas.cr);
}

/* Cairo writes SVG and PDF only as their surface is finished, so that can fail too. */
static cairo_status_t
write_surface(cairo_surface_t *surface, TlPictureFormat format, GByteArray *bytes)
{
  if (format == TL_PICTURE_PNG)
    return cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
  cairo_surface_finish(surface);
  return cairo_surface_status(surface);
}

GBytes *
tl_painting_render(const TlPainting *painting, TlPictureFormat format, GError **error)
{
  if (!tl_font_any_installed()) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("a picture needs a font, and none is installed"));
    return NULL;
  }

  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = create_surface(format, painting->width * painting->scale,
                                            painting->height * painting->scale, bytes);
  g_autoptr(TlSvgLabels) labels = format == TL_PICTURE_SVG ? tl_svg_labels_new(surface) : NULL;
  cairo_status_t status = cairo_surface_status(surface);

  if (status == CAIRO_STATUS_SUCCESS)
    status = paint_surface(painting, surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = write_surface(surface, format, bytes);
  cairo_surface_destroy(surface);
  if (status != CAIRO_STATUS_SUCCESS) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, cairo_status_to_string(status));
    return NULL;
  }
  return labels ? tl_svg_labels_insert(labels, (const char *)bytes->data, bytes->len)
                : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
