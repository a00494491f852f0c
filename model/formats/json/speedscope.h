/* speedscope's own format. Profiles can come before the frames that they name, and a profile's
 * unit after its values, so all is kept until the end of the file. */
#pragma once

#include "build/builder.h"
#include "formats/json/scanner.h"

typedef struct TlSpeedscope TlSpeedscope;

TlSpeedscope *tl_speedscope_new(TlBuilder *builder);
void tl_speedscope_free(TlSpeedscope *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSpeedscope, tl_speedscope_free)

/* Returns false, and reads nothing, if @key is not one of the format's top-level keys. */
bool tl_speedscope_read_key(TlSpeedscope *file, TlJsonScanner *scanner, TlJsonText key);
/* Whether both the frames and the profiles were found. */
bool tl_speedscope_is_present(const TlSpeedscope *file);
bool tl_speedscope_is_empty(const TlSpeedscope *file);

bool tl_speedscope_finish(TlSpeedscope *file, GError **error);
