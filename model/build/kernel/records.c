#include "build/records.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "build/builder-private.h"
#include "build/kernel/interpreter.h"
#include "build/kernel/merge.h"
#include "build/kernel/tasks.h"

#include <glib/gi18n-lib.h>

/* How many records ahead of the interpreter an event is fetched, and then its task. */
#define FETCH_AHEAD 20
#define FETCH_TASK_AHEAD 6

struct TlRecords {
  TlBuilder *builder;
  /* The threads before it are other inputs'. */
  TlUtid first_utid;
  GPtrArray *streams;
  /* The machine with the boot id N is item N - 1. */
  TlInterner boot_ids;
  GPtrArray *machines;
  TlBuffer deferred_states;
};

/* Reading fields, interpreting and writing states overlap, each on its own batch. */
typedef struct {
  TlRecords *records;
  TlMerge *merge;
  GCancellable *cancellable;
  GError *error;
} Pass;

typedef struct {
  /* TlRunRows items. */
  TlBuffer rows;
  TlFieldReader reader;
  TlBuffer events;
  TlBuffer times;
  /* The offsets of the events, in their order. */
  const TlSortPair *order;
  TlBuffer deferred_states;
} Batch;

TlRecords *
tl_records_new(TlBuilder *builder)
{
  TlRecords *records = g_new0(TlRecords, 1);

  records->builder = builder;
  records->first_utid = tl_buffer_count(&builder->threads, TlThread);
  records->streams = g_ptr_array_new_with_free_func((GDestroyNotify)tl_record_stream_free);
  tl_interner_init(&records->boot_ids);
  records->machines = g_ptr_array_new_with_free_func((GDestroyNotify)tl_machine_free);
  return records;
}

void
tl_records_free(TlRecords *records)
{
  g_ptr_array_unref(records->streams);
  tl_interner_clear(&records->boot_ids);
  g_ptr_array_unref(records->machines);
  tl_buffer_clear(&records->deferred_states);
  g_free(records);
}

TlRecordStream *
tl_records_new_stream(TlRecords *records, const TlTracer *tracer)
{
  const char *boot_id = tracer->boot_id ? tracer->boot_id : "";
  guint32 boot = tl_interner_add(&records->boot_ids, boot_id, strlen(boot_id));

  if (boot > records->machines->len)
    g_ptr_array_add(records->machines,
                    tl_machine_new(records->builder, &records->deferred_states, boot == 1));

  TlRecordStream *stream =
      tl_record_stream_new(tracer, records->machines->pdata[boot - 1],
                           tl_args_new_writer(tl_builder_args(records->builder)));
  g_ptr_array_add(records->streams, stream);
  return stream;
}

void
tl_records_line_up_threads(TlRecords *records)
{
  if (records->machines->len)
    tl_tasks_line_up(records->machines->pdata[0], records->first_utid,
                     tl_buffer_count(&records->builder->threads, TlThread));
}

static gpointer
new_batch(gpointer data)
{
  const Pass *pass = data;
  Batch *batch = g_new0(Batch, 1);

  batch->reader.cursor.args = tl_builder_args(pass->records->builder);
  return batch;
}

static void
free_batch(gpointer worker)
{
  Batch *batch = worker;

  tl_buffer_clear(&batch->rows);
  tl_field_reader_clear(&batch->reader);
  tl_buffer_clear(&batch->events);
  tl_buffer_clear(&batch->times);
  tl_buffer_clear(&batch->deferred_states);
  g_free(batch);
}

static bool
merge_batch(gpointer worker, gpointer data)
{
  Batch *batch = worker;
  const Pass *pass = data;

  return tl_merge_next(pass->merge, &batch->rows);
}

