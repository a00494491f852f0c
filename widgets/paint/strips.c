#include "paint/strips.h"

#include "paint/ruler.h"
#include "store/describe.h"
#include "store/zoom.h"

#include <math.h>

/* Of 256: how strong a colour is when its pixel is barely covered, and when it is dimmed. */
#define FAINTEST 170
#define DIMMED 56
#define LONE_LINE_DEPTH 32
#define LABEL_PADDING 3
#define MIN_LABELLED_WIDTH 26
#define MIN_LABELLED_HEIGHT 14
#define MARK_HALF_WIDTH 4

typedef struct {
  int left;
  int right;
  guint32 label;
  bool dimmed;
} Label;

typedef struct {
  int column;
  TlColour colour;
} Mark;

/* The columns from @left to before @right. */
typedef struct {
  int left;
  int right;
  bool thin;
} Columns;

void
tl_strip_painter_init(TlStripPainter *painter, TlCanvas *canvas, const TlScene *scene)
{
  int scale = canvas->scale;
  int left = tl_scene_lanes_left(scene) * scale;
  int n_columns = MAX(canvas->width - left, 1);

  *painter = (TlStripPainter){
      .canvas = canvas,
      .scene = scene,
      .palette = scene->style->palette,
      .left = left,
      .n_columns = n_columns,
      .from = scene->view.start,
      .to = tl_viewport_time(scene->view, 1) + 1,
      .resolution = (gint64)(scene->view.span / n_columns),
      .columns_per_nanosecond = n_columns / scene->view.span,
      .blank = g_new(TlColour, n_columns),
      .colours = g_new(TlColour, 3 * n_columns),
  };
  for (int column = 0; column < n_columns; column++)
    painter->blank[column] = painter->palette->background;

  TlTicks ticks = tl_scene_ticks(scene);
  for (int i = 0; i < ticks.count; i++) {
    gint64 ts = tl_layout_trace(scene->layout)->start + ticks.first + i * ticks.step;
    int first = (int)tl_scene_x(scene, ts) * scale - left;
    for (int column = MAX(first, 0); column < MIN(first + scale, n_columns); column++)
      painter->blank[column] = painter->palette->grid;
  }
}

void
tl_strip_painter_clear(TlStripPainter *painter)
{
  g_free(painter->blank);
  g_free(painter->colours);
  tl_buffer_clear(&painter->summaries);
  tl_buffer_clear(&painter->labels);
  tl_buffer_clear(&painter->marks);
}

static guint
owner_hue(const TlTrace *trace, TlOwner owner)
{
  const TlThread *thread = &trace->threads[owner.utid];
  const TlProcess *process = &trace->processes[owner.utid ? thread->upid : owner.upid];

  return tl_hue_of(tl_trace_string(trace, process->name ? process->name : thread->name));
}

TlColour
tl_owner_colour(const TlPalette *palette, const TlTrace *trace, TlOwner owner)
{
  return palette->hues[owner_hue(trace, owner)];
}

static inline TlColour
label_colour(const TlStripPainter *painter, TlShownTrace *shown, TlKind kind, guint32 label)
{
  guint8 *hue = kind == TL_KIND_SCHED ? &shown->thread_hues[label] : &shown->string_hues[label];

  if (G_UNLIKELY(!*hue))
    *hue = 1 + (kind == TL_KIND_SCHED ? owner_hue(shown->trace, TL_OWNER_THREAD(label))
                                      : tl_hue_of(tl_trace_string(shown->trace, label)));
  return painter->palette->hues[*hue - 1];
}

static inline const TlSummary *
summarise(TlStripPainter *painter, const TlLane *lane, const TlSummary **end)
{
  gsize count =
      tl_zoom_summarise(lane, painter->from, painter->to, painter->resolution, &painter->summaries);

  *end = tl_buffer_items(&painter->summaries, TlSummary) + count;
  return tl_buffer_items(&painter->summaries, TlSummary);
}

/* Whatever is in view has at least one column, so that it never vanishes. */
static inline Columns
columns_of(const TlStripPainter *painter, const TlSummary *summary)
{
  double start = tl_strip_column(painter, summary->start);
  double end = tl_strip_column(painter, summary->end);
  int left = (int)(start + 1) - 1;
  int right = MAX((int)(end + 1) - 1, left + 1);
  bool thin = summary->end - summary->start <= painter->resolution;

  /* A thin summary that straddles two columns has rows in both. */
  if (thin && end > right)
    right++;
  return (Columns){MAX(left, 0), MIN(right, painter->n_columns), thin};
}

static inline void
fill(TlColour *colours, Columns columns, TlColour colour)
{
  for (int column = columns.left; column < columns.right; column++)
    colours[column] = colour;
}

/* Of 256, more the more of its pixel a summary covers. */
static inline guint
strength_of(const TlStripPainter *painter, const TlSummary *summary)
{
  float covered = summary->busy * (float)painter->columns_per_nanosecond;

  return FAINTEST + (guint)(MIN(covered * 2, 1) * (256 - FAINTEST));
}

