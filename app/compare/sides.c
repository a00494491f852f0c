#include "compare/sides.h"

#include "telling.h"

static bool
have_same_paths(const TlSides *sides)
{
  return g_strv_equal((const char *const *)sides->paths[TL_BEFORE],
                      (const char *const *)sides->paths[TL_AFTER]);
}

/* Two runs often have one name in different folders, so a title starts where the paths part. */
static void
tell_titles_apart(TlSides *sides)
{
  const char *before = sides->paths[TL_BEFORE][0];
  const char *after = sides->paths[TL_AFTER][0];
  gsize start = 0;

  for (gsize i = 0; before[i] && before[i] == after[i]; i++)
    start = before[i] == G_DIR_SEPARATOR ? i + 1 : start;
  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    g_free(sides->titles[side]);
    sides->titles[side] = tl_line_of(sides->paths[side][0] + start);
  }
}

TlSides *
tl_sides_new(TlSideInput before, TlSideInput after)
{
  const TlSideInput inputs[TL_N_SIDES] = {before, after};
  TlSides *sides = g_atomic_rc_box_new0(TlSides);

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    sides->paths[side] = g_strdupv((GStrv)inputs[side].paths);
    sides->titles[side] = tl_paths_title(inputs[side].paths);
    if (inputs[side].scope)
      sides->scopes[side] = tl_scope_ref(inputs[side].scope);
    else if (side == TL_BEFORE || before.scope || !have_same_paths(sides))
      sides->openings[side] = tl_opening_new(inputs[side].paths);
  }
  if (g_str_equal(sides->titles[TL_BEFORE], sides->titles[TL_AFTER]) && !have_same_paths(sides))
    tell_titles_apart(sides);
  return sides;
}

TlSides *
tl_sides_ref(TlSides *sides)
{
  return g_atomic_rc_box_acquire(sides);
}

static void
clear_sides(gpointer data)
{
  TlSides *sides = data;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    g_strfreev(sides->paths[side]);
    g_free(sides->titles[side]);
    g_clear_pointer(&sides->openings[side], tl_opening_unref);
    tl_job_discard(sides->scopes[side], (GDestroyNotify)tl_scope_unref);
    tl_job_discard(sides->layouts[side], (GDestroyNotify)tl_layout_free);
  }
}

void
tl_sides_unref(TlSides *sides)
{
  g_atomic_rc_box_release_full(sides, clear_sides);
}

double
tl_sides_progress(gpointer data)
{
  const TlSides *sides = data;
  double sum = 0;
  int count = 0;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    double fraction = sides->openings[side] ? tl_opening_progress(sides->openings[side]) : 0;
    if (fraction < 0)
      return -1;
    sum += fraction;
    count += sides->openings[side] != NULL;
  }
  return count ? sum / count : -1;
}

gpointer
tl_sides_prepare(gpointer data, GCancellable *cancellable, GError **error)
{
  TlSides *sides = data;

  for (TlSide side = 0; side < TL_N_SIDES; side++) {
    if (sides->scopes[side])
      sides->layouts[side] = tl_layout_new(sides->scopes[side]->trace);
    else if (side == TL_BEFORE || sides->openings[side])
      sides->layouts[side] = tl_opening_run(sides->openings[side], cancellable, error);
    else
      sides->layouts[side] = tl_layout_new(tl_layout_trace(sides->layouts[TL_BEFORE]));
    if (!sides->layouts[side])
      return NULL;
    if (!sides->scopes[side])
      sides->scopes[side] = tl_scope_new_whole(tl_layout_trace(sides->layouts[side]));
  }
  return sides;
}
