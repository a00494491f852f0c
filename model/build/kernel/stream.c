#include "build/kernel/stream.h"

#define RUN_ROWS (1U << 17)

static void
start_rows(TlTable *rows)
{
  tl_table_init(rows, tl_arena_new(), TL_N_STAGED_COLUMNS);
}

void
tl_run_release(TlRun *run)
{
  tl_table_clear(&run->rows);
  g_clear_pointer(&run->rows.arena, tl_arena_free);
}

static void
free_run(gpointer run)
{
  tl_run_release(run);
  g_free(run);
}

static void
sort_run(TlRun *run)
{
  TlTable sorted = tl_table_sorted(&run->rows, TL_STAGED_TS, tl_arena_new());

  tl_run_release(run);
  run->rows = sorted;
}

static void
end_run(TlRecordStream *stream)
{
  TlRun *run = g_steal_pointer(&stream->run);

  tl_table_seal(&run->rows);
  if (!stream->run_is_sorted)
    sort_run(run);
  stream->first_ts = MIN(stream->first_ts, tl_table_get(&run->rows, TL_STAGED_TS, 0));
}

static void
start_run(TlRecordStream *stream)
{
  stream->run = g_new0(TlRun, 1);
  stream->run->stream = stream;
  start_rows(&stream->run->rows);
  stream->run_is_sorted = true;
  stream->last_ts = G_MININT64;
  g_ptr_array_add(stream->runs, stream->run);
}

static const char *
keep_text(TlRecordStream *stream, const char *text)
{
  if (!text)
    return NULL;
  return tl_interner_get(&stream->texts, tl_interner_add(&stream->texts, text, strlen(text))).bytes;
}

TlRecordStream *
tl_record_stream_new(const TlTracer *tracer, TlMachine *machine, TlArgsWriter *args)
{
  TlRecordStream *stream = g_new0(TlRecordStream, 1);

  tl_interner_init(&stream->type_names);
  tl_interner_init(&stream->texts);
  stream->tracer = *tracer;
  stream->tracer.kernel_release = keep_text(stream, tracer->kernel_release);
  stream->tracer.boot_id = keep_text(stream, tracer->boot_id);
  stream->tracer.process_name = keep_text(stream, tracer->process_name);
  stream->machine = machine;
  stream->args = args;
  stream->runs = g_ptr_array_new_with_free_func(free_run);
  stream->first_ts = G_MAXINT64;
  return stream;
}

void
tl_record_stream_free(TlRecordStream *stream)
{
  tl_interner_clear(&stream->type_names);
  tl_buffer_clear(&stream->types);
  g_ptr_array_unref(stream->runs);
  tl_buffer_clear(&stream->previews);
  tl_map_clear(&stream->first_switches);
  tl_interner_clear(&stream->texts);
  tl_buffer_clear(&stream->syscall_labels);
  tl_buffer_clear(&stream->guessed_names);
  tl_map_clear(&stream->guessed_tids);
  g_free(stream);
}

guint32
tl_record_stream_type(TlRecordStream *stream, const char *name, gsize size)
{
  guint32 id = tl_interner_add(&stream->type_names, name, size);

  if (id > tl_buffer_count(&stream->types, TlRecordType)) {
    TlRecordType *type = tl_buffer_push(&stream->types, TlRecordType);

    *type = (TlRecordType){.stream = stream};
    type->meaning = tl_vocabulary_meaning(
        stream->tracer.kind, tl_interner_get(&stream->type_names, id).bytes, &type->call);
  }
  return id - 1;
}

TlArgsWriter *
tl_record_stream_args(TlRecordStream *stream)
{
  return stream->args;
}

static void
preview_switch(TlRecordStream *stream, const TlRecord *record)
{
  if (G_LIKELY(stream->has_switch && record->cpu == stream->last_switch_cpu &&
               record->ts >= stream->last_switch_ts))
    return;
  stream->has_switch = true;
  stream->last_switch_cpu = record->cpu;
  stream->last_switch_ts = record->ts;

  guint32 *number = tl_map_slot(&stream->first_switches, (guint32)record->cpu);

  if (!*number) {
    *tl_buffer_push(&stream->previews, TlRecord) = *record;
    *number = tl_buffer_count(&stream->previews, TlRecord);
  }

  TlRecord *first = &tl_buffer_items(&stream->previews, TlRecord)[*number - 1];
  if (record->ts < first->ts)
    *first = *record;
}

static void
preview(TlRecordStream *stream, TlMeaning meaning, const TlRecord *record)
{
  switch (meaning) {
  case TL_MEANS_SWITCH:
    preview_switch(stream, record);
    break;
  case TL_MEANS_TASK_LISTED:
  case TL_MEANS_NAMESPACE_LISTED:
  case TL_MEANS_SYSCALL_LISTED:
  case TL_MEANS_IRQ_LISTED:
  case TL_MEANS_SOFTIRQ_LISTED:
  case TL_MEANS_LOADED_FILE:
    *tl_buffer_push(&stream->previews, TlRecord) = *record;
    break;
  default:
    break;
  }
}

void
tl_record_stream_add(TlRecordStream *stream, const TlRecord *record)
{
  TlRecordType *type = tl_record_stream_get_type(stream, record->type);

  type->used = true;
  preview(stream, type->meaning, record);

  if (G_UNLIKELY(!stream->run))
    start_run(stream);
  stream->run_is_sorted &= record->ts >= stream->last_ts;
  stream->last_ts = record->ts;

  gint64 *cells = tl_table_append(&stream->run->rows);
  cells[TL_STAGED_TS] = record->ts;
  cells[TL_STAGED_TYPE] = record->type;
  cells[TL_STAGED_CPU] = record->cpu;
  cells[TL_STAGED_TID] = record->tid;
  cells[TL_STAGED_PID] = record->pid;
  cells[TL_STAGED_ARGS] = (gint64)record->args;
  cells[TL_STAGED_CONTEXT] = record->context;
  if (G_UNLIKELY(stream->run->rows.n_rows == RUN_ROWS))
    end_run(stream);
}

void
tl_record_stream_label(TlRecordStream *stream, guint32 type, gint64 value, const char *label)
{
  if (tl_record_stream_get_type(stream, type)->meaning == TL_MEANS_RAW_SYSCALL_ENTRY)
    *tl_buffer_push(&stream->syscall_labels, TlNumberName) =
        (TlNumberName){value, tl_interner_add(&stream->texts, label, strlen(label))};
}

void
tl_record_stream_guess_name(TlRecordStream *stream, gint64 tid, const char *name, gsize size)
{
  guint32 *guessed = tl_map_slot(&stream->guessed_tids, tid);

  if (*guessed)
    return;
  *guessed = true;
  *tl_buffer_push(&stream->guessed_names, TlNumberName) =
      (TlNumberName){tid, tl_interner_add(&stream->texts, name, size)};
}

void
tl_record_stream_set_release(TlRecordStream *stream, const char *release)
{
  stream->tracer.kernel_release = keep_text(stream, release);
}

void
tl_record_stream_close(TlRecordStream *stream)
{
  if (stream->run)
    end_run(stream);
  tl_args_flush(stream->args);
  tl_map_clear(&stream->guessed_tids);
}
