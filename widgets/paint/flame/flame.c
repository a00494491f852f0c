#include "paint/flame/flame.h"

#include "analysis/compare/describe.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Of 256: how much of its colour a box keeps. */
#define ABOVE_ZOOM 140
#define HOVERED 210
/* Of 256: how much of the text's colour the root has. */
#define ROOT_SHADE 36
/* Of 256: how much red or blue a box that is new or gone has, under a label that stays readable. */
#define FULL_CHANGE 136
#define CHANGE_LINE_HEIGHT 2
#define DASH_LENGTH 4
/* The least room between a name and its weight. */
#define WEIGHT_GAP 16

/* In device pixels, from @left to before @right. */
typedef struct {
  guint32 node;
  int left;
  int right;
} Box;

int
tl_flame_level_height(const TlStyle *style)
{
  return tl_style_size(style, TL_LANE_HEIGHT);
}

static double
weight_of_column(const TlFlameScene *scene)
{
  return scene->tree->nodes[scene->tree->zoomed].width / (scene->width * scene->style->scale);
}

/* A column belongs to the node that is at its middle. */
static Box
box_of(const TlFlameScene *scene, guint32 index)
{
  const TlCallNode *node = &scene->tree->nodes[index];
  double step = weight_of_column(scene);

  if (index <= scene->tree->zoomed)
    return (Box){index, 0, scene->width * scene->style->scale};
  return (Box){index, (int)ceil(node->start / step - 0.5),
               (int)ceil((node->start + node->width) / step - 0.5)};
}

/* The first node at @depth that ends after the middle of @column, or TL_NO_NODE. */
static guint32
node_from(const TlFlameScene *scene, guint32 depth, int column)
{
  const TlCallTree *tree = scene->tree;

  if (depth <= tree->zoomed)
    return depth;

  guint32 node = tl_call_tree_first_reaching(tree, depth, (column + 0.5) * weight_of_column(scene));
  return node < tree->levels[depth + 1] ? node : TL_NO_NODE;
}

guint32
tl_flame_node_at(const TlFlameScene *scene, double x, double y)
{
  double depth = (y + scene->scroll) / tl_flame_level_height(scene->style);

  if (x < 0 || x >= scene->width || depth < 0 || depth >= scene->tree->n_levels)
    return TL_NO_NODE;

  int column = (int)(x * scene->style->scale);
  guint32 node = node_from(scene, (guint32)depth, column);
  return node != TL_NO_NODE && box_of(scene, node).left <= column ? node : TL_NO_NODE;
}

static bool
is_dimmed(const TlFlameScene *scene, guint32 node)
{
  return scene->matches && tl_call_tree_has_function(scene->tree, node) &&
         !scene->matches->functions[scene->tree->nodes[node].function];
}

/* As a share of the larger side: from -1 for what is gone to 1 for what is new. */
static double
change_of(const TlFlameScene *scene, guint32 node)
{
  TlChange total = scene->changes->nodes[node].total;
  double amount = tl_change_amount(total);
  double larger = MAX(fabs(total.sides[TL_BEFORE]), fabs(total.sides[TL_AFTER]));

  return amount == 0 ? 0 : fmin(fmax(amount / larger, -1), 1);
}

static TlColour
colour_of_change(const TlPalette *palette, double change)
{
  return change > 0 ? palette->loss : palette->accent;
}

static TlColour
plain_colour_of(const TlFlameScene *scene, guint32 node)
{
  const TlPalette *palette = scene->style->palette;
  TlColour grey = tl_colour_mix(palette->background, palette->text, ROOT_SHADE);

  if (scene->changes) {
    double change = change_of(scene, node);
    /* The root of the share makes a change of a tenth easy to see. */
    return tl_colour_mix(grey, colour_of_change(palette, change),
                         (guint)(sqrt(fabs(change)) * FULL_CHANGE));
  }
  return tl_call_tree_has_function(scene->tree, node)
             ? palette->hues[tl_hue_of(tl_call_tree_name(scene->tree, node))]
             : grey;
}

static TlColour
colour_of(const TlFlameScene *scene, guint32 node)
{
  const TlCallTree *tree = scene->tree;
  const TlPalette *palette = scene->style->palette;
  TlColour colour = plain_colour_of(scene, node);

  if (is_dimmed(scene, node))
    colour = tl_colour_mix(palette->background, colour, TL_DIMMED);
  else if (node < tree->zoomed)
    colour = tl_colour_mix(palette->background, colour, ABOVE_ZOOM);
  return node == scene->hovered ? tl_colour_mix(palette->text, colour, HOVERED) : colour;
}

static int
top_of(const TlFlameScene *scene, guint32 node)
{
  return (int)scene->tree->nodes[node].depth * tl_flame_level_height(scene->style) - scene->scroll;
}

static TlQuantity
figure_of(const TlFlameScene *scene, guint32 node)
{
  if (scene->changes)
    return tl_format_growth(tl_change_growth(scene->changes->nodes[node].total), NULL);
  return tl_calls_format(scene->tree->calls, scene->tree->nodes[node].total);
}

