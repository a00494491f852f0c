/* V8's CPU profiles, which Chrome writes as JSON in the arguments of legacy events. */
#pragma once

#include "formats/perfetto/importer.h"

TlPfProfiles *tl_pf_profiles_new(void);
void tl_pf_profiles_free(TlPfProfiles *profiles);

/* Returns false if the event holds no part of a profile. */
bool tl_pf_read_profile(TlPfImporter *importer, TlWire event, const char *name, TlKey key,
                        TlUtid utid);
void tl_pf_finish_profiles(TlPfImporter *importer);
