/* Reads the array of events on every core. */
#pragma once

#include "formats/json/events.h"

/* Reads events from the scanner's position, and leaves it after the closing bracket. Returns
 * false if the input ends first; if it ends inside an event, the scanner has a fault too. */
bool tl_json_read_events(TlJsonScanner *scanner, TlBuilder *builder, TlJsonEvents *events);
