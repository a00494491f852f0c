/* From the bytes of one file to events. It does no input or output. */
#pragma once

#include "base/memory.h"
#include "record/jit/event.h"

typedef enum {
  TL_CODE_COLLECTOR,
  TL_CODE_JITDUMP,
  TL_CODE_PERF_MAP,
} TlCodeFormat;

/* It starts with only the first two set. */
typedef struct {
  TlCodeFormat format;
  TlJitFaults *faults;
  /* The rest of the file cannot be read. */
  bool is_broken;
  /* What the last event points to. */
  TlBuffer lines;
  TlBuffer text;

  /* Of a jitdump. */
  bool has_header;
  bool is_untimed;
  bool lines_are_exact;
  /* The body of the record of lines that waits for its load. */
  TlBuffer waiting_lines;
} TlCodeParser;

void tl_code_parser_clear(TlCodeParser *parser);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCodeParser, tl_code_parser_clear)

/* Reads the first record of @bytes, and returns its size; or 0 if it is not whole, or the parser is
 * broken. @is_end says that no more bytes will come. The event points into @bytes and the parser.
 */
gsize tl_code_parser_read(TlCodeParser *parser, const char *bytes, gsize size, bool is_end,
                          TlCodeEvent *event);
