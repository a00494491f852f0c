#include "formats/perfetto/rows.h"

#include "formats/perfetto/descriptors.h"

static void
build_counter(TlPfImporter *importer, const TlPfRow *row, gint64 ts)
{
  TlPfCounterValue value = {ts, row->counter.value, row->counter.total};

  if (row->counter.described_by)
    tl_pf_track_add_value(importer, row->counter.described_by, value);
  else
    tl_builder_add_counter(importer->builder, row->track, ts, value.value);
}

static inline void
build(TlPfImporter *importer, const TlPfClock *clock, TlPfRow *row)
{
  gint64 ts = tl_pf_clock_convert(clock, row->ticks);

  switch (row->kind) {
  case TL_PF_ROW_SLICE:
    row->slice.ts = ts;
    if (row->track)
      tl_builder_add_slice(importer->builder, row->track, &row->slice);
    else
      tl_builder_add_async_slice(importer->builder, row->upid, 0, row->key, &row->slice);
    break;
  case TL_PF_ROW_FLOW:
    row->flow.ts = ts;
    tl_builder_add_flow(importer->builder, row->track, &row->flow);
    break;
  case TL_PF_ROW_COUNTER:
    build_counter(importer, row, ts);
    break;
  case TL_PF_ROW_SAMPLE:
    row->sample.ts = ts;
    tl_builder_add_sample(importer->builder, &row->sample);
    break;
  }
}

static void
build_waiting(TlPfImporter *importer, TlPfClock *clock)
{
  for (gsize i = 0; i < tl_buffer_count(&clock->waiting, TlPfRow); i++)
    build(importer, clock, &tl_buffer_items(&clock->waiting, TlPfRow)[i]);
  tl_buffer_clear(&clock->waiting);
}

void
tl_pf_add_row(TlPfImporter *importer, TlPfRow *row)
{
  TlPfClock *clock = importer->clock;

  row->ticks = importer->ticks;
  if (G_UNLIKELY(!clock)) {
    tl_pf_count(importer, TL_PF_NO_TIME);
  } else if (G_UNLIKELY(!tl_pf_clock_has_route(clock))) {
    *tl_buffer_push(&clock->waiting, TlPfRow) = *row;
  } else {
    if (G_UNLIKELY(clock->waiting.size))
      build_waiting(importer, clock);
    importer->clocks.primary_is_fixed = true;
    build(importer, clock, row);
  }
}

void
tl_pf_add_named_counter(TlPfImporter *importer, TlOwner owner, const char *name, double value)
{
  TlBuilder *builder = importer->builder;
  TlTrackId track =
      tl_builder_track(builder, TL_KIND_COUNTER, owner, tl_builder_text(builder, name));

  tl_pf_add_row(importer, &(TlPfRow){TL_PF_ROW_COUNTER, track, .counter.value = value});
}

void
tl_pf_finish_rows(TlPfImporter *importer)
{
  for (guint i = 0; i < importer->clocks.all->len; i++) {
    TlPfClock *clock = importer->clocks.all->pdata[i];

    if (tl_pf_clock_has_route(clock))
      build_waiting(importer, clock);
    else
      importer->tally.faults[TL_PF_NO_CLOCK] += tl_buffer_count(&clock->waiting, TlPfRow);
  }
}
