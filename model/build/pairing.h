/* Staged slice events, and the pairing of their begins and ends. */
#pragma once

#include "base/sort.h"
#include "build/builder.h"

enum {
  TL_STAGED_TS,
  TL_STAGED_DUR,
  TL_STAGED_PHASE,
  TL_STAGED_NAME,
  TL_STAGED_CATEGORY,
  TL_STAGED_ARGS,
  TL_STAGED_STACK,
  /* Negative if unknown. */
  TL_STAGED_THREAD_TIME,
  TL_N_STAGED_COLUMNS,

  /* Events that pair by key have these as well. */
  TL_KEYED_KEY = TL_N_STAGED_COLUMNS,
  /* A track, or for an async slice its process. */
  TL_KEYED_PLACE,
  TL_KEYED_GROUP,
  TL_N_KEYED_COLUMNS,
};

/* A slice while it is placed. It sorts by start and then longest first: `major` is its start,
 * `minor` its end negated, `row` its staged row, and `extra` its end's row plus 1, or 0. */
typedef TlSortKey TlExtent;

#define TL_EXTENT_OPEN_END G_MAXINT64

static inline gint64
tl_extent_start(const TlExtent *extent)
{
  return extent->major;
}

static inline gint64
tl_extent_end(const TlExtent *extent)
{
  return -extent->minor;
}

static inline void
tl_extent_set_end(TlExtent *extent, gint64 end)
{
  extent->minor = -end;
}

/* Seals @staged, and fills @extents with its slices in the order in which they nest. */
void tl_pair_slices(TlBuilder *builder, TlTable *staged, TlBuffer *extents);

/* The extent as one whole slice. @args is used only if it has an end event. */
TlSliceEvent tl_extent_read(const TlTable *staged, const TlExtent *extent, TlArgsWriter *args);
