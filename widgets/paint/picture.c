#include "paint/picture.h"

#include "notes/notebook.h"
#include "paint/choices.h"
#include "paint/flame/flame.h"
#include "paint/timeline.h"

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
