/* A temporary folder that is removed however the recorder ends. That also stops the collectors in a
 * program that outlives it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  char *path;
  /* The process that removes the folder once the pipe to it closes. */
  GPid remover;
  int pipe;
} TlCollectorFolder;

bool tl_collector_folder_make(TlCollectorFolder *folder, GError **error);
void tl_collector_folder_remove(TlCollectorFolder *folder);