typedef struct {
  TlShownTrace *shown;
  TlKind kind;
  bool dimmed;
  bool labelled;
  /* The last column that was drawn, and the rank of what is in it. */
  int last_column;
  float last_rank;
  int last_mark;
} Pass;

static inline void
draw_summary(TlStripPainter *painter, Pass *pass, const TlSummary *summary, guint32 label)
{
  int scale = painter->canvas->scale;
  Columns columns = columns_of(painter, summary);
  guint strength = pass->dimmed ? DIMMED : columns.thin ? strength_of(painter, summary) : 256;
  TlColour colour = label_colour(painter, pass->shown, pass->kind, label);

  if (columns.left >= columns.right)
    return;
  /* A lone line in the colour of a box would be too pale to notice. */
  if (columns.thin && columns.left > pass->last_column + 2 * scale && !pass->dimmed) {
    colour = tl_colour_mix(colour, painter->palette->text, LONE_LINE_DEPTH);
    strength = 256;
  }
  if (summary->busy == 0 && pass->kind != TL_KIND_SCHED &&
      columns.left - pass->last_mark >= MARK_HALF_WIDTH * scale) {
    TlColour deeper = tl_colour_mix(colour, painter->palette->text, LONE_LINE_DEPTH);
    *tl_buffer_push(&painter->marks, Mark) =
        (Mark){columns.left,
               pass->dimmed ? tl_colour_mix(painter->palette->background, colour, DIMMED) : deeper};
    pass->last_mark = columns.left;
  }

  if (columns.left <= pass->last_column && summary->rank < pass->last_rank)
    columns.left++;
  if (columns.left >= columns.right)
    return;
  pass->last_column = columns.right - 1;
  pass->last_rank = summary->rank;

  int width = columns.right - columns.left;
  if (width >= 4 * scale && columns.right < painter->n_columns)
    columns.right -= scale;
  fill(painter->colours, columns, tl_colour_mix(painter->palette->background, colour, strength));
  if (pass->labelled && width >= MIN_LABELLED_WIDTH * scale) {
    *tl_buffer_push(&painter->labels, Label) =
        (Label){columns.left, columns.right, label, pass->dimmed};
  }
}

static void
draw_lane(TlStripPainter *painter, Pass pass, const TlLane *lane)
{
  const TlSummary *end;

  for (const TlSummary *summary = summarise(painter, lane, &end); summary < end; summary++) {
    if (summary->rank >= 0)
      draw_summary(painter, &pass, summary, summary->label);
  }
}

/* A thread's own states say where it ran even when, on the CPU's lane, longer rows hide it. */
static void
draw_picked_thread(TlStripPainter *painter, Pass pass, const TlLane *cpu_lane)
{
  const TlTrace *trace = pass.shown->trace;
  TlUtid utid = painter->scene->picked_thread;
  const TlLane *states = trace->threads[utid].states;
  const TlSummary *end;

  for (const TlSummary *summary = summarise(painter, states, &end); summary < end; summary++) {
    if (summary->rank < 0 ||
        tl_lane_get(states, TL_STATE_CPU, summary->row) != trace->tracks[cpu_lane->track].owner.cpu)
      continue;

    TlSummary solid = *summary;
    solid.busy = G_MAXFLOAT;
    draw_summary(painter, &pass, &solid, utid);
  }
}

static void
draw_labels(TlStripPainter *painter, const TlTrace *trace, TlKind kind, TlRows rows)
{
  cairo_t *cr = painter->canvas->cr;
  double scale = painter->canvas->scale;

  for (gsize i = 0; i < tl_buffer_count(&painter->labels, Label); i++) {
    const Label *label = &tl_buffer_items(&painter->labels, Label)[i];
    g_autofree char *thread =
        kind == TL_KIND_SCHED ? tl_describe_thread(trace, label->label) : NULL;
    const char *text = thread ? thread : tl_trace_string(trace, label->label);
    double width = (label->right - label->left) / scale - 2 * LABEL_PADDING;
    TlFont *font = painter->scene->style->small;

    /* A thread's id is the first thing to go. */
    if (thread && trace->threads[label->label].name && tl_font_measure(font, thread) > width)
      text = tl_trace_string(trace, trace->threads[label->label].name);
    tl_set_colour(cr, label->dimmed ? painter->palette->dim_text : painter->palette->label, 1);
    if (text)
      tl_font_draw(font, cr, text, (painter->left + label->left) / scale + LABEL_PADDING,
                   (rows.top + rows.bottom) / (2 * scale), width);
  }
}

/* Drops the dimmed labels of the boxes that were drawn again in full colour. */
static void
drop_covered_labels(TlBuffer *buffer)
{
  Label *labels = tl_buffer_items(buffer, Label);
  gsize count = tl_buffer_count(buffer, Label);
  gsize bright = 0;
  gsize kept = 0;

  while (bright < count && labels[bright].dimmed)
    bright++;
  for (gsize i = 0; i < count; i++) {
    while (bright < count && labels[bright].right <= labels[i].left)
      bright++;
    if (!labels[i].dimmed || bright == count || labels[bright].left >= labels[i].right)
      labels[kept++] = labels[i];
  }
  buffer->size = kept * sizeof *labels;
}

