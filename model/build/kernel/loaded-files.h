/* Which program or library a process has at an address, from the records of LTTng's userspace
 * tracer: its state dump, lttng_ust_lib and lttng_ust_dl. */
#pragma once

#include "build/kernel/stream.h"
#include "symbols/build-id.h"

typedef struct {
  guint64 start;
  guint64 size;
  /* What to subtract from an address to get the linker's. */
  guint64 bias;
  const char *path;
  TlBuildId build_id;
  TlDebugLink link;
  /* dlclose() is recorded before it runs, and can leave the file loaded. */
  bool is_closed;
} TlLoadedFile;

/* Those of one process. */
typedef struct TlLoadedFiles TlLoadedFiles;

TlLoadedFiles *tl_loaded_files_new(void);
void tl_loaded_files_free(TlLoadedFiles *files);

/* Give it every record that means TL_MEANS_LOADED_FILE, in any order, before the calls below. The
 * texts of @args must outlive it. */
void tl_loaded_files_add_record(TlLoadedFiles *files, gint64 ts, const char *name,
                                const TlArg *args, gsize n_args);
guint tl_loaded_files_count_dumps(const TlLoadedFiles *files);

/* Moves on to @ts, and returns the first later time at which an answer can change. */
gint64 tl_loaded_files_advance(TlLoadedFiles *files, gint64 ts);
/* Returns NULL if there is none, or if it cannot be told which of two it is. */
const TlLoadedFile *tl_loaded_files_find(TlLoadedFiles *files, guint64 address);