static void
read_batch(gpointer worker)
{
  Batch *batch = worker;

  batch->events.size = batch->times.size = 0;
  for (gsize i = 0; i < tl_buffer_count(&batch->rows, TlRunRows); i++)
    tl_field_reader_read_rows(&batch->reader, tl_buffer_items(&batch->rows, TlRunRows)[i],
                              &batch->events, &batch->times);

  TlSortPair *scratch = tl_buffer_reserve(&batch->times, batch->times.size);
  batch->order = tl_sort_pairs(tl_buffer_items(&batch->times, TlSortPair), scratch,
                               tl_buffer_count(&batch->times, TlSortPair));
}

static inline const TlKernelEvent *
event_at(const Batch *batch, gsize place)
{
  return (gconstpointer)(batch->events.data + batch->order[place].value);
}

static bool
interpret_batch(gpointer worker, gpointer data)
{
  Batch *batch = worker;
  Pass *pass = data;
  gsize count = tl_buffer_count(&batch->times, TlSortPair);
  TlBuffer empty = batch->deferred_states;

  for (gsize i = 0; i < count; i++) {
    const TlKernelEvent *ahead = event_at(batch, MIN(i + FETCH_AHEAD, count - 1));

    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + 2);
    tl_tasks_prefetch(event_at(batch, MIN(i + FETCH_TASK_AHEAD, count - 1)));
    tl_interpreter_run(event_at(batch, i));
  }
  batch->deferred_states = pass->records->deferred_states;
  pass->records->deferred_states = empty;
  return !g_cancellable_set_error_if_cancelled(pass->cancellable, &pass->error);
}

static void
settle_batch(gpointer worker)
{
  Batch *batch = worker;

  tl_write_deferred_states(&batch->deferred_states);
  for (gsize i = 0; i < tl_buffer_count(&batch->rows, TlRunRows); i++) {
    TlRunRows rows = tl_buffer_items(&batch->rows, TlRunRows)[i];

    if (rows.end == rows.run->rows.n_rows)
      tl_run_release(rows.run);
  }
}

static bool
interpret_in_order(TlRecords *records, GCancellable *cancellable, GError **error)
{
  static const TlPipeline pipeline = {new_batch,  free_batch,      merge_batch,
                                      read_batch, interpret_batch, .settle = settle_batch};
  g_autoptr(GPtrArray) runs = g_ptr_array_new();

  for (guint i = 0; i < records->streams->len; i++)
    g_ptr_array_extend(runs, ((TlRecordStream *)records->streams->pdata[i])->runs, NULL, NULL);

  g_autoptr(TlMerge) merge = tl_merge_new((TlRun **)runs->pdata, runs->len);
  Pass pass = {records, merge, cancellable};

  tl_pipeline_run(&pipeline, &pass);
  if (pass.error)
    g_propagate_error(error, pass.error);
  return !pass.error;
}

static void
report_shared_cpus(TlRecords *records)
{
  guint n_scheduled = 0;

  for (guint i = 0; i < records->machines->len; i++)
    n_scheduled += ((TlMachine *)records->machines->pdata[i])->has[TL_MEANS_SWITCH];
  if (n_scheduled > 1)
    tl_builder_problem(records->builder, "several_kernels", n_scheduled,
                       _("Kernel traces of different machines or boots share one set of CPUs; "
                         "open them one by one to see each one's scheduling."));
}

bool
tl_records_finish(TlRecords *records, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < records->machines->len; i++)
    tl_interpreter_start(records->machines->pdata[i]);
  for (guint i = 0; i < records->streams->len; i++) {
    tl_record_stream_close(records->streams->pdata[i]);
    tl_interpreter_prepare(records->streams->pdata[i]);
  }
  report_shared_cpus(records);

  if (!interpret_in_order(records, cancellable, error))
    return false;

  for (guint i = 0; i < records->streams->len; i++) {
    const TlRecordStream *stream = records->streams->pdata[i];
    tl_tasks_guess_names(stream->machine, stream);
  }
  for (guint i = 0; i < records->machines->len; i++)
    tl_interpreter_finish(records->machines->pdata[i]);
  tl_write_deferred_states(&records->deferred_states);
  return true;
}
