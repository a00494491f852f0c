#include "formats/instruments/run-values.h"

#include "base/error.h"
#include "formats/instruments/arrays.h"
#include "formats/instruments/names.h"
#include "formats/instruments/symbols.h"

#include <glib/gi18n-lib.h>

/* Stacks share their fragments, so that few bytes could stand for any number of frames.
 * Instruments itself cuts a backtrace at a few hundred. */
#define MAX_MEAN_DEPTH 1024
/* Each row can repeat a text. */
#define MAX_MESSAGE_SIZE 4096

struct TlXctraceRunValues {
  TlXctraceBundle *bundle;
  TlKeyedArchive form;
  TlXctraceNames names;
  TlXctraceSymbols *symbols;
  plist_t string_list;
  GPtrArray *strings;
  TlXctraceArrays arrays;
  /* A message is an array of types and values in turn, and the types have a numbering. */
  TlXctraceArrays messages;
  TlBuffer part_types;
  /* From a type and a value to its id in the builder. */
  TlMap known;
  gint64 frames_left;
  guint64 n_unknown_references;
};

TlXctraceValueType
tl_xctrace_value_type(const char *engineering_type)
{
  static const struct {
    const char *pattern;
    TlXctraceValueType type;
  } types[] = {
      {"XRThreadTypeID", TL_STORED_THREAD},
      {"XRProcessTypeID", TL_STORED_PROCESS},
      {"XRBacktraceTypeID", TL_STORED_STACK},
      {"XRTaggedBacktraceTypeID", TL_STORED_TAGGED_STACK},
      {"XRCPUCoreTypeID", TL_STORED_INTEGER},
      {"XR*TimestampTypeID", TL_STORED_LONG},
      {"XR*WeightTypeID", TL_STORED_LONG},
      {"XRDurationTypeID", TL_STORED_LONG},
      {"XRPrototypeValueTypeID", TL_STORED_LONG},
      {"XROSSignpostIdentifierTypeID", TL_STORED_IDENTIFIER},
      {"XROSLogMetadataTypeID", TL_STORED_MESSAGE},
      {"XRThreadStateTypeID", TL_STORED_TEXT},
      {"XRSignpostNameTypeID", TL_STORED_TEXT},
      {"XROSLogEventTypeID", TL_STORED_TEXT},
      {"XROSLogSubsystemTypeID", TL_STORED_TEXT},
      {"XROSLogCategoryTypeID", TL_STORED_TEXT},
      {"XRNarrativeTextTypeID", TL_STORED_TEXT},
      {"XR*StringTypeID", TL_STORED_TEXT},
  };

  if (!engineering_type || !g_str_is_ascii(engineering_type))
    return TL_STORED_UNKNOWN;
  for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
    if (g_pattern_match_simple(types[i].pattern, engineering_type))
      return types[i].type;
  }
  return TL_STORED_UNKNOWN;
}

static void
load_form(TlXctraceRunValues *values, const TlFile *file)
{
  TlKeyedArchive *form = &values->form;

  tl_keyed_archive_init(form, values->bundle, file);

  plist_t runs = tl_keyed_get(form, tl_keyed_get(form, form->top, "com.apple.xray.run.data"), "$1");
  plist_t run_data = tl_keyed_get_run(form, runs);
  if (!run_data)
    tl_xctrace_bundle_report(values->bundle, file,
                             _("threads, processes and functions have no names"));
  tl_xctrace_names_init(&values->names, form, run_data);
  values->symbols = tl_xctrace_symbols_new(form, run_data);
}

static void
load_part_types(TlXctraceRunValues *values)
{
  g_auto(TlKeyedArchive) archive;

  tl_keyed_archive_init(&archive, values->bundle,
                        tl_xctrace_find_uniquing_file(values->bundle, "EngineeringTypes.etypes"));

  g_autoptr(GPtrArray) names =
      tl_keyed_items(&archive, tl_keyed_get(&archive, archive.top, "root"));
  for (guint i = 0; i < names->len; i++)
    *tl_buffer_push(&values->part_types, guint8) =
        tl_xctrace_value_type(tl_keyed_text(&archive, tl_keyed_at(names, i)));
}

