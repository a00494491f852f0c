#include "formats/instruments/signposts.h"

#include <glib/gi18n-lib.h>

/* What a begin shares with its end. It has no padding, as it is compared by its bytes. */
typedef struct {
  gint64 identifier;
  TlStringId subsystem;
  TlStringId category;
  TlStringId name;
  TlUtid utid;
  TlUpid upid;
  guint32 unused;
} Interval;

typedef struct {
  gint64 ts;
  gint64 dur;
  TlKey interval;
  TlUtid utid;
  guint64 phase;
} Occurrence;

typedef struct {
  guint table;
  guint times_in_table;
  guint times_added;
} Sightings;

void
tl_xctrace_signposts_init(TlXctraceSignposts *signposts, TlBuilder *builder)
{
  *signposts = (TlXctraceSignposts){.builder = builder};
  tl_interner_init(&signposts->distinct);
}

void
tl_xctrace_signposts_clear(TlXctraceSignposts *signposts)
{
  tl_interner_clear(&signposts->distinct);
  tl_buffer_clear(&signposts->sightings);
}

/* Equal rows of one table are different signposts; those of different tables are the same. */
static bool
is_repeat(TlXctraceSignposts *signposts, guint table, const Occurrence *occurrence)
{
  guint32 id = tl_interner_add(&signposts->distinct, occurrence, sizeof *occurrence);
  if (id > tl_buffer_count(&signposts->sightings, Sightings))
    *tl_buffer_push(&signposts->sightings, Sightings) = (Sightings){0};

  Sightings *seen = &tl_buffer_items(&signposts->sightings, Sightings)[id - 1];
  seen->times_in_table = seen->table == table ? seen->times_in_table + 1 : 1;
  seen->table = table;
  if (seen->times_in_table <= seen->times_added)
    return true;
  seen->times_added++;
  return false;
}

static TlKey
interval_key(TlBuilder *builder, TlXctraceRow row, const TlSliceEvent *event)
{
  const TlXctraceCell *scope = tl_xctrace_row_get(row, TL_ROLE_SCOPE);
  const TlXctraceCell *identifier = tl_xctrace_row_get(row, TL_ROLE_IDENTIFIER);
  TlUtid utid = tl_xctrace_row_thread(row);
  Interval interval = {
      .identifier =
          tl_xctrace_cell_is_integer(identifier) ? identifier->integer : identifier->label,
      .subsystem = event->category,
      .category = tl_xctrace_cell_name(tl_xctrace_row_get(row, TL_ROLE_CATEGORY), builder),
      .name = event->name,
  };

  if (tl_xctrace_cell_says(scope, builder, "Thread")) {
    interval.utid = utid;
  } else if (!tl_xctrace_cell_says(scope, builder, "System")) {
    interval.upid = tl_xctrace_cell_id(tl_xctrace_row_get(row, TL_ROLE_PROCESS), TL_CELL_PROCESS);
    if (!interval.upid && utid)
      interval.upid = tl_builder_get_thread(builder, utid)->upid;
  }
  return tl_builder_key(builder, &interval, sizeof interval);
}

static TlPhase
row_phase(TlBuilder *builder, TlXctraceRow row)
{
  const TlXctraceCell *type = tl_xctrace_row_get(row, TL_ROLE_EVENT_TYPE);

  if (tl_xctrace_cell_says(type, builder, "Begin"))
    return TL_PHASE_BEGIN;
  return tl_xctrace_cell_says(type, builder, "End") ? TL_PHASE_END : TL_PHASE_WHOLE;
}

void
tl_xctrace_signposts_add(TlXctraceSignposts *signposts, guint table, TlXctraceRow row)
{
  TlBuilder *builder = signposts->builder;
  TlOwner owner = tl_xctrace_row_owner(row);
  TlStringId name = tl_xctrace_cell_name(tl_xctrace_row_get(row, TL_ROLE_NAME), builder);
  TlSliceEvent event = {
      .phase = row_phase(builder, row),
      .ts = tl_xctrace_row_time(row),
      .dur = row.schema->columns[TL_ROLE_DURATION] < 0 ? 0 : tl_xctrace_row_duration(row),
      .name = name ? name : row.schema->name_id,
      .category = tl_xctrace_cell_name(tl_xctrace_row_get(row, TL_ROLE_SUBSYSTEM), builder),
  };
  TlKey key = interval_key(builder, row, &event);

  if (is_repeat(signposts, table, &(Occurrence){event.ts, event.dur, key, owner.utid, event.phase}))
    return;

  if (event.phase == TL_PHASE_END) {
    tl_xctrace_cell_add_arg(tl_xctrace_row_get(row, TL_ROLE_MESSAGE), builder, "end-message");
    event.args = tl_args_end(tl_builder_args_writer(builder));
  } else {
    event.args = tl_xctrace_row_args(row, builder);
    event.stack = tl_xctrace_row_stack(row, builder);
  }

  TlTrackId track = owner.utid ? tl_builder_thread_track(builder, owner.utid)
                               : tl_builder_track(builder, TL_KIND_SLICE, owner,
                                                  tl_builder_text(builder, _("Signposts")));
  if (event.phase == TL_PHASE_WHOLE)
    tl_builder_add_slice(builder, track, &event);
  else
    tl_builder_add_keyed_slice(builder, track, key, &event);
}
