/* Protobuf from short text, in which each field is its number and then one of:
 *
 *   :12 or :-1   a varint        :'text'   a string      {...}   a message
 *   =1.5         a double        #12       a fixed64     [1 2]   packed varints
 *
 * A message with no number is field 1, so a trace is "{packet} {packet}". */
#pragma once

#include "traces.h"

GByteArray *test_encode(const char *text);
/* Appends a field that has a length. */
void test_append_field(GByteArray *message, guint number, const void *bytes, gsize size);

TlTrace *test_load_packets(const char *text);

/* A packet that starts sequence 1, whose default track 1 is thread 11 of process 10. */
#define START "{10:1 13:1 59{11{11:1}} 60{1:1 4{1:10 2:11 5:'main'}}}"

#define PROBLEMS "select kind, sum(count) from problem group by 1"
