/* Decides the first look of a trace: which tracks share a band, their order, and what is folded. */
#include "paint/grouping.h"

#include "base/map.h"
#include "base/parallel.h"
#include "paint/style.h"
#include "store/describe.h"
#include "store/zoom.h"

#include <glib/gi18n-lib.h>

#define SCHED_HEIGHT 22
#define STATE_HEIGHT 11
#define COUNTER_HEIGHT 34
#define THIN_HEIGHT 6
#define MARK_HEIGHT 12
/* More lanes of marks than this in a band, as a few tracepoints give, are thin. */
#define MAX_TALL_MARK_LANES 3

/* Groups stay open until this many lanes are, and after that only if they hold this much work. */
#define ALWAYS_OPEN_LANES 48
#define BUSY_SHARE 0.05
/* Of its process's work. */
#define QUIET_SHARE 0.005
/* Async slices that need more lanes than this start folded. */
#define MAX_OPEN_ASYNC_LANES 12

/* The groups that are no process, in their order around the processes. */
typedef enum {
  GROUP_CPUS,
  GROUP_CPU_COUNTERS,
  GROUP_PROCESS,
  GROUP_THREADS,
  GROUP_GLOBAL,
} GroupKind;

typedef struct {
  TlBand *band;
  GroupKind kind;
  double work;
} Group;

typedef struct {
  TlTrace *trace;
  TlShownTrace *shown;
  /* Each thread's and process's share of all the work. */
  double *thread_work;
  double *process_work;
  GArray *groups;
  TlMap group_numbers;
} Grouping;

/* CPU time and numbers of slices or samples cannot be added, so each counts as a share of its own
 * total. */
static void
measure_work(Grouping *grouping)
{
  const TlTrace *trace = grouping->trace;
  static const TlKind kinds[] = {TL_KIND_STATE, TL_KIND_SLICE, TL_KIND_SAMPLE, TL_KIND_MARK};

  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    const TlLanes *all = &trace->kinds[kinds[i]];
    g_autofree double *amounts = g_new(double, all->n_lanes);
    double total = 0;

    for (guint32 j = 0; j < all->n_lanes; j++) {
      const TlLane *lane = &all->lanes[j];
      amounts[j] = lane->kind == TL_KIND_STATE ? (double)tl_zoom_total(lane).busy : lane->n_rows;
      total += amounts[j];
    }
    for (guint32 j = 0; j < all->n_lanes && total > 0; j++) {
      TlOwner owner = trace->tracks[all->lanes[j].track].owner;
      if (owner.utid)
        grouping->thread_work[owner.utid] += amounts[j] / total;
      if (owner.utid || owner.upid)
        grouping->process_work[owner.upid] += amounts[j] / total;
    }
  }
}

static char *
name_or(const TlTrace *trace, TlStringId name, const char *fallback)
{
  const char *text = tl_trace_string(trace, name);

  return g_strdup(text && *text ? text : fallback);
}

static GroupKind
group_kind(const TlTrack *track)
{
  if (track->owner.upid)
    return GROUP_PROCESS;
  if (track->owner.utid)
    return GROUP_THREADS;
  if (track->owner.cpu == TL_NO_CPU)
    return GROUP_GLOBAL;
  return track->kind == TL_KIND_COUNTER ? GROUP_CPU_COUNTERS : GROUP_CPUS;
}

