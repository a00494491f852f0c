#include "random-trace.h"

#include "build/builder.h"

#define N_THREADS 4
#define N_CPUS 3

static int
below(guint limit)
{
  return g_test_rand_int_range(0, (gint32)limit);
}

static const char *
random_text(void)
{
  static const char *const texts[] = {NULL, "", "a", "A", "b", "é", "1", "01", "2.0", "a "};

  return texts[below(G_N_ELEMENTS(texts))];
}

static TlStringId
random_string(TlBuilder *builder)
{
  return tl_builder_text(builder, random_text());
}

static double
random_real(void)
{
  static const double reals[] = {0, -0.0, 1, 2, 2.5, -1, 1e19, 0x1p53};

  return reals[below(G_N_ELEMENTS(reals))];
}

static TlArgsId
random_args(TlBuilder *builder)
{
  static const gint64 integers[] = {0, 1, 2, -1, G_MININT64, G_MAXINT64};
  TlArgsWriter *writer = tl_builder_args_writer(builder);
  const char *text = random_text();

  if (below(2))
    tl_args_add_integer(writer, "a", 1, TL_ARG_INT, integers[below(G_N_ELEMENTS(integers))]);
  if (below(3) == 0)
    tl_args_add_real(writer, "b", 1, random_real());
  if (below(2) && text)
    tl_args_add_string(writer, "1", 1, text, strlen(text));
  return tl_args_end(writer);
}

static TlStackId
random_stack(TlBuilder *builder)
{
  TlStackId stack = 0;

  for (int depth = below(4); depth > 0; depth--) {
    TlFrame frame = {random_string(builder), .line = below(2), .address = below(2)};
    stack = tl_builder_stack(builder, stack, tl_builder_frame(builder, &frame));
  }
  return stack;
}

static void
add_slice(TlBuilder *builder, TlUtid utid, gint64 ts)
{
  TlTrackId track = tl_builder_thread_track(builder, utid);
  TlSliceEvent slice = {.phase = below(4) ? TL_PHASE_WHOLE : below(3), .ts = ts};

  slice.dur = below(20);
  slice.name = random_string(builder);
  slice.category = random_string(builder);
  slice.args = random_args(builder);
  slice.stack = random_stack(builder);
  slice.has_thread_time = below(2);
  slice.thread_time = below(3);
  tl_builder_add_slice(builder, track, &slice);

  TlFlowEvent flow = {ts, .role = TL_FLOW_ARRIVES | TL_FLOW_LEAVES | TL_FLOW_MAY_START};
  flow.key = tl_builder_key(builder, &(int){below(3)}, sizeof(int));
  tl_builder_add_flow(builder, track, &flow);
}

static void
add_source(TlBuilder *builder, guint size)
{
  TlUtid threads[N_THREADS + 1] = {0};

  tl_builder_begin_source(builder, "random", 0);
  threads[1] = tl_builder_idle_thread(builder);
  for (guint i = 2; i <= N_THREADS; i++) {
    threads[i] = tl_builder_new_thread(builder, below(2) ? tl_builder_process(builder, i) : 0, i);
    tl_builder_name_thread(builder, threads[i], random_string(builder), TL_NAME_DECLARED);
  }

  for (gint64 ts = -5; ts < size; ts++) {
    TlUtid utid = threads[1 + below(N_THREADS)];
    TlUtid other = threads[below(N_THREADS + 1)];
    gint32 cpu = below(N_CPUS + 1) - 1;
    TlStringId name = random_string(builder);

    add_slice(builder, utid, ts / 2);
    tl_builder_add_sched(builder, below(N_CPUS), ts, 1, utid, name, cpu ? cpu : TL_NO_PRIORITY);
    tl_builder_add_state(builder, utid, ts, 1, name, cpu, other);
    tl_builder_add_event(builder, ts / 3, name, cpu, other, random_args(builder));
    tl_builder_add_counter(builder, tl_builder_track(builder, TL_KIND_COUNTER, TL_OWNER_NONE, name),
                           ts / 4, random_real());

    TlSample sample = {below(8) ? below(size) : TL_NO_TIME, utid, cpu, .unit = name};
    sample.weight = random_real();
    sample.stack = random_stack(builder);
    tl_builder_add_sample(builder, &sample);
  }
}

TlTrace *
test_random_trace(guint size, guint n_sources)
{
  g_autoptr(TlBuilder) builder = tl_builder_new();
  g_autoptr(GError) error = NULL;

  for (guint i = 0; i < n_sources; i++)
    add_source(builder, size / n_sources);

  TlTrace *trace = tl_builder_finish(builder, NULL, &error);
  g_assert_no_error(error);
  return trace;
}
