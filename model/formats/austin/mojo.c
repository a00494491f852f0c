#include "formats/austin/mojo.h"

#include "base/error.h"
#include "formats/austin/mojo-input.h"
#include "formats/austin/sample.h"
#include "formats/text/profile.h"

#include <glib/gi18n-lib.h>

#define MAGIC "MOJ"
#define NEWEST_VERSION 4
#define UNKNOWN_STRING_KEY 1

enum {
  EVENT_METADATA = 1,
  EVENT_SAMPLE,
  EVENT_DEFINE_FRAME,
  EVENT_INVALID_FRAME,
  EVENT_FRAME,
  EVENT_KERNEL_FRAME,
  EVENT_GC,
  EVENT_IDLE,
  EVENT_TIME,
  EVENT_MEMORY,
  EVENT_DEFINE_STRING,
  EVENT_STRING,
  EVENT_REPEAT,
};

/* What a process remembers under its keys. */
typedef enum {
  SPACE_STRINGS,
  SPACE_FRAMES,
  /* By thread: its latest stack, as far as the innermost frame of Python. */
  SPACE_STACKS,
} Space;

/* A string, a frame or a stack; 0 until it is defined. */
typedef struct {
  guint32 id;
  bool is_python;
} Definition;

typedef struct {
  TlBuilder *builder;
  TlMojoInput input;
  gint64 version;
  TlInterner keys;
  /* A Definition for each of those, from the first. */
  TlBuffer definitions;

  bool has_sample;
  TlAustinSample sample;
  bool repeats;
  /* Definition items, from the outermost. */
  TlBuffer frames;

  guint64 n_samples;
  guint64 n_weightless;
  guint64 n_undefined;
} Importer;

/* It moves at the next call. */
static Definition *
find_definition(Importer *importer, Space space, gint64 key)
{
  const TlAustinSample *sample = &importer->sample;
  gint64 identity[] = {space, sample->pid, space == SPACE_STACKS ? sample->interpreter : 0, key};
  guint32 number = tl_interner_add(&importer->keys, identity, sizeof identity);

  if (number > tl_buffer_count(&importer->definitions, Definition))
    *tl_buffer_push(&importer->definitions, Definition) = (Definition){0};
  return &tl_buffer_items(&importer->definitions, Definition)[number - 1];
}

static bool
is_reading(const Importer *importer)
{
  return importer->input.state == TL_MOJO_READING;
}

static bool
has_weight(const TlAustinSample *sample)
{
  return sample->has_time || sample->has_memory;
}

static void
finish_sample(Importer *importer)
{
  TlAustinSample *sample = &importer->sample;

  if (!importer->has_sample)
    return;
  if (!has_weight(sample)) {
    importer->n_weightless++;
    return;
  }

  Definition *latest = find_definition(importer, SPACE_STACKS, sample->tid);
  if (!importer->repeats)
    latest->id = 0;
  sample->stack = latest->id;
  for (gsize i = 0; i < tl_buffer_count(&importer->frames, Definition); i++) {
    Definition frame = tl_buffer_items(&importer->frames, Definition)[i];

    sample->stack = tl_builder_stack(importer->builder, sample->stack, frame.id);
    if (frame.is_python)
      latest->id = sample->stack;
  }

  TlSample row = tl_austin_convert_sample(importer->builder, sample);
  tl_builder_add_sample(importer->builder, &row);
  importer->n_samples++;
}

static void
begin_sample(Importer *importer)
{
  TlMojoInput *input = &importer->input;
  TlAustinSample *sample = &importer->sample;

  finish_sample(importer);
  *sample = (TlAustinSample){.pid = tl_mojo_read_number(input)};
  if (importer->version >= 3)
    sample->interpreter = tl_mojo_read_number(input);
  if (!tl_span_to_hex(tl_mojo_read_string(input), (guint64 *)&sample->tid) && is_reading(importer))
    input->state = TL_MOJO_DAMAGED;
  importer->has_sample = true;
  importer->repeats = false;
  importer->frames.size = 0;
}

