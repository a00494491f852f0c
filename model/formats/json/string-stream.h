/* The content of one JSON string as a stream, for a string too long to hold. */
#pragma once

#include "formats/json/scanner.h"

G_DECLARE_FINAL_TYPE(TlJsonStringStream, tl_json_string_stream, TL, JSON_STRING_STREAM,
                     GInputStream)

/* @scanner is at the opening quote. Closing the stream leaves it after the closing one. A string
 * that is cut just ends, and the scanner has the fault. */
TlJsonStringStream *tl_json_string_stream_new(TlJsonScanner *scanner);
bool tl_json_string_stream_is_at_end(TlJsonStringStream *stream);
