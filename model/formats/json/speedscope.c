#include "formats/json/speedscope.h"

#include "base/error.h"
#include "base/map.h"
#include "formats/json/names.h"

#include <glib/gi18n-lib.h>

#define NO_FRAME G_MAXUINT32

typedef struct {
  const char *name;
  const char *symbol;
  /* One of it is 10^power nanoseconds. */
  int power;
} Unit;

static const Unit units[] = {
    {"none", "samples", 0},    {"bytes", "bytes", 0},     {"nanoseconds", "ns", 0},
    {"microseconds", "us", 3}, {"milliseconds", "ms", 6}, {"seconds", "s", 9},
};

/* A frame, by its index, called from another call. Calls count from 1. */
typedef struct {
  guint32 caller;
  guint32 frame;
  TlStackId stack;
} Call;

typedef struct {
  TlJsonNumber at;
  guint32 frame;
  TlPhase phase;
} Event;

typedef struct {
  guint64 offset;
  TlStringId name;
  const Unit *unit;
  /* The innermost call of each sample. */
  TlBuffer samples;
  TlBuffer weights;
  TlBuffer events;
} Profile;

struct TlSpeedscope {
  TlBuilder *builder;
  TlBuffer frames;
  TlBuffer profiles;
  TlBuffer calls;
  TlMap call_ids;
  bool has_frames;
  bool has_profiles;
  guint64 n_bad_events;
  guint64 n_bad_frames;
};

TlSpeedscope *
tl_speedscope_new(TlBuilder *builder)
{
  TlSpeedscope *file = g_new0(TlSpeedscope, 1);

  file->builder = builder;
  *tl_buffer_push(&file->calls, Call) = (Call){0};
  return file;
}

void
tl_speedscope_free(TlSpeedscope *file)
{
  for (gsize i = 0; i < tl_buffer_count(&file->profiles, Profile); i++) {
    Profile *profile = &tl_buffer_items(&file->profiles, Profile)[i];

    tl_buffer_clear(&profile->samples);
    tl_buffer_clear(&profile->weights);
    tl_buffer_clear(&profile->events);
  }
  tl_buffer_clear(&file->frames);
  tl_buffer_clear(&file->profiles);
  tl_buffer_clear(&file->calls);
  tl_map_clear(&file->call_ids);
  g_free(file);
}

/* Reading */

static void
read_each(TlSpeedscope *file, TlJsonScanner *scanner,
          void (*read_item)(TlSpeedscope *file, TlJsonScanner *scanner))
{
  if (!tl_json_enter(scanner, '['))
    return;
  while (tl_json_next_item(scanner))
    read_item(file, scanner);
}

static Profile *
current_profile(const TlSpeedscope *file)
{
  return &tl_buffer_items(&file->profiles, Profile)[tl_buffer_count(&file->profiles, Profile) - 1];
}

/* Returns @fallback for what does not fit. */
static guint32
read_unsigned(TlJsonScanner *scanner, guint32 fallback)
{
  gint64 integer = -1;

  tl_json_read_integer(scanner, &integer);
  return integer >= 0 && integer <= G_MAXUINT32 ? integer : fallback;
}

static void
read_frame(TlSpeedscope *file, TlJsonScanner *scanner)
{
  TlFrame frame = {0};
  bool is_object = tl_json_enter(scanner, '{');

  for (TlJsonText key; is_object && tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "name"))
      frame.name = tl_json_read_name(scanner, file->builder);
    else if (tl_json_text_is(key, "file"))
      frame.file = tl_json_read_name(scanner, file->builder);
    else if (tl_json_text_is(key, "line"))
      frame.line = read_unsigned(scanner, 0);
    else
      tl_json_skip(scanner);
  }
  if (!frame.name)
    frame.name = tl_builder_text(file->builder, "(anonymous)");
  if (!scanner->fault)
    *tl_buffer_push(&file->frames, TlFrame) = frame;
}

static void
read_sample(TlSpeedscope *file, TlJsonScanner *scanner)
{
  bool is_array = tl_json_enter(scanner, '[');
  guint32 call = 0;

  while (is_array && tl_json_next_item(scanner)) {
    guint32 frame = read_unsigned(scanner, NO_FRAME);
    if (scanner->fault)
      return;

    guint32 *id = tl_map_slot(&file->call_ids, tl_map_pair(call, frame));
    if (!*id) {
      *id = tl_buffer_count(&file->calls, Call);
      *tl_buffer_push(&file->calls, Call) = (Call){call, frame};
    }
    call = *id;
  }
  if (!scanner->fault)
    *tl_buffer_push(&current_profile(file)->samples, guint32) = call;
}

