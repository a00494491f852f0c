#include "view-state.h"

#include "job.h"
#include "paint/layout.h"

/* Moves that are further apart than this are separate entries in the history. */
#define PAUSE (700 * G_TIME_SPAN_MILLISECOND)
#define MAX_HISTORY 200

struct _TlViewState {
  GObject parent_instance;

  TlLayout *layout;
  TlViewport viewport;
  TlViewport destination;
  GArray *back;
  GArray *forward;
  gint64 last_move;

  TlItem item;
  GArray *links;
  gint64 moment;
  TlOwner moment_owner;
  TlScope *scope;
  TlSearch *search;
  TlNotebook *notebook;
  TlWaits *waits;
};

G_DEFINE_FINAL_TYPE(TlViewState, tl_view_state, G_TYPE_OBJECT)

typedef enum {
  VIEWPORT_CHANGED,
  DESTINATION_CHANGED,
  SELECTION_CHANGED,
  SCOPE_CHANGED,
  SEARCH_CHANGED,
  WAITS_CHANGED,
  LAYOUT_CHANGED,
  NOTES_CHANGED,
  REVEAL,
  N_SIGNALS,
} Signal;

static guint signals[N_SIGNALS];

static void
emit(TlViewState *self, Signal signal)
{
  g_signal_emit(self, signals[signal], 0);
}

TlViewState *
tl_view_state_new(TlLayout *layout)
{
  TlViewState *self = g_object_new(TL_TYPE_VIEW_STATE, NULL);

  self->layout = layout;
  self->viewport = self->destination = layout->whole;
  self->scope = tl_scope_new_whole(tl_layout_trace(layout));
  return self;
}

TlTrace *
tl_view_state_get_trace(TlViewState *self)
{
  return tl_layout_trace(self->layout);
}

TlLayout *
tl_view_state_get_layout(TlViewState *self)
{
  return self->layout;
}

void
tl_view_state_layout_changed(TlViewState *self)
{
  emit(self, LAYOUT_CHANGED);
}

void
tl_view_state_add_tracks(TlViewState *self, TlTrace *tracks)
{
  tl_layout_add_tracks(self->layout, tracks);
  emit(self, LAYOUT_CHANGED);
}

TlViewport
tl_view_state_get_bounds(TlViewState *self)
{
  return self->layout->whole;
}

TlViewport
tl_view_state_get_viewport(TlViewState *self)
{
  return self->viewport;
}

TlViewport
tl_view_state_get_destination(TlViewState *self)
{
  return self->destination;
}

static void
set_destination(TlViewState *self, TlViewport destination, bool jump)
{
  gint64 now = g_get_monotonic_time();

  destination = tl_viewport_clamp(destination, self->layout->whole);
  if (tl_viewport_equal(destination, self->destination))
    return;
  if (jump || self->last_move == 0 || now - self->last_move > PAUSE) {
    if (self->back->len == MAX_HISTORY)
      g_array_remove_index(self->back, 0);
    g_array_append_val(self->back, self->destination);
  }
  g_array_set_size(self->forward, 0);
  self->last_move = jump ? 0 : now;
  self->destination = destination;
}

void
tl_view_state_set_viewport(TlViewState *self, TlViewport viewport)
{
  set_destination(self, viewport, false);
  tl_view_state_advance(self, 1);
}

void
tl_view_state_step_to(TlViewState *self, TlViewport destination)
{
  set_destination(self, destination, false);
  emit(self, DESTINATION_CHANGED);
}

void
tl_view_state_jump_to(TlViewState *self, TlViewport destination)
{
  set_destination(self, destination, true);
  emit(self, DESTINATION_CHANGED);
}

void
tl_view_state_advance(TlViewState *self, double progress)
{
  if (tl_viewport_equal(self->viewport, self->destination))
    return;
  self->viewport = progress < 1 ? tl_viewport_between(self->viewport, self->destination, progress)
                                : self->destination;
  emit(self, VIEWPORT_CHANGED);
}

bool
tl_view_state_travel(TlViewState *self, bool forward)
{
  GArray *from = forward ? self->forward : self->back;

  if (from->len == 0)
    return false;
  g_array_append_val(forward ? self->back : self->forward, self->destination);
  self->destination = g_array_index(from, TlViewport, from->len - 1);
  g_array_set_size(from, from->len - 1);
  self->last_move = 0;
  emit(self, DESTINATION_CHANGED);
  return true;
}

TlItem
tl_view_state_get_item(TlViewState *self)
{
  return self->item;
}

TlTrace *
tl_view_state_get_item_trace(TlViewState *self)
{
  if (!self->item.lane)
    return tl_view_state_get_trace(self);
  return tl_layout_find_lane(self->layout, self->item.lane).band->shown->trace;
}

const GArray *
tl_view_state_get_links(TlViewState *self)
{
  return self->links;
}

static void
set_item(TlViewState *self, TlItem item, gint64 moment)
{
  if (tl_item_equal(item, self->item) && moment == self->moment)
    return;

  self->item = item;
  self->moment = moment;
  g_array_unref(self->links);
  self->links = item.lane ? tl_links_of(tl_view_state_get_item_trace(self), item)
                          : g_array_new(FALSE, FALSE, sizeof(TlLink));
  emit(self, SELECTION_CHANGED);
}

