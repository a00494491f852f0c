/* Reads another process's memory. A system call costs more than copying a page, so a caller keeps a
 * plan of the pages that it needed lately, and one call fetches them all again. That also makes
 * them nearly a snapshot. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct TlRemote TlRemote;

/* All zeros is an empty plan. */
typedef struct {
  GArray *pages;
} TlReadPlan;

void tl_read_plan_clear(TlReadPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlReadPlan, tl_read_plan_clear)

TlRemote *tl_remote_new(void);
void tl_remote_free(TlRemote *remote);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRemote, tl_remote_free)

/* Forgets what was read, and fetches the pages of @plan. The reads that follow add to the plan. */
void tl_remote_fetch(TlRemote *remote, int pid, TlReadPlan *plan);

/* The errno of the last read that failed since the fetch, or 0. */
int tl_remote_get_failure(const TlRemote *remote);

/* Any address is safe. On failure, @bytes is all zeros. */
bool tl_remote_read(TlRemote *remote, guint64 address, void *bytes, gsize size);

/* These return 0 on failure, so a chain of pointers needs one check, at its end. */
guint64 tl_remote_word(TlRemote *remote, guint64 address);
gint32 tl_remote_int(TlRemote *remote, guint64 address);
guint8 tl_remote_byte(TlRemote *remote, guint64 address);
