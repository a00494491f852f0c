#include "paint/columns.h"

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
    colour =
        tl_colour_mix(palette->background, colour, painter->scene->search ? TL_DIMMED : strength);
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