static void
define_string(Importer *importer)
{
  gint64 key = tl_mojo_read_number(&importer->input);
  TlSpan text = tl_mojo_read_string(&importer->input);

  *find_definition(importer, SPACE_STRINGS, key) = (Definition){
      tl_profile_string(importer->builder, text.size ? text : tl_span(TL_AUSTIN_UNKNOWN_NAME)),
      tl_profile_is_python_file(text)};
}

static Definition
find_string(Importer *importer, gint64 key)
{
  Definition string = *find_definition(importer, SPACE_STRINGS, key);

  if (string.id && key != UNKNOWN_STRING_KEY)
    return string;
  importer->n_undefined += key != UNKNOWN_STRING_KEY;
  return (Definition){tl_builder_text(importer->builder, TL_AUSTIN_UNKNOWN_NAME), true};
}

static void
define_frame(Importer *importer)
{
  enum {
    KEY,
    FILE_KEY,
    FUNCTION_KEY,
    LINE,
    /* From version 2: the last line and two columns. */
    N_FIELDS = LINE + 4,
  };
  gint64 fields[N_FIELDS];

  for (guint i = 0; i < (importer->version >= 2 ? N_FIELDS : LINE + 1); i++)
    fields[i] = tl_mojo_read_number(&importer->input);
  if (!is_reading(importer))
    return;

  Definition file = find_string(importer, fields[FILE_KEY]);
  TlFrame frame = {.name = find_string(importer, fields[FUNCTION_KEY]).id,
                   .file = file.id,
                   .line = fields[LINE] > 0 && fields[LINE] <= G_MAXUINT32 ? fields[LINE] : 0};
  *find_definition(importer, SPACE_FRAMES, fields[KEY]) =
      (Definition){tl_builder_frame(importer->builder, &frame), file.is_python};
}

static void
append_named_frame(Importer *importer, TlSpan name, const char *module)
{
  if (!is_reading(importer))
    return;

  TlFrame frame = {.name = tl_builder_string(importer->builder, name.text, name.size),
                   .module = tl_builder_text(importer->builder, module)};
  *tl_buffer_push(&importer->frames, Definition) =
      (Definition){tl_builder_frame(importer->builder, &frame)};
}

static void
append_frame(Importer *importer)
{
  gint64 key = tl_mojo_read_number(&importer->input);

  if (!is_reading(importer))
    return;

  Definition frame = *find_definition(importer, SPACE_FRAMES, key);
  if (frame.id) {
    *tl_buffer_push(&importer->frames, Definition) = frame;
  } else {
    importer->n_undefined++;
    append_named_frame(importer, tl_span(TL_AUSTIN_UNKNOWN_NAME), NULL);
  }
}

static void
read_event(Importer *importer, guint8 type)
{
  TlMojoInput *input = &importer->input;
  TlAustinSample *sample = &importer->sample;

  switch (type) {
  case EVENT_METADATA:
    tl_mojo_read_string(input);
    tl_mojo_read_string(input);
    break;
  case EVENT_SAMPLE:
    begin_sample(importer);
    break;
  case EVENT_DEFINE_FRAME:
    define_frame(importer);
    break;
  case EVENT_INVALID_FRAME:
  case EVENT_GC:
    append_named_frame(importer, tl_span(type == EVENT_GC ? ":GC:" : ":INVALID:"), NULL);
    break;
  case EVENT_FRAME:
    append_frame(importer);
    break;
  case EVENT_KERNEL_FRAME:
    append_named_frame(importer, tl_mojo_read_string(input), "[kernel]");
    break;
  case EVENT_IDLE:
    sample->idle = true;
    break;
  case EVENT_TIME:
    sample->microseconds = tl_mojo_read_number(input);
    sample->has_time = is_reading(importer);
    break;
  case EVENT_MEMORY:
    sample->bytes = tl_mojo_read_number(input);
    sample->has_memory = is_reading(importer);
    break;
  case EVENT_DEFINE_STRING:
    define_string(importer);
    break;
  case EVENT_STRING:
    tl_mojo_read_number(input);
    break;
  case EVENT_REPEAT:
    importer->repeats = true;
    break;
  default:
    input->state = TL_MOJO_DAMAGED;
  }
}

