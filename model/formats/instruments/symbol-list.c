#include "formats/instruments/symbol-list.h"

#include "formats/instruments/demangle.h"
#include "formats/instruments/ranges.h"

/* The fields of a PFTPersistentSymbols and of a PFTSymbolData. Both count what follows. */
enum {
  FIELD_NAME,
  FIELD_FILE,
  FIELD_OWNER,
  FIELD_COUNT = 4,
  FIELD_FIRST
};

static guint32
add_frame(TlXctraceSymbolList *list, TlFrame frame)
{
  *tl_buffer_push(&list->frames, TlFrame) = frame;
  return tl_buffer_count(&list->frames, TlFrame);
}

static guint
count_of(const GPtrArray *fields)
{
  return MIN(tl_keyed_integer(tl_keyed_at(fields, FIELD_COUNT), 0), fields->len);
}

static TlStringId
intern(TlKeyedArchive *form, plist_t node)
{
  const char *text = tl_keyed_text(form, node);
  return text && *text ? tl_builder_text(form->bundle->builder, text) : 0;
}

static void
add_symbol(TlXctraceSymbolList *list, TlKeyedArchive *form, plist_t symbol)
{
  g_autoptr(GPtrArray) fields = tl_keyed_fields(form, symbol);
  guint end = FIELD_FIRST + 2 * count_of(fields);
  TlFrame frame = {
      .name = tl_xctrace_function_name(form->bundle->builder,
                                       tl_keyed_text(form, tl_keyed_at(fields, FIELD_NAME))),
      .file = intern(form, tl_keyed_at(fields, FIELD_FILE)),
      .module = intern(form, tl_keyed_get(form, tl_keyed_at(fields, FIELD_OWNER), "$0")),
  };

  tl_xctrace_ranges_add(&list->functions,
                        (TlXctraceRange){tl_keyed_integer(tl_keyed_at(fields, end), 0),
                                         tl_keyed_integer(tl_keyed_at(fields, end + 1), 0),
                                         add_frame(list, frame)});
  for (guint at = FIELD_FIRST; at < MIN(end, fields->len); at += 2) {
    frame.line = tl_keyed_integer(tl_keyed_at(fields, at + 1), 0);
    *tl_map_slot(&list->lines, tl_keyed_integer(tl_keyed_at(fields, at), 0)) =
        add_frame(list, frame);
  }
}

TlXctraceSymbolList *
tl_xctrace_symbol_list_new(TlKeyedArchive *form, plist_t symbols)
{
  TlXctraceSymbolList *list = g_new0(TlXctraceSymbolList, 1);
  g_autoptr(GPtrArray) fields = tl_keyed_fields(form, symbols);

  for (guint i = 0; i < count_of(fields); i++)
    add_symbol(list, form, tl_keyed_at(fields, FIELD_FIRST + i));
  tl_xctrace_ranges_sort(&list->functions);
  return list;
}

void
tl_xctrace_symbol_list_free(TlXctraceSymbolList *list)
{
  tl_buffer_clear(&list->frames);
  tl_map_clear(&list->lines);
  tl_buffer_clear(&list->functions);
  g_free(list);
}

bool
tl_xctrace_symbol_list_describe(const TlXctraceSymbolList *list, TlFrame *frame)
{
  guint64 address = frame->address;
  guint32 place = tl_map_get(&list->lines, address);

  if (!place) {
    const TlXctraceRange *function = tl_xctrace_ranges_find(&list->functions, address);
    if (!function)
      return false;
    place = function->index;
  }
  *frame = tl_buffer_items(&list->frames, TlFrame)[place - 1];
  frame->address = address;
  return true;
}
