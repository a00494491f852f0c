/* Before 3.11 a code object knows only its bare name. Its function has the qualified one, but a
 * frame does not refer to its function, so that must be searched for. */
#pragma once

#include "record/python/chain.h"

/* Such as "Cart.total", for the running @frame whose code is called @name; or NULL. */
char *tl_python_find_qualified_name(TlPythonHeap heap, const TlPythonFrame *frame,
                                    const char *name);
