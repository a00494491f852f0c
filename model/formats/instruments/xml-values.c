#include "formats/instruments/xml-values.h"

#include "base/map.h"
#include "formats/instruments/demangle.h"
#include "formats/instruments/labels.h"

#include <math.h>

/* Ids count up from 1 and index an array. Those far ahead of the count go in a map instead. */
#define ID_SLACK 65536

struct TlXctraceValues {
  TlBuilder *builder;
  /* Holds the lists of addresses. */
  TlArena *arena;
  TlBuffer addresses;
  /* From the address of a tag to its place in the readers, from 1. */
  TlMap tags;
  guint64 n_defined;
  TlBuffer near_cells;
  TlBuffer far_cells;
  TlMap far_places;
};

typedef TlXctraceCell (*Reader)(TlXctraceValues *values, const TlXctraceElement *element);

/* Marks the ids that are skipped. No cell that is defined is empty and has a label. */
static const TlXctraceCell undefined = {TL_CELL_EMPTY, .label = 1};

TlXctraceValues *
tl_xctrace_values_new(TlBuilder *builder)
{
  TlXctraceValues *values = g_new0(TlXctraceValues, 1);

  values->builder = builder;
  values->arena = tl_arena_new();
  return values;
}

void
tl_xctrace_values_free(TlXctraceValues *values)
{
  tl_arena_free(values->arena);
  tl_buffer_clear(&values->addresses);
  tl_map_clear(&values->tags);
  tl_buffer_clear(&values->near_cells);
  tl_buffer_clear(&values->far_cells);
  tl_map_clear(&values->far_places);
  g_free(values);
}

static void
remember(TlXctraceValues *values, guint64 id, TlXctraceCell cell)
{
  if (id > 2 * ++values->n_defined + ID_SLACK) {
    *tl_buffer_push(&values->far_cells, TlXctraceCell) = cell;
    *tl_map_slot(&values->far_places, id) = tl_buffer_count(&values->far_cells, TlXctraceCell);
    return;
  }
  while (tl_buffer_count(&values->near_cells, TlXctraceCell) <= id)
    *tl_buffer_push(&values->near_cells, TlXctraceCell) = undefined;
  tl_buffer_items(&values->near_cells, TlXctraceCell)[id] = cell;
}

const TlXctraceCell *
tl_xctrace_values_find(const TlXctraceValues *values, guint64 id)
{
  if (id < tl_buffer_count(&values->near_cells, TlXctraceCell)) {
    const TlXctraceCell *cell = &tl_buffer_items(&values->near_cells, TlXctraceCell)[id];
    if (cell->kind != undefined.kind || cell->label != undefined.label)
      return cell;
  }

  guint32 place = tl_map_get(&values->far_places, id);
  return place ? &tl_buffer_items(&values->far_cells, TlXctraceCell)[place - 1] : NULL;
}

static TlStringId
intern(TlXctraceValues *values, const char *text)
{
  return *text ? tl_builder_text(values->builder, text) : 0;
}

TlXctraceCell
tl_xctrace_element_child(const TlXctraceElement *element, const char *tag)
{
  for (gsize i = 0; i < element->n_children; i++) {
    if (g_str_equal(element->child_tags[i], tag))
      return element->children[i];
  }
  return (TlXctraceCell){0};
}

static const char *
skip_space(const char *text)
{
  while (g_ascii_isspace(*text))
    text++;
  return text;
}

/* Returns where the digits end, or NULL if there are none or too many. */
static const char *
parse_decimal(const char *text, guint64 *number)
{
  const char *at = text;

  for (*number = 0; *at >= '0' && *at <= '9'; at++) {
    if (__builtin_mul_overflow(*number, 10, number) ||
        __builtin_add_overflow(*number, *at - '0', number))
      return NULL;
  }
  return at > text ? at : NULL;
}

static TlXctraceCell
read_text(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlStringId label = intern(values, element->label);
  TlStringId text = intern(values, element->text);

  if (!label && !text)
    return (TlXctraceCell){0};
  return (TlXctraceCell){TL_CELL_TEXT, label ? label : text, .id = text ? text : label};
}

