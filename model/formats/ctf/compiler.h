/* Turns types into operations. Only the first failure is kept. */
#pragma once

#include "formats/ctf/program.h"

typedef struct TlCtfCompiler TlCtfCompiler;

TlCtfCompiler *tl_ctf_compiler_new(TlCtfProgram *program);
void tl_ctf_compiler_free(TlCtfCompiler *compiler);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfCompiler, tl_ctf_compiler_free)

/* Says whose fields come next, and so which earlier ones they can refer to. @event is NULL for
 * the stream's own. */
void tl_ctf_compiler_enter(TlCtfCompiler *compiler, TlCtfStreamProgram *stream,
                           const TlCtfEventClass *event);
/* Adds a scope to the current list of operations. @type can be NULL. Returns whether the data
 * decides which fields it has. */
bool tl_ctf_compiler_add(TlCtfCompiler *compiler, TlCtfScope scope, const TlCtfType *type);
/* Ends the list, and returns where it starts. */
guint32 tl_ctf_compiler_end(TlCtfCompiler *compiler);
bool tl_ctf_compiler_check(TlCtfCompiler *compiler, GError **error);
