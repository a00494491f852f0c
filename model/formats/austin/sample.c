#include "formats/austin/sample.h"

#include "formats/text/profile.h"

static void
add_argument(TlArgsWriter *writer, const char *key, TlArgType type, gint64 value)
{
  tl_args_add_integer(writer, key, strlen(key), type, value);
}

TlSample
tl_austin_convert_sample(TlBuilder *builder, const TlAustinSample *sample)
{
  TlArgsWriter *writer = tl_builder_args_writer(builder);
  bool full = sample->has_time && sample->has_memory;

  if (sample->interpreter)
    add_argument(writer, "interpreter", TL_ARG_INT, sample->interpreter);
  if (full || sample->idle)
    add_argument(writer, "idle", TL_ARG_BOOL, sample->idle);
  if (full)
    add_argument(writer, "memory", TL_ARG_INT, sample->bytes);

  return (TlSample){
      .ts = TL_NO_TIME,
      .utid = tl_profile_thread(builder, sample->pid, sample->tid, (TlSpan){0}),
      .cpu = TL_NO_CPU,
      .weight = (double)(sample->has_time ? sample->microseconds : sample->bytes),
      .unit = tl_builder_text(builder, sample->has_time ? "us" : "bytes"),
      .stack = sample->stack,
      .args = tl_args_end(writer),
  };
}
