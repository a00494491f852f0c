#include "paint/flags.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define POLE_WIDTH 2
#define PADDING 5
#define MIN_WIDTH 10
#define MAX_LABEL_WIDTH 360
/* Out of 256. */
#define TINT 72

typedef struct {
  const TlNote *note;
  /* Of its times, which can be just out of view. */
  int start;
  int end;
  int left;
  int label_width;
  int right;
} Flag;

static int
near_x(const TlScene *scene, gint64 ts)
{
  double x = floor(tl_scene_x(scene, ts));

  return (int)CLAMP(x, tl_scene_lanes_left(scene) - 1, scene->width);
}

/* The Flag items in view, last first. A label ends where the next flag begins. */
static GArray *
place_flags(const TlScene *scene)
{
  const GPtrArray *notes = scene->layout->notes;
  GArray *flags = g_array_new(FALSE, FALSE, sizeof(Flag));
  int lanes_left = tl_scene_lanes_left(scene);
  int limit = scene->width;

  for (guint i = notes ? notes->len : 0; i-- > 0;) {
    const TlNote *note = notes->pdata[i];
    Flag flag = {note, near_x(scene, note->ts), near_x(scene, note->ts + note->dur)};

    flag.left = MAX(flag.start, lanes_left);
    if (flag.end < lanes_left || flag.start >= scene->width || (flag.left == limit && !note->dur))
      continue;

    double wanted = tl_font_measure(scene->style->small, note->text) + POLE_WIDTH + 2 * PADDING;
    flag.label_width = (int)fmin(fmin(ceil(wanted), MAX_LABEL_WIDTH), limit - flag.left);
    flag.right = MAX(flag.left + MAX(flag.label_width, MIN_WIDTH), flag.end);
    limit = flag.left;
    g_array_append_val(flags, flag);
  }
  return flags;
}

static void
paint_pole(TlCanvas *canvas, const TlScene *scene, int x, TlRows rows)
{
  const TlPalette *palette = scene->style->palette;

  if (x >= tl_scene_lanes_left(scene)) {
    tl_canvas_fill(canvas, x, rows.top, POLE_WIDTH, rows.bottom - rows.top, palette->match);
    tl_canvas_fill(canvas, x, rows.bottom, 1, scene->height - rows.bottom, palette->match);
  }
}

static void
paint_flag(TlCanvas *canvas, const TlScene *scene, const Flag *flag, TlRows rows)
{
  const TlPalette *palette = scene->style->palette;
  int text_left = flag->left + POLE_WIDTH + PADDING;

  tl_canvas_fill(canvas, flag->left, rows.top, flag->right - flag->left, rows.bottom - rows.top,
                 tl_colour_mix(palette->background, palette->match, TINT));
  paint_pole(canvas, scene, flag->start, rows);
  if (flag->note->dur) {
    tl_canvas_fill(canvas, flag->left, rows.bottom - POLE_WIDTH, flag->end - flag->left, POLE_WIDTH,
                   palette->match);
    paint_pole(canvas, scene, flag->end, (TlRows){rows.bottom, rows.bottom});
  }
  tl_set_colour(canvas->cr, palette->text, 1);
  tl_font_draw(scene->style->small, canvas->cr, flag->note->text, text_left,
               (rows.top + rows.bottom) / 2.0 - 1,
               flag->left + flag->label_width - PADDING - text_left);
}

void
tl_paint_flags(TlCanvas *canvas, const TlScene *scene)
{
  const TlPalette *palette = scene->style->palette;
  TlRows row = tl_scene_flag_rows(scene);
  if (row.top == row.bottom)
    return;

  g_autoptr(GArray) flags = place_flags(scene);
  tl_canvas_clip(canvas, row.top, scene->height);
  tl_canvas_fill(canvas, 0, row.top, scene->width, row.bottom - row.top, palette->background);
  tl_canvas_fill(canvas, 0, row.bottom - 1, scene->width, 1, palette->border);
  tl_set_colour(canvas->cr, palette->dim_text, 1);
  tl_font_draw(scene->style->small, canvas->cr, _("Notes"), 10, (row.top + row.bottom) / 2.0,
               tl_scene_lanes_left(scene) - 10);
  for (guint i = flags->len; i-- > 0;)
    paint_flag(canvas, scene, &g_array_index(flags, Flag, i), (TlRows){row.top + 2, row.bottom});
}

const TlNote *
tl_scene_note_at(const TlScene *scene, double x, double y)
{
  TlRows row = tl_scene_flag_rows(scene);
  if (y < row.top || y >= row.bottom)
    return NULL;

  g_autoptr(GArray) flags = place_flags(scene);
  for (guint i = 0; i < flags->len; i++) {
    const Flag *flag = &g_array_index(flags, Flag, i);
    if (x >= flag->left - POLE_WIDTH && x < flag->right)
      return flag->note;
  }
  return NULL;
}

char *
tl_describe_note_time(const TlTrace *trace, const TlNote *note)
{
  TlQuantity start = tl_format_time(note->ts - trace->start, 1000);

  if (note->dur == 0)
    return g_strdup_printf(_("at %s"), start.text);
  /* Translators: a length of time, and when it starts. */
  return g_strdup_printf(_("%s from %s"), tl_format_duration((double)note->dur).text, start.text);
}