static TlBand *
find_heading(Grouping *grouping, const TlTrack *track)
{
  static const char *const titles[] = {
      [GROUP_CPUS] = N_("CPUs"),       [GROUP_CPU_COUNTERS] = N_("CPU counters"),
      [GROUP_PROCESS] = N_("Process"), [GROUP_THREADS] = N_("Threads"),
      [GROUP_GLOBAL] = N_("Global"),
  };
  GroupKind kind = group_kind(track);
  TlUpid upid = track->owner.upid;
  guint32 *number = tl_map_slot(&grouping->group_numbers, tl_map_pair(kind, upid));

  if (!*number) {
    const TlProcess *process = &grouping->trace->processes[upid];
    const char *labels = tl_trace_string(grouping->trace, process->labels);
    g_autofree char *pid =
        tl_describe_id(tl_trace_string(grouping->trace, process->name), process->pid);
    bool has_work = kind == GROUP_PROCESS || kind == GROUP_THREADS;
    Group group = {g_new(TlBand, 1), kind, has_work ? grouping->process_work[upid] : 0};

    *group.band = (TlBand){
        .shown = grouping->shown,
        .title = name_or(grouping->trace, process->name, _(titles[kind])),
        .detail = pid && labels ? g_strdup_printf("%s · %s", pid, labels) : g_steal_pointer(&pid),
        .owner = TL_OWNER_PROCESS(upid),
        .members = g_ptr_array_new_with_free_func((GDestroyNotify)tl_band_free),
    };
    tl_band_update_filter_key(group.band);
    *number = g_array_append_val(grouping->groups, group)->len;
  }
  return g_array_index(grouping->groups, Group, *number - 1).band;
}

static bool
is_periodic_samples(const TlTrace *trace, TlTrackId id)
{
  return trace->tracks[id].kind == TL_KIND_SAMPLE && id + 1 < trace->track_limit &&
         trace->tracks[id + 1].kind == TL_KIND_CALL;
}

/* The order of one thread's or CPU's tracks. From RANK_CHART on, each may need its own band. */
typedef enum {
  RANK_SCHEDULING,
  RANK_MARKS,
  RANK_CHART,
  RANK_NAMED_CHART,
  RANK_SAMPLES,
  RANK_COUNTER,
} Rank;

static Rank
rank_of(const TlTrace *trace, TlTrackId id)
{
  const TlTrack *track = &trace->tracks[id];

  switch (track->kind) {
  case TL_KIND_SLICE:
    return track->name ? RANK_NAMED_CHART : RANK_CHART;
  case TL_KIND_COUNTER:
    return RANK_COUNTER;
  case TL_KIND_CALL:
    return RANK_SAMPLES;
  case TL_KIND_SAMPLE:
    return is_periodic_samples(trace, id) ? RANK_SAMPLES : RANK_MARKS;
  case TL_KIND_MARK:
    return RANK_MARKS;
  default:
    return RANK_SCHEDULING;
  }
}

static char *
track_title(const TlTrace *trace, const TlTrack *track)
{
  if (track->kind == TL_KIND_SAMPLE)
    return g_strdup(_("Samples"));
  if (track->kind == TL_KIND_MARK)
    return g_strdup(_("Events"));
  return name_or(trace, track->name, track->kind == TL_KIND_COUNTER ? _("Counter") : _("Slices"));
}

static char *
describe_owner(const TlTrace *trace, TlOwner owner)
{
  return owner.utid ? tl_describe_thread(trace, owner.utid) : tl_describe_cpu(owner.cpu);
}

static TlBand *
add_band(Grouping *grouping, const TlTrack *track, bool first_of_owner)
{
  const TlTrace *trace = grouping->trace;
  TlOwner owner = track->owner;
  TlBand *band = g_new(TlBand, 1);

  *band = (TlBand){.shown = grouping->shown, .owner = owner, .stretch = 1};
  band->strips = g_array_new(FALSE, FALSE, sizeof(TlStrip));
  band->heading = find_heading(grouping, track);
  g_ptr_array_add(band->heading->members, band);

  if (!owner.utid && owner.cpu == TL_NO_CPU) {
    band->title = track_title(trace, track);
  } else if (track->kind == TL_KIND_COUNTER && (first_of_owner || !owner.utid)) {
    band->title = track_title(trace, track);
    band->detail = describe_owner(trace, owner);
  } else if (!first_of_owner) {
    band->title = track_title(trace, track);
    band->owner_title = describe_owner(trace, owner);
  } else if (owner.utid) {
    band->title = name_or(trace, trace->threads[owner.utid].name, _("Thread"));
    band->detail = tl_describe_id(band->title, trace->threads[owner.utid].tid);
  } else {
    band->title = tl_describe_cpu(owner.cpu);
  }
  tl_band_update_filter_key(band);
  return band;
}

