/* Follows a growing file of one format, and keeps a map of the code that it reports. */
#pragma once

#include "record/jit/code-map.h"
#include "record/jit/parser.h"

typedef struct TlCodeSource TlCodeSource;

TlCodeSource *tl_code_source_new(TlCodeFormat format, TlJitFaults *faults);
/* For a child, which has the code that its parent had at @time. It costs little until the child is
 * advanced, which reads the parent's files again. */
TlCodeSource *tl_code_source_fork(const TlCodeSource *parent, gint64 time);
void tl_code_source_free(TlCodeSource *source);

/* Takes @fd, the process's own file. What lies before @offset or the time @since is another's. */
void tl_code_source_set_file(TlCodeSource *source, int fd, guint64 offset, gint64 since);
/* Its own, or inherited ones. */
bool tl_code_source_has_files(const TlCodeSource *source);
/* Returns -1 if the process has no file of its own. */
int tl_code_source_get_file(const TlCodeSource *source);
/* Says that nothing more will be read. @has_ended, that nothing more was written either. */
void tl_code_source_close(TlCodeSource *source, bool has_ended);

/* Brings the map to @time, which never goes back. Returns false if the runtime may still be holding
 * back events from before then. */
bool tl_code_source_advance(TlCodeSource *source, gint64 time);
/* Like tl_code_map_resolve(). */
TlSourceFrames tl_code_source_resolve(TlCodeSource *source, guint64 address, const char **module);
