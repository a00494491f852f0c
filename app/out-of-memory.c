#include "out-of-memory.h"

#include "base/budget.h"

#include <glib/gi18n-lib.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* Translated beforehand, since that takes memory too. */
static const char *last_words;

static void
on_fatal_error(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (strstr(message, " allocate ")) {
    fprintf(stderr, "%s: %s\n", g_get_prgname(), last_words);
    _Exit(EXIT_FAILURE);
  }
  g_log_default_handler(domain, level, message, data);
}

void
tl_prepare_for_memory_limits(void)
{
  GLogLevelFlags level = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;

  /* Each further arena of malloc() takes 64 MiB of address space, whenever a thread wants one. */
  if (tl_memory_room(TL_CAP_ADDRESS_SPACE) != TL_UNCAPPED)
    mallopt(M_ARENA_MAX, 1);

  last_words = _("out of memory");
  g_log_set_handler("GLib", level, on_fatal_error, NULL);
  g_log_set_handler(G_LOG_DOMAIN, level, on_fatal_error, NULL);
}
