/* A V8 profile: a tree of nodes, the node of each sample, and the time between samples. It
 * comes whole or in chunks. */
#pragma once

#include "build/builder.h"
#include "formats/json/scanner.h"

typedef struct TlV8Profile TlV8Profile;

TlV8Profile *tl_v8_profile_new(TlBuilder *builder);
void tl_v8_profile_free(TlV8Profile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlV8Profile, tl_v8_profile_free)

/* For a .cpuprofile, whose keys are at the top of the file. Returns false, and reads nothing, if
 * @key is not a profile's. */
bool tl_v8_profile_read_key(TlV8Profile *profile, TlJsonScanner *scanner, TlJsonText key);
/* Reads one item of "samples". */
void tl_v8_profile_read_sample(TlV8Profile *profile, TlJsonScanner *scanner);
/* Whether what was read is shaped like a profile. */
bool tl_v8_profile_is_present(const TlV8Profile *profile);
gsize tl_v8_profile_count_samples(const TlV8Profile *profile);

/* For a profile in a trace: reads the "args" of the event at @ts, if @scanner is not NULL. The
 * event that @starts the profile gives it its thread. */
void tl_v8_profile_read_event(TlV8Profile *profile, TlJsonScanner *scanner, gint64 ts, TlUtid utid,
                              bool starts);

/* Adds the samples. A profile that no event gave a thread gets one of its own. */
void tl_v8_profile_finish(TlV8Profile *profile);
