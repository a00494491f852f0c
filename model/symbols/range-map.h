/* Address ranges that come and go, and never overlap. The values are from g_rc_box_alloc(). */
#pragma once

#include <glib.h>

typedef struct TlRangeMap TlRangeMap;

/* @clear_value, which can be NULL, is called when a value loses its last reference. */
TlRangeMap *tl_range_map_new(GDestroyNotify clear_value);
TlRangeMap *tl_range_map_copy(TlRangeMap *map);
void tl_range_map_free(TlRangeMap *map);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRangeMap, tl_range_map_free)

/* Takes a reference to @value from the caller. Other ranges keep their parts outside this one. */
void tl_range_map_set(TlRangeMap *map, guint64 start, guint64 end, gpointer value);
void tl_range_map_erase(TlRangeMap *map, guint64 start, guint64 end);
/* Removes the whole range that holds @address. */
void tl_range_map_remove(TlRangeMap *map, guint64 address);

/* These return NULL if there is none. */
gpointer tl_range_map_find(TlRangeMap *map, guint64 address);
gpointer tl_range_map_find_overlap(TlRangeMap *map, guint64 start, guint64 end);
