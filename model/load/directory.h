#pragma once

#include "load/file-set.h"

/* Finds the files under a folder on disk. It follows symbolic links, and enters each folder once.
 * For each thing that it cannot read, it adds a message to @unreadable. */
TlFileSet *tl_directory_list(const char *root, TlMonitor *monitor, GPtrArray *unreadable,
                             GError **error);
