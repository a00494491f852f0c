#include "compare/link.h"

#include "paint/layout.h"

struct _TlViewLink {
  GObject parent_instance;

  TlViewState *states[TL_N_SIDES];
  /* Each side's bounds as they were alone. */
  TlViewport extents[TL_N_SIDES];
  gint64 moments[TL_N_SIDES];
  bool following;
};

G_DEFINE_FINAL_TYPE(TlViewLink, tl_view_link, G_TYPE_OBJECT)

/* The view of the other side that is in line with @view of @side. */
static TlViewport
carry_over(TlViewLink *self, TlViewport view, TlSide side)
{
  __int128 start = (__int128)view.start - self->moments[side] + self->moments[tl_other_side(side)];

  view.start = CLAMP(start, -TL_MAX_TIME, TL_MAX_TIME);
  return view;
}

static void
follow(TlViewLink *self, TlViewState *moved)
{
  TlSide side = moved == self->states[TL_BEFORE] ? TL_BEFORE : TL_AFTER;

  if (self->following)
    return;
  self->following = true;
  tl_view_state_set_viewport(self->states[tl_other_side(side)],
                             carry_over(self, tl_view_state_get_viewport(moved), side));
  self->following = false;
}

void
tl_view_link_align(TlViewLink *self, const gint64 moments[TL_N_SIDES], TlSide still)
{
  TlSide other = tl_other_side(still);

  memcpy(self->moments, moments, sizeof self->moments);

  TlViewport own = self->extents[still];
  TlViewport theirs = carry_over(self, self->extents[other], other);
  TlViewport both = tl_viewport_around(
      MIN(own.start, theirs.start), MAX(tl_viewport_time(own, 1), tl_viewport_time(theirs, 1)), 0);

  tl_view_state_get_layout(self->states[still])->whole = both;
  tl_view_state_get_layout(self->states[other])->whole = carry_over(self, both, still);
  tl_view_state_set_viewport(self->states[still], tl_view_state_get_viewport(self->states[still]));
  follow(self, self->states[still]);
}

void
tl_view_link_show(TlViewLink *self, gint64 length, double margin)
{
  gint64 from = self->moments[TL_BEFORE];
  gint64 to = MIN((__int128)from + length, TL_MAX_TIME);

  tl_view_state_set_viewport(self->states[TL_BEFORE], tl_viewport_around(from, to, margin));
  follow(self, self->states[TL_BEFORE]);
}

TlViewLink *
tl_view_link_new(TlViewState *const states[TL_N_SIDES])
{
  TlViewLink *self = g_object_new(TL_TYPE_VIEW_LINK, NULL);

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    self->states[side] = g_object_ref(states[side]);
    self->extents[side] = tl_view_state_get_bounds(states[side]);
    g_signal_connect_object(states[side], "viewport-changed", G_CALLBACK(follow), self,
                            G_CONNECT_SWAPPED);
  }
  return self;
}

static void
tl_view_link_finalize(GObject *object)
{
  for (TlSide side = 0; side < TL_N_SIDES; side++)
    g_object_unref(TL_VIEW_LINK(object)->states[side]);
  G_OBJECT_CLASS(tl_view_link_parent_class)->finalize(object);
}

static void
tl_view_link_class_init(TlViewLinkClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_view_link_finalize;
}

static void
tl_view_link_init(TlViewLink *self)
{
}