/* Any element that has no reader of its own. */
static TlXctraceCell
read_scalar(TlXctraceValues *values, const TlXctraceElement *element)
{
  const char *text = skip_space(element->text);
  const char *label = element->label;
  bool negative = *text == '-';
  guint64 number;
  const char *end = parse_decimal(text + negative, &number);

  if (end && !*skip_space(end)) {
    bool hex = (label[0] == '0' && label[1] == 'x') || (!negative && number > G_MAXINT64);
    bool rendering = g_ascii_isdigit(label[label[0] == '-']);
    return (TlXctraceCell){hex ? TL_CELL_HEX : TL_CELL_INTEGER,
                           rendering ? 0 : intern(values, label),
                           .integer = (gint64)(negative ? -number : number)};
  }
  if (end) {
    char *real_end = NULL;
    double real = g_ascii_strtod(text, &real_end);
    if (!*skip_space(real_end) && isfinite(real))
      return (TlXctraceCell){TL_CELL_REAL, .real = real};
  }
  return read_text(values, element);
}

static TlXctraceCell
read_integer_as(TlXctraceValues *values, const TlXctraceElement *element, TlXctraceCellKind kind)
{
  TlXctraceCell cell = read_scalar(values, element);

  if (tl_xctrace_cell_is_integer(&cell))
    cell.kind = kind;
  return cell;
}

static TlXctraceCell
read_boolean(TlXctraceValues *values, const TlXctraceElement *element)
{
  return read_integer_as(values, element, TL_CELL_BOOLEAN);
}

static TlXctraceCell
read_event_count(TlXctraceValues *values, const TlXctraceElement *element)
{
  return read_integer_as(values, element, TL_CELL_EVENT_COUNT);
}

static TlXctraceCell
read_process(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlXctraceCell pid = tl_xctrace_element_child(element, "pid");

  if (!tl_xctrace_cell_is_integer(&pid))
    return read_text(values, element);
  return (TlXctraceCell){TL_CELL_PROCESS, intern(values, element->label),
                         .id = tl_xctrace_process(values->builder, pid.integer, element->label)};
}

static TlXctraceCell
read_thread(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlXctraceCell tid = tl_xctrace_element_child(element, "tid");
  TlXctraceCell process = tl_xctrace_element_child(element, "process");
  TlUpid upid = tl_xctrace_cell_id(&process, TL_CELL_PROCESS);

  if (!tl_xctrace_cell_is_integer(&tid))
    return read_text(values, element);
  return (TlXctraceCell){TL_CELL_THREAD, intern(values, element->label),
                         .id =
                             tl_xctrace_thread(values->builder, upid, tid.integer, element->label)};
}

/* Its line, with its file for a label. */
static TlXctraceCell
read_source(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlXctraceCell path = tl_xctrace_element_child(element, "path");

  return (TlXctraceCell){TL_CELL_INTEGER, tl_xctrace_cell_id(&path, TL_CELL_TEXT),
                         .integer = g_ascii_strtoll(element->position, NULL, 10)};
}

static TlXctraceCell
read_frame(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlXctraceCell source = tl_xctrace_element_child(element, "source");
  TlFrame frame = {
      .name = tl_xctrace_function_name(values->builder, element->label),
      .module = tl_xctrace_element_child(element, "binary").label,
      .file = source.label,
      .line = tl_xctrace_cell_count(&source, G_MAXUINT32, 0),
      .address = g_ascii_strtoull(element->position, NULL, 16),
  };

  return (TlXctraceCell){TL_CELL_FRAME, frame.name,
                         .id = tl_builder_frame(values->builder, &frame)};
}

/* Zeros only mark the end of a list. */
static void
push_address(TlXctraceValues *values, guint64 address)
{
  if (address != 0)
    *tl_buffer_push(&values->addresses, guint64) = address;
}

