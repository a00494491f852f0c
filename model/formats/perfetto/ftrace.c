#include "formats/perfetto/ftrace.h"

#include "base/parallel.h"
#include "formats/perfetto/ftrace-bundle.h"
#include "formats/perfetto/schema.h"

#define BATCH_SIZE ((gsize)8 * 1024 * 1024)
#define CPU_LIMIT 4096

#define INFO_UTSNAME 1
#define UTSNAME_RELEASE 3

#define FTRACE_CLOCK_MONOTONIC_RAW 4
/* The kernel's other trace clocks have no id among the snapshots', so they get this one. */
#define KERNEL_CLOCK_ID G_MAXUINT32

typedef struct {
  /* In the file, and in the CPU's bytes. */
  guint64 offset;
  gsize start;
  gsize size;
  guint32 symbol_generation;
  bool follows_loss;
  bool damaged;
  gint64 first_ts;
} Bundle;

/* One CPU on one clock. */
typedef struct {
  gint32 number;
  const TlPfClock *clock;
  /* Both are NULL until a bundle is transcribed. */
  TlRecordStream *stream;
  TlPfTranscriber *transcriber;
  TlBuffer bundles;
  TlBuffer bytes;
} Cpu;

struct TlPfFtrace {
  TlRecords *records;
  char *release;
  bool has_streams;
  TlPfCatalog catalog;
  GPtrArray *cpus;
  /* The places in @cpus by clock and CPU, from 1. */
  TlMap cpu_numbers;
  gsize batch_size;
};

static void
free_cpu(gpointer data)
{
  Cpu *cpu = data;

  g_clear_pointer(&cpu->transcriber, tl_pf_transcriber_free);
  tl_buffer_clear(&cpu->bundles);
  tl_buffer_clear(&cpu->bytes);
  g_free(cpu);
}

TlPfFtrace *
tl_pf_ftrace_new(TlBuilder *builder)
{
  TlPfFtrace *ftrace = g_new0(TlPfFtrace, 1);

  ftrace->records = tl_records_new(builder);
  tl_pf_catalog_init(&ftrace->catalog);
  ftrace->cpus = g_ptr_array_new_with_free_func(free_cpu);
  return ftrace;
}

void
tl_pf_ftrace_free(TlPfFtrace *ftrace)
{
  g_ptr_array_unref(ftrace->cpus);
  tl_records_free(ftrace->records);
  g_free(ftrace->release);
  tl_pf_catalog_clear(&ftrace->catalog);
  tl_map_clear(&ftrace->cpu_numbers);
  g_free(ftrace);
}

void
tl_pf_read_system_info(TlPfImporter *importer, TlWire info)
{
  TlPfFtrace *ftrace = importer->ftrace;
  TlWire release = tl_wire_find(tl_wire_find(info, INFO_UTSNAME).bytes, UTSNAME_RELEASE).bytes;

  if (!ftrace->release && release.at)
    ftrace->release = g_strndup(tl_wire_text(release), tl_wire_size(release));
}

void
tl_pf_read_kernel_symbols(TlPfImporter *importer, TlWire interned_data)
{
  tl_pf_catalog_add_symbols(&importer->ftrace->catalog,
                            &importer->sequence->state.symbol_generation, interned_data);
}

/* Transcribing */

static void
transcribe_cpu(gsize index, gpointer ready)
{
  Cpu *cpu = g_ptr_array_index((GPtrArray *)ready, index);

  for (gsize i = 0; i < tl_buffer_count(&cpu->bundles, Bundle); i++) {
    Bundle *bundle = &tl_buffer_items(&cpu->bundles, Bundle)[i];
    const guint8 *start = cpu->bytes.data + bundle->start;

    bundle->first_ts =
        tl_pf_transcribe(cpu->transcriber, (TlWire){start, start + bundle->size, &bundle->damaged},
                         bundle->symbol_generation);
  }
}

static void
release_bundles(TlPfImporter *importer, Cpu *cpu)
{
  for (gsize i = 0; i < tl_buffer_count(&cpu->bundles, Bundle); i++) {
    const Bundle *bundle = &tl_buffer_items(&cpu->bundles, Bundle)[i];

    if (bundle->damaged)
      tl_pf_tally_damage(&importer->tally, bundle->offset);
    if (bundle->follows_loss && bundle->first_ts != TL_NO_TIME)
      tl_builder_mark_loss(importer->builder, bundle->first_ts, cpu->number);
  }
  cpu->bundles.size = 0;
  cpu->bytes.size = 0;
}

