/* The arguments of a track event, as flat keys with values. */
#pragma once

#include "formats/json/scanner.h"
#include "formats/perfetto/importer.h"

/* The argument's key and text last only for the call. */
typedef void (*TlPfArgumentFunc)(const TlArgInput *argument, gpointer data);

TlPfAnnotations *tl_pf_annotations_new(void);
void tl_pf_annotations_free(TlPfAnnotations *annotations);

void tl_pf_visit_arguments(TlPfImporter *importer, TlWire event, TlPfArgumentFunc visit,
                           gpointer data);
TlArgsId tl_pf_write_arguments(TlPfImporter *importer, TlWire event);

/* A scanner of an object whose one member, @name, is the event's argument that is JSON text; or
 * NULL if it has none. */
TlJsonScanner *tl_pf_scan_json_argument(TlPfImporter *importer, TlWire event, const char *name);