TlXctraceRunValues *
tl_xctrace_run_values_new(TlXctraceBundle *bundle, const TlFile *form_file)
{
  TlXctraceRunValues *values = g_new0(TlXctraceRunValues, 1);
  g_auto(TlBuffer) strings =
      tl_xctrace_bundle_load(bundle, tl_xctrace_find_uniquing_file(bundle, "strings"));

  values->bundle = bundle;
  values->string_list = tl_xctrace_plist_parse(&strings);
  values->strings = tl_xctrace_plist_items(values->string_list);
  load_form(values, form_file);
  load_part_types(values);
  tl_xctrace_arrays_init(&values->arrays, bundle, "arrayUniquer");
  tl_xctrace_arrays_init(&values->messages, bundle, "typedArrayUniquer");
  values->frames_left = (gint64)(tl_xctrace_arrays_count(&values->arrays) * MAX_MEAN_DEPTH +
                                 values->arrays.data.size / 8);
  return values;
}

void
tl_xctrace_run_values_free(TlXctraceRunValues *values)
{
  tl_xctrace_symbols_free(values->symbols);
  tl_xctrace_names_clear(&values->names);
  tl_keyed_archive_clear(&values->form);
  g_ptr_array_unref(values->strings);
  g_clear_pointer(&values->string_list, plist_free);
  tl_xctrace_arrays_clear(&values->arrays);
  tl_xctrace_arrays_clear(&values->messages);
  tl_buffer_clear(&values->part_types);
  tl_map_clear(&values->known);
  g_free(values);
}

/* Returns no items unless there are at least @least. The sentinel is no loss. */
static TlXctraceArray
get_array(TlXctraceRunValues *values, const TlXctraceArrays *arrays, guint64 number, guint least)
{
  TlXctraceArray array = tl_xctrace_arrays_get(arrays, number);

  if (array.items && array.count >= least)
    return array;
  values->n_unknown_references += number != G_MAXUINT32;
  return (TlXctraceArray){0};
}

static const char *
get_string(TlXctraceRunValues *values, guint64 number)
{
  plist_t node = tl_keyed_at(values->strings, number);
  const char *text =
      plist_get_node_type(node) == PLIST_STRING ? plist_get_string_ptr(node, NULL) : NULL;

  values->n_unknown_references += !text;
  return text;
}

static gint64
read_pid(TlXctraceRunValues *values, guint64 number)
{
  TlXctraceArray process = get_array(values, &values->arrays, number, 1);
  return process.items ? (gint32)tl_xctrace_array_item(process, 0) : TL_NO_ID;
}

static TlUpid
read_process(TlXctraceRunValues *values, guint64 number)
{
  gint64 pid = read_pid(values, number);
  return pid == TL_NO_ID ? 0 : tl_xctrace_names_process(&values->names, pid);
}

static TlUtid
read_thread(TlXctraceRunValues *values, guint64 number)
{
  TlXctraceArray thread = get_array(values, &values->arrays, number, 2);

  if (!thread.items)
    return 0;
  return tl_xctrace_names_thread(&values->names,
                                 read_process(values, tl_xctrace_array_item(thread, 1)),
                                 (gint64)tl_xctrace_array_item(thread, 0));
}

static bool
spend_frames(TlXctraceRunValues *values, guint32 count)
{
  values->frames_left -= count;
  if (values->frames_left < 0 && !values->bundle->error)
    g_set_error(&values->bundle->error, TL_ERROR, TL_ERROR_LIMIT,
                _("The backtraces of run %u are more than %d frames deep on average"),
                values->bundle->run, MAX_MEAN_DEPTH);
  return values->frames_left >= 0;
}

/* A fragment is the numbers of a process and of its addresses, and both lists are innermost
 * first. */
static TlStackId
read_stack(TlXctraceRunValues *values, guint64 number)
{
  TlXctraceArray fragments = get_array(values, &values->arrays, number, 0);
  TlStackId stack = 0;

  for (guint32 i = fragments.count; i-- > 0;) {
    guint64 fragment = tl_xctrace_array_item(fragments, i);
    TlXctraceArray addresses = get_array(values, &values->arrays, (guint32)fragment, 0);
    gint64 pid = read_pid(values, fragment >> 32);

    if (!spend_frames(values, MAX(addresses.count, 1)))
      return 0;
    for (guint32 at = addresses.count; at-- > 0;)
      stack = tl_builder_stack(
          values->bundle->builder, stack,
          tl_xctrace_symbols_frame(values->symbols, pid, tl_xctrace_array_item(addresses, at)));
  }
  return stack;
}