static void
copy_rows(TlStripPainter *painter, int top, int bottom, const TlColour *colours)
{
  tl_canvas_fill_columns(painter->canvas, painter->left, top, painter->n_columns, bottom - top,
                         colours);
}

void
tl_paint_boxes(TlStripPainter *painter, TlShownTrace *shown, const TlLane *lane, TlRows rows)
{
  const TlScene *scene = painter->scene;
  int scale = painter->canvas->scale;
  int height = rows.bottom - rows.top;
  bool picking = lane->kind == TL_KIND_SCHED && shown->trace->threads[scene->picked_thread].states;
  const TlLane *matches = scene->search && !picking ? tl_search_lane(scene->search, lane) : NULL;
  Pass pass = {
      .shown = shown,
      .kind = lane->kind,
      .dimmed = picking || scene->search,
      .labelled = height >= tl_style_size(scene->style, MIN_LABELLED_HEIGHT) * scale,
      .last_column = G_MININT / 2,
      .last_mark = G_MININT / 2,
  };

  memcpy(painter->colours, painter->blank, painter->n_columns * sizeof(TlColour));
  painter->labels.size = painter->marks.size = 0;
  draw_lane(painter, pass, lane);
  pass.dimmed = false;
  if (matches)
    draw_lane(painter, pass, matches);
  if (picking)
    draw_picked_thread(painter, pass, lane);

  TlRows box = {rows.top, rows.bottom - scale};
  copy_rows(painter, box.top, box.bottom, painter->colours);
  copy_rows(painter, box.bottom, rows.bottom, painter->blank);

  int mark_height = MIN(height - scale, 10 * scale);
  for (gsize i = 0; i < tl_buffer_count(&painter->marks, Mark) && mark_height > 6 * scale; i++) {
    const Mark *mark = &tl_buffer_items(&painter->marks, Mark)[i];
    tl_canvas_fill_mark(painter->canvas, painter->left + mark->column, painter->left,
                        box.bottom - mark_height, MARK_HALF_WIDTH * scale, mark_height,
                        mark->colour);
  }
  drop_covered_labels(&painter->labels);
  draw_labels(painter, shown->trace, lane->kind, box);
}

/* A state's bar is drawn in up to three rows: its outer edges, the middle, and a thin core. Shape
 * tells the states apart as well as colour does. */
enum {
  EDGES = 1 << 0,
  MIDDLE = 1 << 1,
  CORE = 1 << 2,
};

static guint
state_shape(const TlPalette *palette, const char *state, TlColour *colour)
{
  *colour = palette->asleep;
  switch (state ? state[0] : 0) {
  case 'R':
    *colour = palette->runnable;
    return MIDDLE | CORE;
  case 'D':
    *colour = palette->blocked;
    return EDGES | CORE;
  case 'X':
  case 'x':
  case 'Z':
    return 0;
  default:
    return CORE;
  }
}

void
tl_paint_states(TlStripPainter *painter, TlShownTrace *shown, const TlLane *lane, TlRows rows)
{
  const TlPalette *palette = painter->palette;
  int n_columns = painter->n_columns;
  int running_until = 0;
  const TlSummary *end;

  for (int row = 0; row < 3; row++)
    memcpy(painter->colours + row * n_columns, painter->blank, n_columns * sizeof(TlColour));

  for (const TlSummary *summary = summarise(painter, lane, &end); summary < end; summary++) {
    Columns columns = columns_of(painter, summary);
    TlColour colour = palette->running;
    guint shape = EDGES | MIDDLE | CORE;
    guint strength = 256;

    if (summary->rank >= 0) {
      running_until = columns.right;
      strength = columns.thin ? strength_of(painter, summary) : strength;
    } else {
      columns.left = MAX(columns.left, running_until);
      shape = state_shape(palette, tl_trace_string(shown->trace, summary->label), &colour);
    }
    colour = tl_colour_mix(palette->background, colour, painter->scene->search ? DIMMED : strength);
    for (int row = 0; row < 3; row++) {
      if (shape & 1U << row)
        fill(painter->colours + row * n_columns, columns, colour);
    }
  }

  int bottom = rows.bottom - painter->canvas->scale;
  int fifth = (bottom - rows.top) / 5;
  for (int row = 0; row < 3; row++)
    copy_rows(painter, rows.top + row * fifth, bottom - row * fifth,
              painter->colours + row * n_columns);
  copy_rows(painter, bottom, rows.bottom, painter->blank);
}

void
tl_paint_levels(TlCanvas *canvas, int left, TlRows rows, const float *levels, int n_columns,
                TlColour colour)
{
  int run_start = 0;
  int run_height = 0;

  for (int column = 0; column <= n_columns; column++) {
    float level = column < n_columns ? levels[column] : 0;
    int height = level > 0
                     ? MAX((int)lroundf(level * (float)(rows.bottom - rows.top)), 2 * canvas->scale)
                     : 0;

    if (height != run_height) {
      tl_canvas_fill_pixels(canvas, left + run_start, rows.bottom - run_height, column - run_start,
                            run_height, colour);
      run_start = column;
      run_height = height;
    }
  }
}