/* The bundles of a clock that cannot be converted yet go on waiting. */
static void
transcribe_batch(TlPfImporter *importer)
{
  TlPfFtrace *ftrace = importer->ftrace;
  g_autoptr(GPtrArray) ready = g_ptr_array_new();

  for (guint i = 0; i < ftrace->cpus->len; i++) {
    Cpu *cpu = ftrace->cpus->pdata[i];

    if (cpu->bundles.size == 0 || !tl_pf_clock_has_route(cpu->clock))
      continue;
    if (!cpu->stream) {
      cpu->stream = tl_records_new_stream(ftrace->records, &(TlTracer){TL_TRACER_FTRACE});
      cpu->transcriber =
          tl_pf_transcriber_new(cpu->stream, cpu->number, cpu->clock, &ftrace->catalog);
    }
    g_ptr_array_add(ready, cpu);
    ftrace->has_streams = importer->clocks.primary_is_fixed = true;
  }

  tl_parallel_for(ready->len, transcribe_cpu, ready);
  for (guint i = 0; i < ready->len; i++)
    release_bundles(importer, ready->pdata[i]);
  ftrace->batch_size = 0;
}

bool
tl_pf_finish_ftrace(TlPfImporter *importer, GCancellable *cancellable, GError **error)
{
  TlPfFtrace *ftrace = importer->ftrace;

  transcribe_batch(importer);
  for (guint i = 0; i < ftrace->cpus->len; i++) {
    const Cpu *cpu = ftrace->cpus->pdata[i];

    if (cpu->stream)
      tl_record_stream_set_release(cpu->stream, ftrace->release);
    importer->tally.faults[TL_PF_NO_CLOCK] += tl_buffer_count(&cpu->bundles, Bundle);
  }
  g_ptr_array_set_size(ftrace->cpus, 0);
  if (importer->is_own)
    tl_records_line_up_threads(ftrace->records);
  return !ftrace->has_streams || tl_records_finish(ftrace->records, cancellable, error);
}

/* Reading */

static const TlPfClock *
read_clock(TlPfImporter *importer, const TlField *fields)
{
  if (!fields[TL_PF_BUNDLE_CLOCK].integer)
    return importer->boot_clock;
  if (fields[TL_PF_BUNDLE_CLOCK].integer == FTRACE_CLOCK_MONOTONIC_RAW)
    return tl_pf_clocks_get(&importer->clocks, 0, TL_PF_CLOCK_MONOTONIC_RAW);

  TlPfClock *clock = tl_pf_clocks_get(&importer->clocks, 0, KERNEL_CLOCK_ID);
  if (fields[TL_PF_BUNDLE_FTRACE_TIME].number && fields[TL_PF_BUNDLE_BOOT_TIME].number) {
    importer->clocks.has_snapshots = true;
    tl_pf_clocks_tie(&importer->clocks, clock, fields[TL_PF_BUNDLE_FTRACE_TIME].integer,
                     importer->boot_clock, fields[TL_PF_BUNDLE_BOOT_TIME].integer);
  }
  return clock;
}

static Cpu *
find_cpu(TlPfFtrace *ftrace, gint32 cpu, const TlPfClock *clock)
{
  guint32 *number = tl_map_slot(&ftrace->cpu_numbers, tl_map_pair(clock->number, cpu));

  if (!*number) {
    g_ptr_array_add(ftrace->cpus, g_memdup2(&(Cpu){cpu, clock}, sizeof(Cpu)));
    *number = ftrace->cpus->len;
  }
  return ftrace->cpus->pdata[*number - 1];
}

void
tl_pf_read_ftrace_bundle(TlPfImporter *importer, TlWire bundle)
{
  TlPfFtrace *ftrace = importer->ftrace;
  TlField fields[TL_PF_BUNDLE_LIMIT];

  /* Its CPU and clock could be in the part that cannot be read. */
  tl_wire_read(bundle, fields, TL_PF_BUNDLE_LIMIT);
  if (importer->damaged)
    return;
  if ((guint64)fields[TL_PF_BUNDLE_CPU].integer >= CPU_LIMIT) {
    tl_pf_count(importer, TL_PF_TOO_MANY_CPUS);
    return;
  }

  TlWire rest = bundle;
  for (TlField field; fields[TL_PF_BUNDLE_DESCRIPTORS].number && tl_wire_next(&rest, &field);)
    if (field.number == TL_PF_BUNDLE_DESCRIPTORS)
      tl_pf_catalog_describe(&ftrace->catalog, field.bytes);

  bool follows_loss = fields[TL_PF_BUNDLE_LOST].integer;
  guint32 generation = tl_pf_has_state(importer) ? importer->sequence->state.symbol_generation : 0;
  Cpu *cpu = find_cpu(ftrace, fields[TL_PF_BUNDLE_CPU].integer, read_clock(importer, fields));
  importer->tally.faults[TL_PF_LOST_FTRACE] += follows_loss;
  *tl_buffer_push(&cpu->bundles, Bundle) =
      (Bundle){importer->offset, cpu->bytes.size, tl_wire_size(bundle), generation, follows_loss};
  tl_buffer_append(&cpu->bytes, tl_wire_text(bundle), tl_wire_size(bundle));

  ftrace->batch_size += tl_wire_size(bundle) + sizeof(Bundle);
  if (ftrace->batch_size >= BATCH_SIZE)
    transcribe_batch(importer);
}
