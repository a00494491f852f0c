/* What the parsers of the three formats share. */
#pragma once

#include "formats/text/span.h"
#include "record/jit/parser.h"

/* Each is like tl_code_parser_read(), for an event that is blank. */
gsize tl_parse_collector_record(TlCodeParser *parser, TlSpan bytes, TlCodeEvent *event);
gsize tl_parse_jitdump_record(TlCodeParser *parser, TlSpan bytes, TlCodeEvent *event);
gsize tl_parse_perf_map_line(TlCodeParser *parser, TlSpan bytes, bool is_end, TlCodeEvent *event);

/* Whether @bytes hold a record of @size, which breaks the parser if it cannot be right. */
bool tl_code_parser_has_record(TlCodeParser *parser, TlSpan bytes, gsize size, gsize least_size);
void tl_code_parser_break(TlCodeParser *parser);
/* Adds to the next event's table, unless the range is empty. */
void tl_code_parser_add_line(TlCodeParser *parser, TlCodeLine line);

/* These take from the start of @rest, and return false if it is too short. */
bool tl_take_bytes(TlSpan *rest, void *bytes, gsize size);
/* Text that ends in NUL. If it is empty, it becomes NULL. */
bool tl_take_text(TlSpan *rest, const char **text);
