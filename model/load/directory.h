#pragma once

#include "load/file-set.h"

/* Finds the files under a folder on disk. It follows symbolic links, and enters each folder once.
 */
TlFileSet *tl_directory_list(const char *root, TlMonitor *monitor, GError **error);