static TlStackId
read_tagged_stack(TlXctraceRunValues *values, guint64 number)
{
  TlXctraceArray pair = get_array(values, &values->arrays, number, 1);
  return pair.items ? read_stack(values, tl_xctrace_array_item(pair, 0)) : 0;
}

static void
append_part(TlXctraceRunValues *values, GString *message, guint64 type_number, guint64 value)
{
  TlXctraceValueType type =
      type_number < values->part_types.size ? values->part_types.data[type_number] : 0;
  const char *text = type == TL_STORED_TEXT ? get_string(values, value) : NULL;

  if (text)
    g_string_append_len(message, text, (gssize)strnlen(text, MAX_MESSAGE_SIZE));
  else if (type == TL_STORED_INTEGER || type == TL_STORED_LONG)
    g_string_append_printf(message, "%" G_GINT64_FORMAT, (gint64)value);
  else
    g_string_append(message, "\u2026");
}

static TlStringId
read_message(TlXctraceRunValues *values, guint64 number)
{
  TlXctraceArray parts = get_array(values, &values->messages, number, 0);
  g_autoptr(GString) message = g_string_new(NULL);

  for (guint32 i = 0; i + 1 < parts.count; i += 2) {
    if (MAX(message->len, i) >= MAX_MESSAGE_SIZE) {
      g_string_append(message, "\u2026");
      break;
    }
    append_part(values, message, tl_xctrace_array_item(parts, i),
                tl_xctrace_array_item(parts, i + 1));
  }
  return tl_builder_string(values->bundle->builder, message->str, message->len);
}

static TlStringId
read_text(TlXctraceRunValues *values, guint64 number)
{
  const char *text = get_string(values, number);
  if (!text || strnlen(text, MAX_MESSAGE_SIZE + 1) <= MAX_MESSAGE_SIZE)
    return tl_builder_text(values->bundle->builder, text);

  g_autofree char *start = g_strdup_printf("%.*s\u2026", MAX_MESSAGE_SIZE, text);
  return tl_builder_text(values->bundle->builder, start);
}

typedef guint32 (*Reader)(TlXctraceRunValues *values, guint64 number);

static TlXctraceCell
follow(TlXctraceRunValues *values, TlXctraceValueType type, guint64 value, TlXctraceCellKind kind,
       Reader read)
{
  guint32 number = MIN(value, G_MAXUINT32);
  guint32 *id = tl_map_slot(&values->known, tl_map_pair(type, number));

  if (!*id)
    *id = read(values, number);
  return *id ? (TlXctraceCell){kind, kind == TL_CELL_TEXT ? *id : 0, .id = *id}
             : (TlXctraceCell){0};
}

TlXctraceCell
tl_xctrace_run_values_cell(TlXctraceRunValues *values, TlXctraceValueType type, guint64 value)
{
  switch (type) {
  case TL_STORED_INTEGER:
  case TL_STORED_LONG:
    return (TlXctraceCell){TL_CELL_INTEGER, .integer = (gint64)value};
  case TL_STORED_IDENTIFIER:
    return (TlXctraceCell){TL_CELL_HEX, .integer = (gint64)value};
  case TL_STORED_TEXT:
    return follow(values, type, value, TL_CELL_TEXT, read_text);
  case TL_STORED_MESSAGE:
    return follow(values, type, value, TL_CELL_TEXT, read_message);
  case TL_STORED_THREAD:
    return follow(values, type, value, TL_CELL_THREAD, read_thread);
  case TL_STORED_PROCESS:
    return follow(values, type, value, TL_CELL_PROCESS, read_process);
  case TL_STORED_STACK:
    return follow(values, type, value, TL_CELL_STACK, read_stack);
  case TL_STORED_TAGGED_STACK:
    return follow(values, type, value, TL_CELL_STACK, read_tagged_stack);
  case TL_STORED_UNKNOWN:
    break;
  }
  return (TlXctraceCell){0};
}

void
tl_xctrace_run_values_finish(TlXctraceRunValues *values)
{
  if (values->n_unknown_references > 0)
    tl_builder_problem(values->bundle->builder, "unknown_references", values->n_unknown_references,
                       _("Threads, texts and backtraces that are missing from the run's uniquing "
                         "folder are left empty."));
}
