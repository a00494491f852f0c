#include "build/kernel/task-states.h"

#define VERSION(major, minor) ((guint64)(major) << 32 | (minor))
#define MAX_LETTERS 16
/* TASK_UNINTERRUPTIBLE | TASK_NOLOAD */
#define RAW_IDLE 0x402
/* Vendors backport states, which moves the mark of preemption, but no real state from here up
 * stands alone. */
#define LOWEST_LONE_PREEMPTION 0x400

typedef struct {
  /* One for each bit, from the lowest. */
  const char *letters;
  /* The bit that marks preemption, where it is below LOWEST_LONE_PREEMPTION. */
  guint64 preempted;
  bool has_raw_idle;
} Dialect;

static const Dialect dialects[TL_N_STATE_DIALECTS] = {
    [TL_STATES_LTT_0] = {"SDTtZX"},
    [TL_STATES_LTT_2] = {"SDTtZXxK"},
    [TL_STATES_RAW_3_2] = {"SDTtXZxKW", .preempted = 0x200},
    [TL_STATES_RAW_3_9] = {"SDTtXZxKWP"},
    [TL_STATES_RAW_4_2] = {"SDTtXZxKWPN", .has_raw_idle = true},
    [TL_STATES_RAW_4_14] = {"SDTtXZPxKWN", .has_raw_idle = true},
    [TL_STATES_REPORTED] = {"SDTtXZPI", .preempted = 0x100},
};

void
tl_state_cache_clear(TlStateCache *cache)
{
  for (TlStateDialect dialect = 0; dialect < TL_N_STATE_DIALECTS; dialect++)
    tl_map_clear(&cache->numbers[dialect]);
  tl_buffer_clear(&cache->states);
}

static guint64
kernel_version(const char *release)
{
  char *end = NULL;
  guint32 major = release ? g_ascii_strtoull(release, &end, 10) : 0;

  if (major == 0 || *end != '.')
    return VERSION(4, 4);
  return VERSION(major, (guint32)g_ascii_strtoull(end + 1, NULL, 10));
}

/* Older LTTng modules go on writing raw bits on the kernels that report states. */
static bool
writes_raw_states(const TlTracer *tracer)
{
  guint64 series = VERSION(tracer->version[0], tracer->version[1]);

  if (tracer->kind != TL_TRACER_LTTNG_KERNEL || series == 0)
    return false;
  if (series == VERSION(2, 9))
    return tracer->version[2] < 15;
  if (series == VERSION(2, 10))
    return tracer->version[2] < 12;
  return series < VERSION(2, 9);
}

TlStateDialect
tl_state_dialect(const TlTracer *tracer)
{
  guint64 kernel = kernel_version(tracer->kernel_release);

  if (tl_tracer_is_ltt(tracer))
    return tracer->kind == TL_TRACER_LTT_0 ? TL_STATES_LTT_0 : TL_STATES_LTT_2;
  if (kernel >= VERSION(4, 14))
    return writes_raw_states(tracer) ? TL_STATES_RAW_4_14 : TL_STATES_REPORTED;
  if (kernel >= VERSION(4, 2))
    return TL_STATES_RAW_4_2;
  return kernel >= VERSION(3, 9) ? TL_STATES_RAW_3_9 : TL_STATES_RAW_3_2;
}

/* Returns a constant, or @letters. */
static const char *
spell(TlStateDialect id, guint64 bits, char letters[MAX_LETTERS])
{
  const Dialect *dialect = &dialects[id];
  bool is_ltt = id == TL_STATES_LTT_0 || id == TL_STATES_LTT_2;
  bool is_lone = (bits & (bits - 1)) == 0;
  bool killable = false;
  gsize size = 0;

  if (bits == 0)
    return "R";
  if (bits & dialect->preempted || (!is_ltt && is_lone && bits >= LOWEST_LONE_PREEMPTION))
    return "R+";
  if (dialect->has_raw_idle && bits == RAW_IDLE)
    return "I";

  for (guint bit = 0; dialect->letters[bit]; bit++) {
    if (!(bits >> bit & 1))
      continue;
    if (dialect->letters[bit] == 'K')
      killable = true;
    else
      letters[size++] = dialect->letters[bit];
  }
  if (killable)
    letters[size++] = 'K';
  letters[size] = '\0';
  if (size > 0)
    return letters;
  return id == TL_STATES_LTT_0 ? "x" : "?";
}

/* The kernel prints a "|" between letters. */
static TlTaskState
state_from_letters(TlBuilder *builder, const char *printed)
{
  TlTaskState state = {.awake = printed[0] == 'R'};
  char letters[MAX_LETTERS];
  gsize size = 0;

  for (; *printed && size < MAX_LETTERS; printed++) {
    state.dead |= *printed == 'x' || *printed == 'X' || *printed == 'Z';
    if (*printed != '|')
      letters[size++] = *printed;
  }
  state.name = size ? tl_builder_string(builder, letters, size) : 0;
  return state;
}

TlTaskState
tl_task_state_read(TlStateCache *cache, TlBuilder *builder, const TlKernelEvent *event)
{
  if (!tl_event_has(event, TL_FIELD_STATE)) {
    const char *printed = tl_event_text(event, TL_FIELD_STATE);
    return state_from_letters(builder, printed ? printed : "");
  }

  TlStateDialect dialect = event->type->stream->dialect;
  guint64 bits = tl_event_integer(event, TL_FIELD_STATE);
  guint32 *number = tl_map_slot(&cache->numbers[dialect], bits);

  if (G_UNLIKELY(!*number)) {
    char letters[MAX_LETTERS];

    *tl_buffer_push(&cache->states, TlTaskState) =
        state_from_letters(builder, spell(dialect, bits, letters));
    *number = tl_buffer_count(&cache->states, TlTaskState);
  }
  return tl_buffer_items(&cache->states, TlTaskState)[*number - 1];
}