static void
read_weight(TlSpeedscope *file, TlJsonScanner *scanner)
{
  double weight = 0;
  bool is_number = tl_json_read_real(scanner, &weight);

  if (scanner->fault)
    return;
  file->n_bad_events += !is_number;
  *tl_buffer_push(&current_profile(file)->weights, double) = weight;
}

static void
read_event(TlSpeedscope *file, TlJsonScanner *scanner)
{
  Event event = {.frame = NO_FRAME, .phase = TL_PHASE_WHOLE};
  bool is_object = tl_json_enter(scanner, '{');
  bool has_time = false;
  TlJsonValue value;

  for (TlJsonText key; is_object && tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "frame")) {
      event.frame = read_unsigned(scanner, NO_FRAME);
    } else if (tl_json_text_is(key, "at")) {
      tl_json_read(scanner, &value);
      has_time = tl_json_is_numeric(&value);
      if (has_time)
        event.at = value.number;
    } else if (tl_json_text_is(key, "type")) {
      tl_json_read(scanner, &value);
      if (tl_json_text_is(value.text, "O") || tl_json_text_is(value.text, "C"))
        event.phase = *value.text.bytes == 'O' ? TL_PHASE_BEGIN : TL_PHASE_END;
    } else {
      tl_json_skip(scanner);
    }
  }
  if (scanner->fault)
    return;
  if (has_time && event.phase != TL_PHASE_WHOLE)
    *tl_buffer_push(&current_profile(file)->events, Event) = event;
  else
    file->n_bad_events++;
}

static const Unit *
read_unit(TlJsonScanner *scanner)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  for (gsize i = 0; i < G_N_ELEMENTS(units) && !scanner->fault; i++) {
    if (tl_json_text_is(value.text, units[i].name))
      return &units[i];
  }
  return NULL;
}

/* Keeps what can be understood of a profile whose end is missing. */
static void
trim_cut_profile(Profile *profile)
{
  gsize n_samples = tl_buffer_count(&profile->samples, guint32);
  gsize n_weights = tl_buffer_count(&profile->weights, double);
  gsize n_whole = profile->unit ? MIN(n_samples, n_weights) : 0;

  profile->samples.size = n_whole * sizeof(guint32);
  profile->weights.size = n_whole * sizeof(double);
  if (!profile->unit)
    profile->events.size = 0;
}

static void
read_profile(TlSpeedscope *file, TlJsonScanner *scanner)
{
  guint64 offset = tl_json_offset(scanner);
  if (!tl_json_enter(scanner, '{'))
    return;

  Profile *profile = tl_buffer_push(&file->profiles, Profile);
  *profile = (Profile){offset};
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "name"))
      profile->name = tl_json_read_name(scanner, file->builder);
    else if (tl_json_text_is(key, "unit"))
      profile->unit = read_unit(scanner);
    else if (tl_json_text_is(key, "samples"))
      read_each(file, scanner, read_sample);
    else if (tl_json_text_is(key, "weights"))
      read_each(file, scanner, read_weight);
    else if (tl_json_text_is(key, "events"))
      read_each(file, scanner, read_event);
    else
      tl_json_skip(scanner);
  }
  if (scanner->fault)
    trim_cut_profile(profile);
  if (!profile->unit)
    profile->unit = &units[0];
}

static void
read_shared(TlSpeedscope *file, TlJsonScanner *scanner)
{
  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "frames")) {
      file->has_frames = true;
      read_each(file, scanner, read_frame);
    } else {
      tl_json_skip(scanner);
    }
  }
}

bool
tl_speedscope_read_key(TlSpeedscope *file, TlJsonScanner *scanner, TlJsonText key)
{
  if (tl_json_text_is(key, "shared")) {
    read_shared(file, scanner);
  } else if (tl_json_text_is(key, "profiles")) {
    file->has_profiles = true;
    read_each(file, scanner, read_profile);
  } else {
    return false;
  }
  return true;
}

bool
tl_speedscope_is_present(const TlSpeedscope *file)
{
  return file->has_frames && file->has_profiles;
}

bool
tl_speedscope_is_empty(const TlSpeedscope *file)
{
  for (gsize i = 0; i < tl_buffer_count(&file->profiles, Profile); i++) {
    const Profile *profile = &tl_buffer_items(&file->profiles, Profile)[i];

    if (profile->samples.size > 0 || profile->events.size > 0)
      return file->frames.size == 0;
  }
  return true;
}

/* Finishing */

