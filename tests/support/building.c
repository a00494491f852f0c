#include "building.h"

TlBuilder *
test_builder_new(void)
{
  TlBuilder *builder = tl_builder_new();

  tl_builder_begin_source(builder, "test", 0);
  return builder;
}

TlTrace *
test_builder_finish(TlBuilder *builder)
{
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_builder_finish(builder, NULL, &error);

  g_assert_no_error(error);
  tl_builder_free(builder);
  return trace;
}

TlUtid
test_thread(TlBuilder *builder, gint64 pid, gint64 tid)
{
  g_autofree char *process_name = g_strdup_printf("process-%" G_GINT64_FORMAT, pid);
  g_autofree char *thread_name = g_strdup_printf("thread-%" G_GINT64_FORMAT, tid);
  TlUpid upid = tl_builder_process(builder, pid);
  TlUtid utid = tl_builder_process_thread(builder, upid, tid);

  tl_builder_name_process(builder, upid, tl_builder_text(builder, process_name), TL_NAME_GUESSED);
  tl_builder_name_thread(builder, utid, tl_builder_text(builder, thread_name), TL_NAME_GUESSED);
  return utid;
}

void
test_add_slice(TlBuilder *builder, TlTrackId track, const char *name, gint64 ts, gint64 dur)
{
  tl_builder_add_slice(
      builder, track,
      &(TlSliceEvent){.ts = ts, .dur = dur, .name = tl_builder_text(builder, name)});
}

void
test_add_edge(TlBuilder *builder, TlTrackId track, TlPhase phase, const char *name, gint64 ts)
{
  tl_builder_add_slice(
      builder, track,
      &(TlSliceEvent){.phase = phase, .ts = ts, .name = tl_builder_text(builder, name)});
}

TlStackId
test_stack(TlBuilder *builder, const char *frames)
{
  g_auto(GStrv) names = g_strsplit(frames, ";", -1);
  TlStackId stack = 0;

  for (char **name = names; *name; name++)
    stack = tl_builder_stack(
        builder, stack,
        tl_builder_frame(builder, &(TlFrame){.name = tl_builder_text(builder, *name)}));
  return stack;
}