/* Makes a cell of the addresses that were pushed. */
static TlXctraceCell
take_addresses(TlXctraceValues *values)
{
  TlXctraceAddresses *list = tl_arena_alloc(values->arena, sizeof *list + values->addresses.size);

  list->count = tl_buffer_count(&values->addresses, guint64);
  if (list->count > 0)
    memcpy(list->items, values->addresses.data, values->addresses.size);
  values->addresses.size = 0;
  return (TlXctraceCell){TL_CELL_ADDRESSES, .addresses = list};
}

static TlXctraceCell
read_addresses(TlXctraceValues *values, const TlXctraceElement *element)
{
  guint64 address;

  for (const char *at = element->text; (at = parse_decimal(skip_space(at), &address));)
    push_address(values, address);
  return take_addresses(values);
}

/* The program counter, then its callers, of which the first can repeat it. */
static TlXctraceCell
read_raw_backtrace(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlXctraceCell counter = tl_xctrace_element_child(element, "text-address");
  TlXctraceCell callers = tl_xctrace_element_child(element, "text-addresses");
  guint64 innermost = tl_xctrace_cell_is_integer(&counter) ? counter.integer : 0;

  push_address(values, innermost);
  for (gsize i = 0; callers.kind == TL_CELL_ADDRESSES && i < callers.addresses->count; i++) {
    if (i > 0 || callers.addresses->items[i] != innermost)
      push_address(values, callers.addresses->items[i]);
  }
  return take_addresses(values);
}

/* The name in "open ← (8 other frames)". */
static TlStringId
innermost_name(TlXctraceValues *values, const char *label)
{
  const char *others = g_strrstr(label, " \u2190 (");
  return others ? tl_builder_string(values->builder, label, others - label) : intern(values, label);
}

/* Up to Xcode 14.0 a backtrace is lists of addresses, and only its label has a symbol. */
static TlStackId
stack_from_fragments(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlBuilder *builder = values->builder;
  TlStackId stack = 0;
  TlFrame frame = {0};

  for (gsize i = element->n_children; i-- > 0;) {
    const TlXctraceCell *list = &element->children[i];

    for (gsize at = list->kind == TL_CELL_ADDRESSES ? list->addresses->count : 0; at-- > 0;) {
      if (frame.address)
        stack = tl_builder_stack(builder, stack, tl_builder_frame(builder, &frame));
      frame.address = list->addresses->items[at];
    }
  }
  if (!frame.address)
    return 0;
  frame.name = innermost_name(values, element->label);
  return tl_builder_stack(builder, stack, tl_builder_frame(builder, &frame));
}

static TlXctraceCell
read_backtrace(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlStackId stack = 0;

  for (gsize i = element->n_children; i-- > 0;) {
    const TlXctraceCell *cell = &element->children[i];

    if (cell->kind == TL_CELL_STACK)
      return *cell;
    if (cell->kind == TL_CELL_FRAME)
      stack = tl_builder_stack(values->builder, stack, cell->id);
  }
  return (TlXctraceCell){TL_CELL_STACK,
                         .id = stack ? stack : stack_from_fragments(values, element)};
}

static const struct {
  const char *tag_pattern;
  Reader read;
} readers[] = {
    {"frame", read_frame},
    {"*backtrace", read_backtrace},
    {"kperf-bt", read_raw_backtrace},
    {"text-addresses", read_addresses},
    {"source", read_source},
    {"thread", read_thread},
    {"process", read_process},
    {"boolean", read_boolean},
    {"pmc-event", read_event_count},
    {"*string", read_text},
    {"*name", read_text},
    {"*path", read_text},
    {"*", read_scalar},
};

static Reader
find_reader(TlXctraceValues *values, const char *tag)
{
  guint32 *place = tl_map_slot(&values->tags, (guintptr)tag);

  for (guint32 i = 0; *place == 0; i++) {
    if (g_pattern_match_simple(readers[i].tag_pattern, tag))
      *place = i + 1;
  }
  return readers[*place - 1].read;
}

TlXctraceCell
tl_xctrace_values_define(TlXctraceValues *values, const TlXctraceElement *element)
{
  TlXctraceCell cell = find_reader(values, element->tag)(values, element);

  if (element->id)
    remember(values, element->id, cell);
  return cell;
}
