#include "formats/ctf/tracer.h"

static const char *
environment_text(const TlCtfMetadata *metadata, const char *name)
{
  return g_hash_table_lookup(metadata->environment, name);
}

static gint64
environment_number(const TlCtfMetadata *metadata, const char *name)
{
  const char *text = environment_text(metadata, name);
  return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

static TlTracerKind
find_tracer_kind(const TlCtfMetadata *metadata)
{
  const char *name = environment_text(metadata, "tracer_name");
  const char *domain = environment_text(metadata, "domain");

  if (g_strcmp0(name, "perf") == 0)
    return TL_TRACER_PERF;
  if (g_strcmp0(name, "lttng-modules") == 0 || g_strcmp0(domain, "kernel") == 0)
    return TL_TRACER_LTTNG_KERNEL;
  if (g_strcmp0(name, "lttng-ust") == 0 || g_strcmp0(domain, "ust") == 0)
    return TL_TRACER_LTTNG_USERSPACE;
  return TL_TRACER_OTHER;
}

TlTracer
tl_ctf_describe_tracer(const TlCtfMetadata *metadata, const TlCtfClock *clock)
{
  TlTracerKind kind = find_tracer_kind(metadata);

  return (TlTracer){
      .kind = kind,
      .kernel_release =
          environment_text(metadata, kind == TL_TRACER_PERF ? "release" : "kernel_release"),
      .version = {environment_number(metadata, "tracer_major"),
                  environment_number(metadata, "tracer_minor"),
                  environment_number(metadata, "tracer_patchlevel")},
      .boot_id = clock->uuid,
      .pid = environment_number(metadata, "vpid"),
      .process_name = environment_text(metadata, "procname"),
  };
}
