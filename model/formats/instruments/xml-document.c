#include "formats/instruments/xml-document.h"
#include "formats/expansion.h"

#include "formats/instruments/tables.h"
#include "formats/instruments/xml-layouts.h"
#include "formats/instruments/xml-values.h"

#include <glib/gi18n-lib.h>

/* Shorter values are what references are for, and are not counted as expansion. */
#define LONG_VALUE 1024
/* About what a frame takes in a backtrace that is new. */
#define BYTES_AN_ADDRESS 32

typedef enum {
  PART_OUTSIDE,
  PART_NODE,
  PART_SCHEMA,
  PART_COLUMN,
  PART_ROW,
  /* Anything inside a column or a row. */
  PART_VALUE,
  PART_IGNORED,
} Part;

/* Its texts are offsets in the document's; 0 is the empty one. */
typedef struct {
  Part part;
  const char *tag;
  guint64 id;
  gsize label;
  gsize position;
  gsize text;
  gsize texts_before;
  gsize first_child;
} OpenElement;

struct TlXctraceDocument {
  TlBuilder *builder;
  TlXctraceTables *tables;
  TlXctraceValues *values;
  GPtrArray *layouts;

  /* The first stands for the file. */
  OpenElement open[TL_XCTRACE_MAX_DEPTH];
  guint depth;
  /* The texts of the open elements, and the cells and tags of their finished children. */
  TlBuffer texts;
  TlBuffer cells;
  TlBuffer tags;

  bool has_tables;
  bool has_rows;
  bool table_begun;
  guint64 n_unknown_references;
  /* The bytes of the pieces so far, and those that their references have stood for. */
  guint64 n_read;
  guint64 expansion;
  bool has_long_text;
};

TlXctraceDocument *
tl_xctrace_document_new(TlBuilder *builder)
{
  TlXctraceDocument *document = g_new0(TlXctraceDocument, 1);

  document->builder = builder;
  document->tables = tl_xctrace_tables_new(builder);
  document->values = tl_xctrace_values_new(builder);
  document->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)tl_xctrace_layout_free);
  tl_buffer_append(&document->texts, "", 1);
  return document;
}

void
tl_xctrace_document_free(TlXctraceDocument *document)
{
  tl_xctrace_tables_free(document->tables);
  tl_xctrace_values_free(document->values);
  g_ptr_array_unref(document->layouts);
  tl_buffer_clear(&document->texts);
  tl_buffer_clear(&document->cells);
  tl_buffer_clear(&document->tags);
  g_free(document);
}

static const char *
text_at(const TlXctraceDocument *document, gsize offset)
{
  return (const char *)document->texts.data + offset;
}

static gsize
keep_text(TlXctraceDocument *document, const char *text, gsize size)
{
  gsize offset = document->texts.size;
  char *copy = tl_buffer_extend(&document->texts, size + 1);

  memcpy(copy, text, size);
  copy[size] = '\0';
  document->has_long_text |= document->texts.size > LONG_VALUE;
  return offset;
}

static Part
part_of(Part parent, const char *tag)
{
  switch (parent) {
  case PART_IGNORED:
    return PART_IGNORED;
  case PART_OUTSIDE:
    return g_str_equal(tag, "node") ? PART_NODE : PART_OUTSIDE;
  case PART_NODE:
    if (g_str_equal(tag, "row"))
      return PART_ROW;
    return g_str_equal(tag, "schema") ? PART_SCHEMA : PART_IGNORED;
  case PART_SCHEMA:
    return g_str_equal(tag, "col") ? PART_COLUMN : PART_IGNORED;
  default:
    return PART_VALUE;
  }
}

static void
open_element(TlXctraceDocument *document, const TlXctraceToken *token)
{
  Part part = part_of(document->open[document->depth].part, token->tag);

  document->open[++document->depth] = (OpenElement){
      .part = part,
      .tag = token->tag,
      .id = token->number,
      .texts_before = document->texts.size,
      .first_child = tl_buffer_count(&document->cells, TlXctraceCell),
  };
  if (part == PART_NODE) {
    document->has_tables = true;
    document->table_begun = false;
  } else if (part == PART_SCHEMA) {
    g_ptr_array_add(document->layouts, tl_xctrace_layout_new(NULL));
  }
}

/* Text between children is only spacing. */
static void
add_text(TlXctraceDocument *document, OpenElement *element, const char *text, gsize size)
{
  if (element->part != PART_VALUE ||
      tl_buffer_count(&document->cells, TlXctraceCell) > element->first_child)
    return;

  if (element->text)
    document->texts.size--;
  gsize offset = keep_text(document, text, size);
  if (!element->text)
    element->text = offset;
}

static inline void
add_child(TlXctraceDocument *document, const char *tag, TlXctraceCell cell)
{
  *tl_buffer_push(&document->cells, TlXctraceCell) = cell;
  *tl_buffer_push(&document->tags, const char *) = tag;
}

static gsize
string_size(const TlXctraceDocument *document, TlStringId id)
{
  return id ? strlen(tl_builder_get_string(document->builder, id)) : 0;
}

static inline gsize
referred_size(const TlXctraceDocument *document, const TlXctraceCell *cell)
{
  if (cell->kind == TL_CELL_ADDRESSES)
    return cell->addresses->count * BYTES_AN_ADDRESS;
  if (G_LIKELY(!document->has_long_text))
    return 0;
  return string_size(document, cell->label) +
         string_size(document, tl_xctrace_cell_id(cell, TL_CELL_TEXT));
}

