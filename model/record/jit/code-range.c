#include "record/jit/code-range.h"

#include "symbols/demangle.h"

static char *
keep_text(const char *text)
{
  return text ? g_ref_string_new_intern(text) : NULL;
}

static void
release_text(const char *text)
{
  if (text)
    g_ref_string_release((char *)text);
}

TlCodeRange *
tl_code_range_new(const TlCodeEvent *event)
{
  TlCodeRange *code = g_rc_box_new(TlCodeRange);
  g_autofree char *demangled = event->name ? tl_demangle(event->name, TL_DEMANGLE_NAME) : NULL;

  *code = (TlCodeRange){.id = event->id,
                        .address = event->address,
                        .size = event->size,
                        .name = keep_text(demangled ? demangled : event->name),
                        .file = keep_text(event->file),
                        .module = keep_text(event->module),
                        .lines = g_memdup2(event->lines, event->n_lines * sizeof *event->lines),
                        .n_lines = event->n_lines};
  for (gsize i = 0; i < code->n_lines; i++)
    code->lines[i].file = keep_text(code->lines[i].file);
  return code;
}

void
tl_code_range_clear(gpointer data)
{
  TlCodeRange *code = data;

  for (gsize i = 0; i < code->n_lines; i++)
    release_text(code->lines[i].file);
  g_free(code->lines);
  release_text(code->name);
  release_text(code->file);
  release_text(code->module);
}

void
tl_code_range_release(gpointer code)
{
  g_rc_box_release_full(code, tl_code_range_clear);
}

TlSourceFrame
tl_code_range_frame(const TlCodeRange *function, const TlCodeRange *code, guint64 offset)
{
  TlSourceFrame frame = {function->name, function->file};
  gsize low = 0;

  for (gsize high = code->n_lines; low < high;) {
    gsize middle = low + (high - low) / 2;

    if (code->lines[middle].end <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < code->n_lines) {
    frame.line = code->lines[low].line;
    frame.file = code->lines[low].file ? code->lines[low].file : frame.file;
  }
  return frame;
}