static void
draw_label(TlCanvas *canvas, const TlFlameScene *scene, Box box)
{
  const TlCallTree *tree = scene->tree;
  const TlPalette *palette = scene->style->palette;
  TlFont *font = scene->style->small;
  double x = (double)box.left / canvas->scale + TL_LABEL_PADDING;
  double width = (double)(box.right - box.left) / canvas->scale - 2 * TL_LABEL_PADDING;
  double middle = top_of(scene, box.node) + (tl_flame_level_height(scene->style) - 1) / 2.0;
  TlColour colour = is_dimmed(scene, box.node) ? palette->dim_text : palette->label;
  const char *name = tl_call_tree_name(tree, box.node);

  tl_set_colour(canvas->cr, colour, 1);
  tl_font_draw(font, canvas->cr, name, x, middle, width);

  double left = width - tl_font_measure(font, name) - WEIGHT_GAP;
  if (left < TL_MIN_LABELLED_WIDTH)
    return;

  TlQuantity weight = figure_of(scene, box.node);
  double needed = tl_font_measure(font, weight.text);
  if (needed <= left) {
    tl_set_colour(canvas->cr, colour, 0.75);
    tl_font_draw(font, canvas->cr, weight.text, round(x + width - needed - 1), middle, left + 1);
  }
}

/* Tells the size and the direction of a change without colour: solid if it grew, else dashed. */
static void
underline_change(TlCanvas *canvas, const TlFlameScene *scene, Box box)
{
  double change = change_of(scene, box.node);
  int length = (int)lround(fabs(change) * (box.right - box.left));
  int dash = change > 0 ? length : DASH_LENGTH * canvas->scale;
  int top = top_of(scene, box.node) + tl_flame_level_height(scene->style) - 1 - CHANGE_LINE_HEIGHT;

  for (int x = 0; x < length; x += 2 * dash)
    tl_canvas_fill_pixels(canvas, box.left + x, top * canvas->scale, MIN(dash, length - x),
                          CHANGE_LINE_HEIGHT * canvas->scale,
                          colour_of_change(scene->style->palette, change));
}

static void
draw_box(TlCanvas *canvas, const TlFlameScene *scene, Box box)
{
  int scale = canvas->scale;
  int width = box.right - box.left;
  int gap = width >= 4 * scale && box.right < canvas->width ? scale : 0;

  tl_canvas_fill_pixels(canvas, box.left, top_of(scene, box.node) * scale, width - gap,
                        (tl_flame_level_height(scene->style) - 1) * scale,
                        colour_of(scene, box.node));
  if (scene->changes && !is_dimmed(scene, box.node))
    underline_change(canvas, scene, (Box){box.node, box.left, box.right - gap});
  if (width >= TL_MIN_LABELLED_WIDTH * scale)
    draw_label(canvas, scene, box);
}

/* Each step moves on by at least a column, however many nodes lie in it. */
static void
draw_level(TlCanvas *canvas, const TlFlameScene *scene, guint32 depth)
{
  for (int column = 0; column < canvas->width;) {
    guint32 node = node_from(scene, depth, column);
    if (node == TL_NO_NODE)
      return;

    Box box = box_of(scene, node);
    draw_box(canvas, scene, box);
    column = MAX(box.right, column + 1);
  }
}

static void
outline_selection(TlCanvas *canvas, const TlFlameScene *scene)
{
  int line = 2 * canvas->scale;
  Box box = box_of(scene, scene->selected);
  int top = top_of(scene, box.node) * canvas->scale;
  int height = (tl_flame_level_height(scene->style) - 1) * canvas->scale;
  int width = MAX(box.right - box.left, line);
  int left = MIN(box.left, canvas->width - width);
  TlColour colour = scene->style->palette->text;

  tl_canvas_fill_pixels(canvas, left, top, width, line, colour);
  tl_canvas_fill_pixels(canvas, left, top + height - line, width, line, colour);
  tl_canvas_fill_pixels(canvas, left, top, line, height, colour);
  tl_canvas_fill_pixels(canvas, left + width - line, top, line, height, colour);
}

static void
fill_background(TlCanvas *canvas, const TlStyle *style)
{
  tl_canvas_fill_pixels(canvas, 0, 0, canvas->width, canvas->height, style->palette->background);
}

void
tl_paint_flame(TlCanvas *canvas, const TlFlameScene *scene)
{
  int level_height = tl_flame_level_height(scene->style);
  guint32 last = (scene->scroll + canvas->height / canvas->scale) / level_height;

  fill_background(canvas, scene->style);
  for (guint32 depth = scene->scroll / level_height; depth < MIN(last + 1, scene->tree->n_levels);
       depth++)
    draw_level(canvas, scene, depth);
  if (scene->selected != TL_NO_NODE)
    outline_selection(canvas, scene);
}

void
tl_paint_default_flame(TlCanvas *canvas, const TlStyle *style, TlScope *scope)
{
  g_autoptr(GArray) offers = tl_call_offers(scope);
  g_autoptr(TlCalls) calls = tl_calls_new(scope, tl_call_offers_default(offers), NULL);
  g_autoptr(TlCallTree) tree = tl_call_tree_new(calls, &(TlCallView){0}, NULL);
  int width = canvas->width / canvas->scale;

  if (tree->n_nodes > 1) {
    tl_paint_flame(canvas, &(TlFlameScene){tree, style, width, 0, TL_NO_NODE, TL_NO_NODE});
    return;
  }
  fill_background(canvas, style);
  tl_set_colour(canvas->cr, style->palette->dim_text, 1);
  tl_font_draw(style->regular, canvas->cr, _("No samples or slices"), WEIGHT_GAP,
               tl_flame_level_height(style), width - 2 * WEIGHT_GAP);
}
