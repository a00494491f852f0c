/* Finds what a slice of one run is in another. */
#pragma once

#include "analysis/scope.h"

#include <gio/gio.h>

/* Returns the slice or sampled call of @other that has the name and the stack of @item, which is
 * from @scope's trace. Among several, it takes a thread of the same name, and then the same turn at
 * each level: the second "layout" of the third "frame", or the nearest that there is.
 * There is no item if nothing matches, if @item has only an address, or if it was cancelled. */
TlItem tl_find_twin(const TlScope *scope, TlItem item, const TlScope *other,
                    GCancellable *cancellable);
