#include "formats/instruments/cell.h"

TlStringId
tl_xctrace_cell_name(const TlXctraceCell *cell, TlBuilder *builder)
{
  if (cell->label || !tl_xctrace_cell_is_integer(cell))
    return cell->label;

  char digits[24];
  g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, cell->integer);
  return tl_builder_text(builder, digits);
}

bool
tl_xctrace_cell_says(const TlXctraceCell *cell, TlBuilder *builder, const char *label)
{
  return cell->label && g_str_equal(tl_builder_get_string(builder, cell->label), label);
}

TlStackId
tl_xctrace_cell_stack(const TlXctraceCell *cell, TlBuilder *builder, TlStackId outer)
{
  if (cell->kind == TL_CELL_STACK && cell->id)
    return cell->id;
  if (cell->kind != TL_CELL_ADDRESSES)
    return outer;

  TlStackId stack = outer;
  for (gsize i = cell->addresses->count; i-- > 0;) {
    TlFrame frame = {.address = cell->addresses->items[i]};
    stack = tl_builder_stack(builder, stack, tl_builder_frame(builder, &frame));
  }
  return stack;
}

static void
add_text(TlBuilder *builder, const char *key, TlStringId id)
{
  const char *text = id ? tl_builder_get_string(builder, id) : "";

  if (*text)
    tl_args_add_string(tl_builder_args_writer(builder), key, strlen(key), text, strlen(text));
}

void
tl_xctrace_cell_add_arg(const TlXctraceCell *cell, TlBuilder *builder, const char *key)
{
  TlArgsWriter *writer = tl_builder_args_writer(builder);

  switch (cell->kind) {
  case TL_CELL_INTEGER:
  case TL_CELL_EVENT_COUNT:
    if (cell->label)
      add_text(builder, key, cell->label);
    else
      tl_args_add_integer(writer, key, strlen(key), TL_ARG_INT, cell->integer);
    break;
  case TL_CELL_HEX:
    tl_args_add_integer(writer, key, strlen(key), TL_ARG_HEX, cell->integer);
    break;
  case TL_CELL_BOOLEAN:
    tl_args_add_integer(writer, key, strlen(key), TL_ARG_BOOL, cell->integer != 0);
    break;
  case TL_CELL_REAL:
    tl_args_add_real(writer, key, strlen(key), cell->real);
    break;
  case TL_CELL_TEXT:
    add_text(builder, key, cell->id);
    break;
  case TL_CELL_THREAD:
  case TL_CELL_PROCESS:
  case TL_CELL_FRAME:
    add_text(builder, key, cell->label);
    break;
  case TL_CELL_EMPTY:
  case TL_CELL_STACK:
  case TL_CELL_ADDRESSES:
    break;
  }
}
