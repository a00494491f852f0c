#include "formats/perfetto/clocks.h"

#define FIRST_PRIVATE_ID 64
#define FIRST_GLOBAL_ID 128

/* These bound the work that one snapshot and one conversion can cause. */
#define MAX_CLOCKS_IN_SNAPSHOT 32
#define MAX_DISTANCE 16
#define MAX_DISORDER 4096

enum {
  SNAPSHOT_CLOCKS = 1,
  SNAPSHOT_PRIMARY = 2,
};

enum {
  READING_ID = 1,
  READING_TICKS = 2,
  READING_INCREMENTAL = 3,
  READING_MULTIPLIER = 4,
  READING_LIMIT,
};

typedef struct {
  gint64 from;
  gint64 to;
} Tie;

struct TlPfClockLink {
  TlPfClock *from;
  TlPfClock *to;
  /* In the order of their first time. */
  TlBuffer ties;
};

static void
free_clock(gpointer data)
{
  TlPfClock *clock = data;

  g_ptr_array_unref(clock->links);
  tl_buffer_clear(&clock->waiting);
  g_free(clock);
}

static void
free_link(gpointer data)
{
  TlPfClockLink *link = data;

  tl_buffer_clear(&link->ties);
  g_free(link);
}

void
tl_pf_clocks_init(TlPfClocks *clocks, TlPfTally *tally)
{
  *clocks = (TlPfClocks){.tally = tally,
                         .all = g_ptr_array_new_with_free_func(free_clock),
                         .links = g_ptr_array_new_with_free_func(free_link)};
  clocks->primary = tl_pf_clocks_get(clocks, 0, TL_PF_CLOCK_BOOTTIME);
  clocks->primary->distance = 0;
}

void
tl_pf_clocks_clear(TlPfClocks *clocks)
{
  g_ptr_array_unref(clocks->all);
  g_ptr_array_unref(clocks->links);
  tl_map_clear(&clocks->numbers_by_id);
  tl_map_clear(&clocks->links_by_ends);
}

TlPfClock *
tl_pf_clocks_get(TlPfClocks *clocks, guint32 sequence, guint32 id)
{
  bool is_private = id >= FIRST_PRIVATE_ID && id < FIRST_GLOBAL_ID;
  guint32 *number = tl_map_slot(&clocks->numbers_by_id, tl_map_pair(is_private ? sequence : 0, id));

  if (!*number) {
    TlPfClock clock = {.number = *number = clocks->all->len + 1,
                       .multiplier = 1,
                       .distance = TL_PF_NO_ROUTE,
                       .links = g_ptr_array_new()};
    g_ptr_array_add(clocks->all, g_memdup2(&clock, sizeof clock));
  }
  return clocks->all->pdata[*number - 1];
}

/* Routes. A clock's links are those that lead to it. */

static void
offer_route(const TlPfClockLink *link)
{
  TlPfClock *clock = link->from;

  if (link->to->distance >= MAX_DISTANCE || link->to->distance + 1 >= clock->distance)
    return;
  clock->distance = link->to->distance + 1;
  clock->route = link;
  for (guint i = 0; i < clock->links->len; i++)
    offer_route(clock->links->pdata[i]);
}

static void
reset_routes(TlPfClocks *clocks, guint distance)
{
  for (guint i = 0; i < clocks->all->len; i++) {
    TlPfClock *clock = clocks->all->pdata[i];
    clock->distance = distance;
    clock->route = NULL;
  }
}

static void
set_primary(TlPfClocks *clocks, TlPfClock *primary)
{
  reset_routes(clocks, TL_PF_NO_ROUTE);
  clocks->primary = primary;
  clocks->primary_is_fixed = true;
  primary->distance = 0;
  for (guint i = 0; i < primary->links->len; i++)
    offer_route(primary->links->pdata[i]);
}

void
tl_pf_clocks_finish(TlPfClocks *clocks)
{
  if (!clocks->has_snapshots)
    reset_routes(clocks, 0);
}