/* Returns false, with the offset of the event, if one is cut or damaged. */
static bool
read_events(Importer *importer, guint64 *offset)
{
  for (;;) {
    *offset = tl_mojo_input_offset(&importer->input);

    guint8 type = tl_mojo_read_byte(&importer->input);
    if (!is_reading(importer))
      return !importer->has_sample || has_weight(&importer->sample);
    read_event(importer, type);
    if (!is_reading(importer))
      return false;
  }
}

static void
report_problems(Importer *importer, bool whole, unsigned long long offset)
{
  TlBuilder *builder = importer->builder;

  if (importer->n_weightless)
    tl_builder_problem(builder, "dropped_samples", importer->n_weightless,
                       _("Samples with neither a time nor a size were left out."));
  if (importer->n_undefined)
    tl_builder_problem(builder, "undefined_frames", importer->n_undefined,
                       _("Frames and names that were never defined are shown as %s."),
                       TL_AUSTIN_UNKNOWN_NAME);
  if (importer->input.state == TL_MOJO_DAMAGED)
    tl_builder_problem(builder, "damaged", 1,
                       _("The event at byte %llu is damaged; all from there on is missing."),
                       offset);
  else if (!whole)
    tl_builder_problem(builder, "truncated", 1,
                       _("The file is cut after byte %llu; all from there on is missing."), offset);
}

static bool
read_file(Importer *importer, GError **error)
{
  TlMojoInput *input = &importer->input;
  guint64 offset;

  for (gsize i = 0; i < strlen(MAGIC); i++)
    tl_mojo_read_byte(input);
  importer->version = tl_mojo_read_number(input);
  if (is_reading(importer) && (importer->version < 1 || importer->version > NEWEST_VERSION)) {
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("this is MOJO version %lld; only versions 1 to %d can be read"),
                (long long)importer->version, NEWEST_VERSION);
    return false;
  }

  bool whole = read_events(importer, &offset);
  if (input->error) {
    g_propagate_error(error, g_steal_pointer(&input->error));
    return false;
  }
  if (has_weight(&importer->sample))
    finish_sample(importer);
  if (importer->n_samples == 0) {
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the MOJO events end at byte %llu without one whole sample"),
                (unsigned long long)offset);
    return false;
  }

  g_autofree char *format = g_strdup_printf("Austin MOJO %d", (int)importer->version);
  tl_builder_set_format(importer->builder, format);
  report_problems(importer, whole, offset);
  return true;
}

static bool
import_mojo(TlImport *import, GInputStream *stream, GError **error)
{
  Importer importer = {.builder = import->builder};

  tl_mojo_input_init(&importer.input, stream, import->cancellable);
  tl_interner_init(&importer.keys);

  bool imported = read_file(&importer, error);
  tl_mojo_input_clear(&importer.input);
  tl_interner_clear(&importer.keys);
  tl_buffer_clear(&importer.definitions);
  tl_buffer_clear(&importer.frames);
  return imported;
}

/* Text can start with the same letters, but has no NUL and goes on with no control character. */
static bool
recognise_mojo(const char *head, gsize size)
{
  return g_str_has_prefix(head, MAGIC) && size > strlen(MAGIC) &&
         ((guchar)head[strlen(MAGIC)] <= NEWEST_VERSION || memchr(head, '\0', size));
}

const TlFormat tl_format_mojo = {
    .recognise_stream = recognise_mojo,
    .import_stream = import_mojo,
};