static int
natural_height(const TlTrace *trace, TlTrackId id, const TlBand *band)
{
  switch (trace->tracks[id].kind) {
  case TL_KIND_SCHED:
    return SCHED_HEIGHT;
  case TL_KIND_STATE:
    return STATE_HEIGHT;
  case TL_KIND_COUNTER:
    return COUNTER_HEIGHT;
  case TL_KIND_SAMPLE:
    return is_periodic_samples(trace, id) ? THIN_HEIGHT : MARK_HEIGHT;
  case TL_KIND_MARK:
    return MARK_HEIGHT;
  default:
    /* Interrupts are a thin line under their CPU's tasks. */
    return band->strips->len && tl_band_strip(band, 0)->lane->kind == TL_KIND_SCHED
               ? THIN_HEIGHT
               : TL_LANE_HEIGHT;
  }
}

static void
add_strips(Grouping *grouping, TlBand *band, TlTrackId id)
{
  const TlTrack *track = &grouping->trace->tracks[id];
  int height = natural_height(grouping->trace, id, band);

  grouping->shown->places[id] = (TlTrackPlace){band, band->strips->len};
  for (guint32 depth = 0; depth < track->n_lanes; depth++)
    g_array_append_vals(band->strips, &(TlStrip){&track->lanes[depth], height}, 1);
  band->folded = track->async && band->strips->len > MAX_OPEN_ASYNC_LANES;
}

static void
thin_crowded_marks(gpointer band, gpointer data)
{
  GArray *strips = ((TlBand *)band)->strips;
  guint count = 0;

  for (guint i = 0; i < strips->len; i++)
    count += tl_band_strip(band, i)->natural_height == MARK_HEIGHT;
  for (guint i = 0; count > MAX_TALL_MARK_LANES && i < strips->len; i++) {
    if (tl_band_strip(band, i)->natural_height == MARK_HEIGHT)
      tl_band_strip(band, i)->natural_height = THIN_HEIGHT;
  }
}

/* CPUs by number; threads by the trace's own order and then the busiest first; then the
 * tracks of processes; and last the threads that did next to nothing. */
static int
compare_tracks(gconstpointer a, gconstpointer b, gpointer data)
{
  const Grouping *grouping = data;
  const TlTrace *trace = grouping->trace;
  TlTrackId ids[] = {*(const TlTrackId *)a, *(const TlTrackId *)b};
  double keys[2][6];

  for (int i = 0; i < 2; i++) {
    TlOwner owner = trace->tracks[ids[i]].owner;
    bool quiet =
        !trace->threads[owner.utid].sort_index &&
        grouping->thread_work[owner.utid] < QUIET_SHARE * grouping->process_work[owner.upid];
    double key[] = {!owner.utid ? 1
                    : quiet     ? 2
                                : 0,
                    owner.utid ? trace->threads[owner.utid].sort_index : owner.cpu,
                    -grouping->thread_work[owner.utid],
                    owner.utid,
                    rank_of(trace, ids[i]),
                    ids[i]};
    memcpy(keys[i], key, sizeof key);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(keys[0]); i++) {
    if (keys[0][i] != keys[1][i])
      return keys[0][i] < keys[1][i] ? -1 : 1;
  }
  return 0;
}

static void
make_bands(Grouping *grouping)
{
  const TlTrace *trace = grouping->trace;
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(TlTrackId));
  TlBand *band = NULL;
  bool has_chart = false;

  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    if (trace->tracks[id].layer == 0)
      g_array_append_val(order, id);
  }
  g_array_sort_with_data(order, compare_tracks, grouping);

  for (guint i = 0; i < order->len; i++) {
    TlTrackId id = g_array_index(order, TlTrackId, i);
    const TlTrack *track = &trace->tracks[id];
    TlOwner owner = track->owner;
    Rank rank = rank_of(trace, id);
    bool continues = track->kind == TL_KIND_CALL;
    bool same_owner = band && (owner.utid || owner.cpu != TL_NO_CPU) &&
                      owner.utid == band->owner.utid && owner.cpu == band->owner.cpu;
    bool shares_band = same_owner && rank != RANK_COUNTER && (!has_chart || !owner.utid);

    if (!band || !(continues || shares_band))
      band = add_band(grouping, track, !same_owner);
    has_chart = rank >= RANK_CHART;
    do
      add_strips(grouping, band, id++);
    while (id < trace->track_limit && trace->tracks[id].layer > 0);
  }
}