/* How many of the link's ties are not after @time. */
static gsize
count_ties_until(const TlPfClockLink *link, gint64 time)
{
  const Tie *ties = tl_buffer_items(&link->ties, const Tie);
  gsize low = 0;
  gsize high = tl_buffer_count(&link->ties, Tie);

  while (low < high) {
    gsize middle = low + (high - low) / 2;
    if (ties[middle].from <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gint64
tl_pf_clock_follow_route(const TlPfClock *clock, gint64 nanoseconds)
{
  __int128 time = nanoseconds;

  for (const TlPfClockLink *link = clock->route; link; link = link->to->route) {
    gsize count = count_ties_until(link, (gint64)time);
    const Tie *tie = &tl_buffer_items(&link->ties, const Tie)[count ? count - 1 : 0];

    time = time - tie->from + tie->to;
    if (time != (gint64)time)
      return G_MAXINT64;
  }
  return (gint64)time;
}

/* Snapshots */

static void
add_tie(TlPfClocks *clocks, TlPfClock *from, TlPfClock *to, Tie tie)
{
  guint32 *number = tl_map_slot(&clocks->links_by_ends, tl_map_pair(from->number, to->number));

  if (!*number) {
    TlPfClockLink *link = g_memdup2(&(TlPfClockLink){from, to}, sizeof *link);

    g_ptr_array_add(clocks->links, link);
    g_ptr_array_add(to->links, link);
    *number = clocks->links->len;
    offer_route(link);
  }

  TlPfClockLink *link = clocks->links->pdata[*number - 1];
  gsize place = count_ties_until(link, tie.from);
  gsize n_later = tl_buffer_count(&link->ties, Tie) - place;
  if (n_later > MAX_DISORDER) {
    clocks->tally->faults[TL_PF_UNUSED_SNAPSHOT]++;
    return;
  }

  Tie *slot = tl_buffer_push(&link->ties, Tie) - n_later;
  memmove(slot + 1, slot, n_later * sizeof tie);
  *slot = tie;
}

void
tl_pf_clocks_tie(TlPfClocks *clocks, TlPfClock *first, gint64 first_time, TlPfClock *second,
                 gint64 second_time)
{
  if (first == second)
    return;
  add_tie(clocks, first, second, (Tie){first_time, second_time});
  add_tie(clocks, second, first, (Tie){second_time, first_time});
}

static TlPfClock *
read_clock(TlPfClocks *clocks, guint32 sequence, TlWire reading, gint64 *time)
{
  TlField fields[READING_LIMIT];
  tl_wire_read(reading, fields, READING_LIMIT);

  TlPfClock *clock = tl_pf_clocks_get(clocks, sequence, fields[READING_ID].integer);
  bool incremental = fields[READING_INCREMENTAL].integer;

  /* What waits on it are differences from a reading that was lost. */
  if (incremental && !clock->incremental && clock->waiting.size) {
    clocks->tally->faults[TL_PF_NO_CLOCK]++;
    tl_buffer_clear(&clock->waiting);
  }
  clock->incremental = incremental;
  clock->multiplier = MAX(fields[READING_MULTIPLIER].integer, 1);
  clock->last = fields[READING_TICKS].integer;
  *time = tl_pf_scale(fields[READING_TICKS].integer, clock->multiplier);
  return clock;
}

void
tl_pf_clocks_read_snapshot(TlPfClocks *clocks, guint32 sequence, TlWire snapshot)
{
  TlPfClock *read[MAX_CLOCKS_IN_SNAPSHOT];
  gint64 times[MAX_CLOCKS_IN_SNAPSHOT];
  guint count = 0;

  clocks->has_snapshots = true;
  for (TlField field; tl_wire_next(&snapshot, &field);) {
    if (field.number == SNAPSHOT_PRIMARY && field.integer && !clocks->primary_is_fixed) {
      set_primary(clocks, tl_pf_clocks_get(clocks, sequence, field.integer));
    } else if (field.number == SNAPSHOT_CLOCKS && count == MAX_CLOCKS_IN_SNAPSHOT) {
      clocks->tally->faults[TL_PF_UNUSED_SNAPSHOT]++;
    } else if (field.number == SNAPSHOT_CLOCKS) {
      read[count] = read_clock(clocks, sequence, field.bytes, &times[count]);
      for (guint i = 0; i < count; i++)
        tl_pf_clocks_tie(clocks, read[i], times[i], read[count], times[count]);
      count++;
    }
  }
}