static TlFrame
get_frame(TlSpeedscope *file, guint32 index)
{
  if (index < tl_buffer_count(&file->frames, TlFrame))
    return tl_buffer_items(&file->frames, TlFrame)[index];
  file->n_bad_frames++;
  return (TlFrame){.name = tl_builder_text(file->builder, "[unknown]")};
}

static gint64
fetch_id(const GMatchInfo *match, const char *group)
{
  g_autofree char *text = g_match_info_fetch_named(match, group);

  if (!text || !*text)
    return TL_NO_ID;
  return (gint64)g_ascii_strtoull(text, NULL, g_str_has_prefix(text, "0x") ? 16 : 10);
}

/* py-spy puts the ids in the profile's name. */
static TlUtid
make_thread(TlBuilder *builder, const GRegex *pyspy_name, TlStringId name)
{
  g_autoptr(GMatchInfo) match = NULL;
  gint64 pid = TL_NO_ID;
  gint64 tid = TL_NO_ID;

  if (name && g_regex_match(pyspy_name, tl_builder_get_string(builder, name), 0, &match)) {
    g_autofree char *own_name = g_match_info_fetch_named(match, "name");

    pid = fetch_id(match, "pid");
    tid = fetch_id(match, "tid");
    name = *own_name ? tl_builder_text(builder, own_name) : 0;
  }

  TlUpid upid = pid == TL_NO_ID ? 0 : tl_builder_process(builder, pid);
  TlUtid utid = tl_builder_new_thread(builder, upid, tid);
  if (name)
    tl_builder_name_thread(builder, utid, name, TL_NAME_DECLARED);
  return utid;
}

static void
add_profile(TlSpeedscope *file, const Profile *profile, TlUtid utid)
{
  TlBuilder *builder = file->builder;
  TlSample sample = {.ts = TL_NO_TIME, .utid = utid, .cpu = TL_NO_CPU};

  sample.unit = tl_builder_text(builder, profile->unit->symbol);
  for (gsize i = 0; i < tl_buffer_count(&profile->samples, guint32); i++) {
    guint32 call = tl_buffer_items(&profile->samples, guint32)[i];

    sample.stack = tl_buffer_items(&file->calls, Call)[call].stack;
    sample.weight = tl_buffer_items(&profile->weights, double)[i];
    tl_builder_add_sample(builder, &sample);
  }

  for (gsize i = 0; i < tl_buffer_count(&profile->events, Event); i++) {
    const Event *event = &tl_buffer_items(&profile->events, Event)[i];
    TlSliceEvent slice = {
        .phase = event->phase,
        .ts = tl_json_number_scale(&event->at, profile->unit->power),
        .name = get_frame(file, event->frame).name,
    };

    tl_builder_add_slice(builder, tl_builder_thread_track(builder, utid), &slice);
  }
}

static bool
check_weights(const Profile *profile, GError **error)
{
  gsize n_samples = tl_buffer_count(&profile->samples, guint32);
  gsize n_weights = tl_buffer_count(&profile->weights, double);

  if (n_samples != n_weights)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the profile at byte %llu needs a weight for each sample (samples: %zu, "
                  "weights: %zu)"),
                (unsigned long long)profile->offset, n_samples, n_weights);
  return n_samples == n_weights;
}

bool
tl_speedscope_finish(TlSpeedscope *file, GError **error)
{
  TlBuilder *builder = file->builder;
  Call *calls = tl_buffer_items(&file->calls, Call);
  g_autoptr(GRegex) pyspy_name =
      g_regex_new("^(?:Process (?<pid>\\d+) )?Thread (?<tid>0x[[:xdigit:]]+|\\d+) \"(?<name>.*)\"$",
                  G_REGEX_DOTALL, 0, NULL);

  for (gsize i = 1; i < tl_buffer_count(&file->calls, Call); i++) {
    TlFrame frame = get_frame(file, calls[i].frame);
    calls[i].stack =
        tl_builder_stack(builder, calls[calls[i].caller].stack, tl_builder_frame(builder, &frame));
  }
  for (gsize i = 0; i < tl_buffer_count(&file->profiles, Profile); i++) {
    const Profile *profile = &tl_buffer_items(&file->profiles, Profile)[i];

    if (!check_weights(profile, error))
      return false;
    add_profile(file, profile, make_thread(builder, pyspy_name, profile->name));
  }

  if (file->n_bad_frames > 0)
    tl_builder_problem(builder, "missing_frames", file->n_bad_frames,
                       _("Some frames are not in the file's list, and are shown as “[unknown]”."));
  if (file->n_bad_events > 0)
    tl_builder_problem(builder, "bad_values", file->n_bad_events,
                       _("Events with no type or time were skipped, and weights that are not "
                         "numbers count as 0."));
  return true;
}
