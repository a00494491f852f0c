/* The inputs of one builder. Each has its own ids, clock and span of time. */
#include "build/builder-private.h"

void
tl_source_ids_clear(TlSourceIds *scope)
{
  tl_map_clear(&scope->processes);
  tl_map_clear(&scope->threads);
  tl_map_clear(&scope->cpus);
  tl_map_clear(&scope->process_threads);
  tl_map_clear(&scope->tracks);
  tl_interner_clear(&scope->keys);
}

TlSource *
tl_builder_get_source(TlBuilder *builder)
{
  return &g_array_index(builder->sources, TlSource, builder->scope.index);
}

/* Until the finish, the trace's span is that of the current source alone. */
static void
end_source(TlBuilder *builder)
{
  TlTrace *trace = builder->trace;

  if (builder->sources->len > 0) {
    TlSource *source = tl_builder_get_source(builder);

    source->timed = trace->start <= trace->end;
    source->start = source->timed ? trace->start : 0;
    source->end = source->timed ? trace->end : 0;
    source->has_scheduling = builder->scope.cpus.count > 0;
  }
  trace->start = G_MAXINT64;
  trace->end = G_MININT64;
  tl_source_ids_clear(&builder->scope);
}

void
tl_builder_begin_source(TlBuilder *builder, const char *name, gint64 shift)
{
  TlSourceIds *scope = &builder->scope;
  TlSource source = {
      .name = tl_builder_get_string(builder, tl_builder_text(builder, name)),
      .format = "",
      .input = builder->sources->len,
      .shift = shift,
  };
  guint32 firsts[TL_N_FIRSTS] = {
      [TL_FIRST_UPID] = tl_buffer_count(&builder->processes, TlProcess),
      [TL_FIRST_UTID] = tl_buffer_count(&builder->threads, TlThread),
      [TL_FIRST_KEY] = scope->first_key + tl_interner_limit(&scope->keys),
  };

  end_source(builder);
  *scope = (TlSourceIds){
      .index = builder->sources->len, .shift = shift, .first_key = firsts[TL_FIRST_KEY]};
  tl_interner_init(&scope->keys);
  g_array_append_val(builder->sources, source);
  memcpy(tl_buffer_extend(&builder->source_firsts, sizeof firsts), firsts, sizeof firsts);
}

void
tl_builder_set_format(TlBuilder *builder, const char *format)
{
  g_return_if_fail(builder->sources->len > 0);

  tl_builder_get_source(builder)->format =
      tl_builder_get_string(builder, tl_builder_text(builder, format));
}

void
tl_builder_set_clock(TlBuilder *builder, TlClock clock)
{
  clock.boot_id = tl_builder_get_string(builder, tl_builder_text(builder, clock.boot_id));
  tl_builder_get_source(builder)->clock = clock;
}

const TlSource *
tl_builder_source_of(const TlBuilder *builder, TlFirst kind, guint32 number)
{
  const guint32 *firsts = tl_buffer_items(&builder->source_firsts, guint32);
  guint index = 0;

  for (guint step = 1U << g_bit_storage(builder->sources->len); step > 0; step /= 2) {
    if (index + step < builder->sources->len &&
        firsts[(gsize)(index + step) * TL_N_FIRSTS + kind] <= number)
      index += step;
  }
  return &g_array_index(builder->sources, TlSource, index);
}

void
tl_finish_sources(TlBuilder *builder)
{
  TlTrace *trace = builder->trace;

  end_source(builder);
  for (guint i = 0; i < builder->sources->len; i++) {
    const TlSource *source = &g_array_index(builder->sources, TlSource, i);

    if (source->timed) {
      trace->start = MIN(trace->start, source->start);
      trace->end = MAX(trace->end, source->end);
    }
  }
  trace->timed = trace->start <= trace->end;
  if (!trace->timed)
    trace->start = trace->end = 0;

  tl_finish_clocks(builder);
  trace->sources =
      tl_builder_keep(builder, builder->sources->data, builder->sources->len * sizeof(TlSource));
  trace->n_sources = builder->sources->len;
}
