/* The files in eventdefs/, each of which describes the events of one facility. */
#pragma once

#include "formats/ltt/schema.h"

/* Returns the events as the members of a struct, each with the struct of its fields. If the text
 * goes wrong, these are the events before that, and @bad_line is set to where; else to 0. */
const TlLttType *tl_ltt_parse_eventdefs(TlLttSchema *schema, TlSpan text, guint *bad_line);

/* What the tracer reports on loading the facility, if it was built from the same description. */
guint32 tl_ltt_facility_checksum(TlSpan name, const TlLttType *events);