void
tl_view_state_select_item(TlViewState *self, TlItem item)
{
  set_item(self, item, TL_NO_TIME);
}

void
tl_view_state_reveal_item(TlViewState *self, TlItem item)
{
  set_item(self, item, TL_NO_TIME);
  if (item.lane)
    emit(self, REVEAL);
}

void
tl_view_state_reveal_moment(TlViewState *self, gint64 ts, TlOwner owner)
{
  self->moment_owner = owner;
  set_item(self, (TlItem){0}, CLAMP(ts, -TL_MAX_TIME, TL_MAX_TIME));
  emit(self, REVEAL);
}

gint64
tl_view_state_get_moment(TlViewState *self, TlOwner *owner)
{
  if (owner)
    *owner = self->moment_owner;
  return self->moment;
}

TlScope *
tl_view_state_get_scope(TlViewState *self)
{
  return self->scope;
}

void
tl_view_state_set_scope(TlViewState *self, TlScope *scope)
{
  if (scope == self->scope || (!scope && !self->scope->ranged))
    return;

  tl_scope_unref(self->scope);
  self->scope = scope ? tl_scope_ref(scope) : tl_scope_new_whole(tl_view_state_get_trace(self));
  emit(self, SCOPE_CHANGED);
  emit(self, SELECTION_CHANGED);
}

void
tl_view_state_select_times(TlViewState *self, gint64 from, gint64 to)
{
  g_autoptr(TlScope) range =
      to > from ? tl_scope_new(tl_view_state_get_trace(self), from, to, NULL, 0) : NULL;

  self->moment_owner = TL_OWNER_NONE;
  set_item(self, (TlItem){0}, range ? TL_NO_TIME : from);
  tl_view_state_set_scope(self, range);
}

void
tl_view_state_reveal_times(TlViewState *self, gint64 from, gint64 to)
{
  tl_view_state_select_times(self, from, to);
  emit(self, REVEAL);
}

static void
take_notes(TlViewState *self)
{
  g_clear_pointer(&self->layout->notes, g_ptr_array_unref);
  self->layout->notes = g_ptr_array_ref(tl_notebook_get_notes(self->notebook));
  emit(self, NOTES_CHANGED);
}

TlNotebook *
tl_view_state_get_notebook(TlViewState *self)
{
  return self->notebook;
}

void
tl_view_state_set_notebook(TlViewState *self, TlNotebook *notebook)
{
  self->notebook = notebook;
  g_signal_connect_object(notebook, "changed", G_CALLBACK(take_notes), self, G_CONNECT_SWAPPED);
  take_notes(self);
}

TlSearch *
tl_view_state_get_search(TlViewState *self)
{
  return self->search;
}

void
tl_view_state_set_search(TlViewState *self, TlSearch *search)
{
  if (search == self->search)
    return;
  g_clear_pointer(&self->search, tl_search_unref);
  self->search = search ? tl_search_ref(search) : NULL;
  emit(self, SEARCH_CHANGED);
}

TlWaits *
tl_view_state_get_waits(TlViewState *self)
{
  return self->waits;
}

void
tl_view_state_set_waits(TlViewState *self, TlWaits *waits)
{
  g_autoptr(TlWaits) former = self->waits;

  self->waits = waits ? tl_waits_ref(waits) : NULL;
  if (waits != former)
    emit(self, WAITS_CHANGED);
}

static void
tl_view_state_finalize(GObject *object)
{
  TlViewState *self = TL_VIEW_STATE(object);

  g_clear_pointer(&self->search, tl_search_unref);
  g_clear_pointer(&self->waits, tl_waits_unref);
  g_clear_object(&self->notebook);
  tl_scope_unref(self->scope);
  g_array_unref(self->links);
  g_array_unref(self->back);
  g_array_unref(self->forward);
  tl_job_discard(self->layout, (GDestroyNotify)tl_layout_free);
  G_OBJECT_CLASS(tl_view_state_parent_class)->finalize(object);
}

static void
tl_view_state_class_init(TlViewStateClass *klass)
{
  static const char *const names[N_SIGNALS] = {
      [VIEWPORT_CHANGED] = "viewport-changed",
      [DESTINATION_CHANGED] = "destination-changed",
      [SELECTION_CHANGED] = "selection-changed",
      [SCOPE_CHANGED] = "scope-changed",
      [SEARCH_CHANGED] = "search-changed",
      [WAITS_CHANGED] = "waits-changed",
      [LAYOUT_CHANGED] = "layout-changed",
      [NOTES_CHANGED] = "notes-changed",
      [REVEAL] = "reveal",
  };

  G_OBJECT_CLASS(klass)->finalize = tl_view_state_finalize;
  for (Signal signal = 0; signal < N_SIGNALS; signal++)
    signals[signal] = g_signal_new(names[signal], TL_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
tl_view_state_init(TlViewState *self)
{
  self->back = g_array_new(FALSE, FALSE, sizeof(TlViewport));
  self->forward = g_array_new(FALSE, FALSE, sizeof(TlViewport));
  self->links = g_array_new(FALSE, FALSE, sizeof(TlLink));
  self->moment = TL_NO_TIME;
}
