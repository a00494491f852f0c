/* Names addresses while a trace loads, from the binaries on this machine. */
#pragma once

#include "build/builder.h"
#include "symbols/binary.h"

/* Call it before any rows are added. @folders are searched for the binaries that a trace names. */
void tl_builder_set_symbol_folders(TlBuilder *builder, const char *const *folders,
                                   GCancellable *cancellable);

/* Returns NULL, and counts a problem, if that build is not to be found. */
TlBinary *tl_builder_find_binary(TlBuilder *builder, const char *path, const TlBuildId *build_id,
                                 const TlDebugLink *link);

/* The same for a trace that is usually of another device, such as a phone. A file that is missing
 * is then a problem only if folders were given. */
TlBinary *tl_builder_find_device_binary(TlBuilder *builder, const char *path,
                                        const TlBuildId *build_id);

/* The frames of one address, which are several where calls were inlined. Never 0. */
typedef guint32 TlPlaceId;

/* Each of @frames gets the module and the address of @bare. With none, the place is @bare alone. */
TlPlaceId tl_builder_place(TlBuilder *builder, const TlFrame *bare, TlSourceFrames frames);
/* Like tl_builder_stack(). */
TlStackId tl_builder_place_stack(TlBuilder *builder, TlStackId parent, TlPlaceId place);