static void
add_reference(TlXctraceDocument *document, const TlXctraceToken *token)
{
  const TlXctraceCell *cell = tl_xctrace_values_find(document->values, token->number);

  gsize size = cell ? referred_size(document, cell) : 0;

  document->expansion += size > LONG_VALUE ? size : 0;
  document->n_unknown_references += !cell;
  add_child(document, token->tag, cell ? *cell : (TlXctraceCell){0});
}

static TlXctraceLayout *
latest_layout(const TlXctraceDocument *document)
{
  return g_ptr_array_index(document->layouts, document->layouts->len - 1);
}

static const char *
child_text(TlXctraceDocument *document, const TlXctraceElement *element, const char *tag)
{
  TlXctraceCell cell = tl_xctrace_element_child(element, tag);
  TlStringId text = tl_xctrace_cell_name(&cell, document->builder);

  return text ? tl_builder_get_string(document->builder, text) : "";
}

static void
begin_table(TlXctraceDocument *document, const char *name, const TlXctraceLayout *layout)
{
  bool usable = layout && layout->mnemonics->len <= TL_XCTRACE_MAX_COLUMNS;

  tl_xctrace_tables_begin(document->tables, name,
                          usable ? (const char *const *)layout->mnemonics->pdata : NULL,
                          usable ? layout->mnemonics->len : 0);
  document->table_begun = true;
}

static void
close_schema(TlXctraceDocument *document, const TlXctraceElement *schema)
{
  TlXctraceLayout *layout = latest_layout(document);

  g_free(layout->name);
  layout->name = tl_xctrace_copy_name(schema->label);
  if (layout->mnemonics->len > 0)
    begin_table(document, layout->name, layout);
}

static void
close_row(TlXctraceDocument *document, const TlXctraceElement *row)
{
  if (!document->table_begun) {
    g_autoptr(TlXctraceLayout) layout = NULL;
    const char *xpath = text_at(document, document->open[document->depth].label);

    if (row->n_children > 0 && row->n_children <= TL_XCTRACE_MAX_COLUMNS)
      layout = tl_xctrace_layout_guess(document->layouts, row->child_tags, row->n_children);
    begin_table(document, layout ? layout->name : xpath, layout);
  }
  document->has_rows = true;
  tl_xctrace_tables_add_row(document->tables, row->children, row->n_children);
}

static void
close_element(TlXctraceDocument *document)
{
  const OpenElement *open = &document->open[document->depth--];
  gsize n_children = tl_buffer_count(&document->cells, TlXctraceCell) - open->first_child;
  TlXctraceElement element = {
      .tag = open->tag,
      .id = open->id,
      .label = text_at(document, open->label),
      .position = text_at(document, open->position),
      .text = text_at(document, n_children > 0 ? 0 : open->text),
      .children = tl_buffer_items(&document->cells, TlXctraceCell) + open->first_child,
      .child_tags = tl_buffer_items(&document->tags, const char *) + open->first_child,
      .n_children = n_children,
  };
  TlXctraceCell cell = {0};

  if (open->part == PART_VALUE)
    cell = tl_xctrace_values_define(document->values, &element);
  else if (open->part == PART_ROW)
    close_row(document, &element);
  else if (open->part == PART_SCHEMA)
    close_schema(document, &element);
  else if (open->part == PART_COLUMN)
    tl_xctrace_layout_add_column(latest_layout(document),
                                 child_text(document, &element, "mnemonic"),
                                 child_text(document, &element, "engineering-type"));

  document->texts.size = open->texts_before;
  document->cells.size = open->first_child * sizeof(TlXctraceCell);
  document->tags.size = open->first_child * sizeof(const char *);
  if (open->part == PART_VALUE)
    add_child(document, open->tag, cell);
}

void
tl_xctrace_document_read(TlXctraceDocument *document, const TlXctracePiece *piece)
{
  const TlXctraceToken *tokens = tl_buffer_items(&piece->tokens, TlXctraceToken);
  gsize n_tokens = tl_buffer_count(&piece->tokens, TlXctraceToken);
  const char *text = (const char *)piece->text.data;

  document->n_read += piece->n_bytes;
  for (gsize i = 0; i < n_tokens; i++) {
    const TlXctraceToken *token = &tokens[i];
    OpenElement *element = &document->open[document->depth];

    switch (token->type) {
    case TL_TOKEN_OPEN:
      open_element(document, token);
      break;
    case TL_TOKEN_CLOSE:
      close_element(document);
      break;
    case TL_TOKEN_REFERENCE:
      add_reference(document, token);
      if (tl_xctrace_document_expands_too_far(document))
        return;
      break;
    case TL_TOKEN_TEXT:
      add_text(document, element, text + token->number, token->size);
      break;
    case TL_TOKEN_LABEL:
      element->label = keep_text(document, text + token->number, token->size);
      break;
    case TL_TOKEN_POSITION:
      element->position = keep_text(document, text + token->number, token->size);
      break;
    }
  }
}

void
tl_xctrace_document_finish(TlXctraceDocument *document)
{
  tl_xctrace_tables_finish(document->tables);
  if (document->n_unknown_references > 0)
    tl_builder_problem(document->builder, "unknown_references", document->n_unknown_references,
                       _("Cells that refer to a value that the export does not define are empty."));
}

bool
tl_xctrace_document_has_tables(const TlXctraceDocument *document)
{
  return document->has_tables;
}

bool
tl_xctrace_document_has_rows(const TlXctraceDocument *document)
{
  return document->has_rows;
}

bool
tl_xctrace_document_expands_too_far(const TlXctraceDocument *document)
{
  return tl_expands_too_far(document->expansion, document->n_read);
}
