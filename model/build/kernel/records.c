#include "build/records.h"

#include "base/parallel.h"
#include "build/kernel/interpreter.h"
#include "build/kernel/merge.h"
#include "build/kernel/tasks.h"

#include <glib/gi18n-lib.h>

/* Enough to make handing a batch over cheap, and few enough to stay in a core's cache. */
#define BATCH_RECORDS 1024

struct TlRecords {
  TlBuilder *builder;
  GPtrArray *streams;
  /* The machine with the boot id N is item N - 1. */
  TlInterner boot_ids;
  GPtrArray *machines;
};

/* Merging, reading fields and interpreting overlap, each on its own batch. */
typedef struct {
  const TlArgs *args;
  TlRun **runs;
  TlMerge *merge;
  GCancellable *cancellable;
  GError *error;
} Pass;

typedef struct {
  TlRun *const *runs;
  TlFieldReader reader;
  gsize count;
  TlMerged merged[BATCH_RECORDS];
  TlKernelEvent events[BATCH_RECORDS];
} Batch;

TlRecords *
tl_records_new(TlBuilder *builder)
{
  TlRecords *records = g_new0(TlRecords, 1);

  records->builder = builder;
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
  g_free(records);
}

TlRecordStream *
tl_records_new_stream(TlRecords *records, const TlTracer *tracer)
{
  const char *boot_id = tracer->boot_id ? tracer->boot_id : "";
  guint32 boot = tl_interner_add(&records->boot_ids, boot_id, strlen(boot_id));

  if (boot > records->machines->len)
    g_ptr_array_add(records->machines, tl_machine_new(records->builder, boot == 1));

  TlRecordStream *stream =
      tl_record_stream_new(tracer, records->machines->pdata[boot - 1],
                           tl_args_new_writer(tl_builder_args(records->builder)));
  g_ptr_array_add(records->streams, stream);
  return stream;
}

static gpointer
new_batch(gpointer data)
{
  const Pass *pass = data;
  Batch *batch = g_new0(Batch, 1);

  batch->runs = pass->runs;
  batch->reader.args = pass->args;
  return batch;
}

static void
free_batch(gpointer worker)
{
  Batch *batch = worker;

  tl_field_reader_clear(&batch->reader);
  g_free(batch);
}

static bool
merge_batch(gpointer worker, gpointer data)
{
  Batch *batch = worker;
  const Pass *pass = data;

  batch->count = tl_merge_next(pass->merge, batch->merged, BATCH_RECORDS);
  return batch->count > 0;
}

static void
read_batch(gpointer worker)
{
  Batch *batch = worker;

  for (gsize i = 0; i < batch->count; i++) {
    const TlRun *run = batch->runs[batch->merged[i].run];
    guint32 row = batch->merged[i].row;
    TlRecord record = {
        .ts = batch->merged[i].ts,
        .type = tl_table_get(&run->rows, TL_STAGED_TYPE, row),
        .cpu = tl_table_get(&run->rows, TL_STAGED_CPU, row),
        .tid = tl_table_get(&run->rows, TL_STAGED_TID, row),
        .pid = tl_table_get(&run->rows, TL_STAGED_PID, row),
        .args = tl_table_get(&run->rows, TL_STAGED_ARGS, row),
    };

    tl_event_init(&batch->events[i], run->stream, &record);
  }
  tl_field_reader_read(&batch->reader, batch->events, batch->count);
}

static bool
interpret_batch(gpointer worker, gpointer data)
{
  const Batch *batch = worker;
  Pass *pass = data;

  for (gsize i = 0; i < batch->count; i++) {
    TlRun *run = pass->runs[batch->merged[i].run];

    tl_interpreter_run(&batch->events[i]);
    if (batch->merged[i].row + 1 == run->rows.n_rows)
      tl_run_release(run);
  }
  return !g_cancellable_set_error_if_cancelled(pass->cancellable, &pass->error);
}

static bool
interpret_in_order(TlRecords *records, GCancellable *cancellable, GError **error)
{
  static const TlPipeline pipeline = {new_batch, free_batch, merge_batch, read_batch,
                                      interpret_batch};
  g_autoptr(GPtrArray) runs = g_ptr_array_new();

  for (guint i = 0; i < records->streams->len; i++)
    g_ptr_array_extend(runs, ((TlRecordStream *)records->streams->pdata[i])->runs, NULL, NULL);

  g_autoptr(TlMerge) merge = tl_merge_new((TlRun **)runs->pdata, runs->len);
  Pass pass = {tl_builder_args(records->builder), (TlRun **)runs->pdata, merge, cancellable};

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
  return true;
}
