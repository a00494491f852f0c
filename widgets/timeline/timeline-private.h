#pragma once

#include "timeline/timeline.h"

typedef enum {
  TL_DRAG_NONE,
  /* The button is down, and it may still be a click. */
  TL_DRAG_UNDECIDED,
  TL_DRAG_PAN,
  TL_DRAG_RANGE,
  TL_DRAG_RANGE_EDGE,
  TL_DRAG_RESIZE,
} TlDragKind;

typedef struct {
  TlDragKind kind;
  double x;
  double y;
  /* As they were when it began. */
  TlViewport view;
  double scroll;
  TlBand *band;
  double stretch;
  int band_height;
  /* The end of the range that stays still, and the range so far. */
  gint64 anchor;
  TlScope *range;
} TlDrag;

typedef enum {
  TL_MOTION_ZOOM_IN = 1 << 0,
  TL_MOTION_ZOOM_OUT = 1 << 1,
  TL_MOTION_LEFT = 1 << 2,
  TL_MOTION_RIGHT = 1 << 3,
} TlMotion;

struct _TlTimeline {
  TlPainted parent_instance;

  TlViewState *state;
  GtkAdjustment *vadjustment;
  GtkAdjustment *hadjustment;
  int pinned_scroll;

  bool has_pointer;
  double pointer_x;
  double pointer_y;
  TlDrag drag;
  double pinch_scale;
  /* Of the last sideways scroll. */
  gint64 swipe_time;
  /* Runs while a click may yet become a double click. */
  guint pick_timer;

  TlBand *focused_band;
  TlUtid picked_thread;
  /* The selection is scrolled into view at the next allocation. That takes a queued resize, since
   * GTK can lose track of a scroll bar that moves while its scrolled window is not allocated. */
  bool wants_reveal;

  guint tick;
  gint64 last_frame;
  gint64 arrival;
  TlMotion held;
  gint64 held_since;
};

/* timeline.c */
void tl_timeline_arrange(TlTimeline *self);
void tl_timeline_focus_band(TlTimeline *self, TlBand *band);
void tl_timeline_pick_item(TlTimeline *self, TlItem item);
void tl_timeline_pick_range(TlTimeline *self, TlScope *range);

/* motion.c */
void tl_timeline_init_motion(TlTimeline *self);
/* About the pointer, or else the selection, or else the middle. */
void tl_timeline_zoom(TlTimeline *self, double factor);
void tl_timeline_hold(TlTimeline *self, TlMotion motion);
void tl_timeline_release(TlTimeline *self, TlMotion motion);

/* reveal.c */
void tl_timeline_scroll_to_selection(TlTimeline *self);
/* Returns false if nothing is selected. */
bool tl_timeline_selected_times(TlTimeline *self, gint64 *from, gint64 *to);
/* Pans only if it is out of view. */
void tl_timeline_pan_to_item(TlTimeline *self, TlItem item);
/* Also unfolds, and zooms if the selection would be too small or too large to make out. */
void tl_timeline_reveal(TlTimeline *self);
void tl_timeline_zoom_to_selection(TlTimeline *self);

/* pointer.c, drag.c */
void tl_timeline_init_pointer(TlTimeline *self);
void tl_timeline_init_drag(TlTimeline *self);
void tl_timeline_cancel_drag(TlTimeline *self);
/* What a drag with the primary button would do, and the band that it would resize. */
TlDragKind tl_timeline_drag_kind_at(TlTimeline *self, double x, double y, TlBand **band);

/* steps.c */
void tl_timeline_step_sideways(TlTimeline *self, bool forward);
void tl_timeline_step_vertically(TlTimeline *self, bool down);
void tl_timeline_follow_link(TlTimeline *self, bool forward);

/* note-editor.c */
/* For the selection, or else the moment under the pointer. */
void tl_timeline_add_note(TlTimeline *self);
void tl_timeline_edit_note(TlTimeline *self, const TlNote *note);

/* actions.c */
void tl_timeline_install_actions(GtkWidgetClass *klass);
void tl_timeline_stretch_band(TlTimeline *self, TlBand *band, double stretch);
void tl_timeline_show_menu(TlTimeline *self, double x, double y);
