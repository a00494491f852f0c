#include "paint/picture.h"

#include "notes/notebook.h"
#include "paint/choices.h"
#include "paint/flame/flame.h"
#include "paint/svg.h"
#include "paint/timeline.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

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

GBytes *
tl_painting_render(const TlPainting *painting, TlPictureFormat format, GError **error)
{
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = create_surface(format, painting->width * painting->scale,
                                            painting->height * painting->scale, bytes);
  g_autoptr(TlSvgLabels) labels = format == TL_PICTURE_SVG ? tl_svg_labels_new(surface) : NULL;

  if (cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS) {
    g_auto(TlCanvas) canvas;

    tl_canvas_init(&canvas, surface, painting->width, painting->height, painting->scale);
    painting->paint(&canvas, painting->data);
  }

  cairo_status_t status = format == TL_PICTURE_PNG
                              ? cairo_surface_write_to_png_stream(surface, append_bytes, bytes)
                              : cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  if (status != CAIRO_STATUS_SUCCESS) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, cairo_status_to_string(status));
    return NULL;
  }
  return labels ? tl_svg_labels_insert(labels, (const char *)bytes->data, bytes->len)
                : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

/* A trace, as it first opens */

static void
paint_part(const TlCanvas *whole, int top, const TlScene *scene,
           void (*paint)(TlCanvas *, const TlScene *))
{
  g_auto(TlCanvas) part;

  tl_canvas_init_part(&part, whole, top, top + scene->height);
  paint(&part, scene);
}

static void
paint_timeline(TlCanvas *canvas, const TlStyle *style, TlScope *scope, const TlNotes *notes)
{
  g_autoptr(TlLayout) layout = tl_layout_new(scope->trace);
  TlScene scene = {
      .layout = layout,
      .style = style,
      .width = canvas->width,
      .height = TL_OVERVIEW_HEIGHT,
      .view = layout->whole,
  };

  if (notes)
    layout->notes = tl_notes_place(notes, scope->trace);
  if (notes && notes->view) {
    tl_layout_apply_choices(layout, notes->view);
    scene.view = tl_saved_viewport(notes->view, layout);
    scene.scroll =
        (int)CLAMP(layout->scrolling_height - canvas->height / 2, 0, notes->view->scroll);
  }
  if (scope->ranged)
    scene.view = tl_viewport_around(scope->from, scope->to, 0);

  paint_part(canvas, 0, &scene, tl_paint_overview);
  scene.height = canvas->height - TL_OVERVIEW_HEIGHT;
  paint_part(canvas, TL_OVERVIEW_HEIGHT, &scene, tl_paint_timeline);
}

typedef struct {
  const TlPicture *picture;
  TlScope *scope;
} Subject;

static void
paint_subject(TlCanvas *canvas, gconstpointer data)
{
  const Subject *subject = data;
  g_autoptr(TlStyle) style =
      tl_style_new(tl_palette_get(subject->picture->dark, false), TL_DEFAULT_FONT_FAMILY, 1, 1);

  if (subject->picture->view == TL_PICTURE_TIMELINE)
    paint_timeline(canvas, style, subject->scope, subject->picture->notes);
  else
    tl_paint_default_flame(canvas, style, subject->scope);
}

GBytes *
tl_picture_render(const TlPicture *picture, TlScope *scope, GError **error)
{
  Subject subject = {picture, scope};

  return tl_painting_render(
      &(TlPainting){picture->width, picture->height, 1, paint_subject, &subject}, picture->format,
      error);
}