typedef struct {
  const Group *groups;
  TlViewport whole;
} Measuring;

static void
measure_group(gsize index, gpointer data)
{
  const Measuring *measuring = data;
  TlBand *heading = measuring->groups[index].band;
  GPtrArray *lanes = g_ptr_array_new();

  tl_heading_list_busy_lanes(heading, lanes);
  heading->activity = tl_activity_new(lanes, measuring->whole);
}

static int
compare_groups(gconstpointer a, gconstpointer b)
{
  const Group *first = a;
  const Group *second = b;
  GroupKind first_kind = first->kind == GROUP_THREADS ? GROUP_PROCESS : first->kind;
  GroupKind second_kind = second->kind == GROUP_THREADS ? GROUP_PROCESS : second->kind;
  const TlProcess *processes = first->band->shown->trace->processes;
  gint32 first_index = processes[first->band->owner.upid].sort_index;
  gint32 second_index = processes[second->band->owner.upid].sort_index;

  if (first_kind != second_kind)
    return first_kind < second_kind ? -1 : 1;
  if (first->work != second->work)
    return first->work > second->work ? -1 : 1;
  return (first_index > second_index) - (first_index < second_index);
}

static void
fold_quiet_groups(GArray *groups)
{
  double all_work = 0;
  guint64 n_open_lanes = 0;
  bool first_process = true;

  for (guint i = 0; i < groups->len; i++)
    all_work += g_array_index(groups, Group, i).work;

  for (guint i = 0; i < groups->len; i++) {
    const Group *group = &g_array_index(groups, Group, i);
    guint64 n_lanes = 0;

    for (guint j = 0; j < group->band->members->len; j++)
      n_lanes += ((const TlBand *)group->band->members->pdata[j])->strips->len;

    bool busy = group->work > 0 && (first_process || group->work >= BUSY_SHARE * all_work);
    bool fits = n_open_lanes + n_lanes <= ALWAYS_OPEN_LANES;
    group->band->folded = group->kind == GROUP_CPU_COUNTERS
                              ? groups->len > 1
                              : !(busy || fits || i == 0 || group->kind == GROUP_CPUS);
    first_process &= group->work == 0;
    if (group->kind != GROUP_CPU_COUNTERS)
      n_open_lanes += n_lanes;
  }
}

TlShownTrace *
tl_group_tracks(TlTrace *trace, TlViewport whole, GPtrArray *headings)
{
  TlShownTrace *shown = g_new(TlShownTrace, 1);
  g_autofree double *thread_work = g_new0(double, trace->thread_limit);
  g_autofree double *process_work = g_new0(double, trace->process_limit);
  g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
  Grouping grouping = {trace, shown, thread_work, process_work, groups};

  *shown = (TlShownTrace){
      .trace = tl_trace_ref(trace),
      .places = g_new0(TlTrackPlace, trace->track_limit),
      .string_hues = g_malloc0(tl_interner_limit(&trace->strings)),
      .thread_hues = g_malloc0(trace->thread_limit),
  };
  measure_work(&grouping);
  make_bands(&grouping);
  tl_map_clear(&grouping.group_numbers);
  for (guint i = 0; i < groups->len; i++)
    g_ptr_array_foreach(g_array_index(groups, Group, i).band->members, thin_crowded_marks, NULL);

  g_array_sort(groups, compare_groups);
  fold_quiet_groups(groups);
  tl_parallel_for(groups->len, measure_group, &(Measuring){(Group *)(gpointer)groups->data, whole});
  for (guint i = 0; i < groups->len; i++)
    g_ptr_array_add(headings, g_array_index(groups, Group, i).band);
  return shown;
}
