/* Slices, calls, scheduled threads and marks. */
#include "paint/columns.h"
#include "store/describe.h"

/* Of 256: how far a lone line or a mark goes towards the colour of text. */
#define LONE_LINE_DEPTH 32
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
  guint strength = pass->dimmed ? TL_DIMMED : columns.thin ? strength_of(painter, summary) : 256;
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
    *tl_buffer_push(&painter->marks, Mark) = (Mark){
        columns.left,
        pass->dimmed ? tl_colour_mix(painter->palette->background, colour, TL_DIMMED) : deeper};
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
  if (pass->labelled && width >= TL_MIN_LABELLED_WIDTH * scale) {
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
    double width = (label->right - label->left) / scale - 2 * TL_LABEL_PADDING;
    TlFont *font = painter->scene->style->small;

    /* A thread's id is the first thing to go. */
    if (thread && trace->threads[label->label].name && tl_font_measure(font, thread) > width)
      text = tl_trace_string(trace, trace->threads[label->label].name);
    tl_set_colour(cr, label->dimmed ? painter->palette->dim_text : painter->palette->label, 1);
    if (text)
      tl_font_draw(font, cr, text, (painter->left + label->left) / scale + TL_LABEL_PADDING,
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
