/* What is remembered from one run to the next. A program that was copied away from its schema
 * remembers nothing. */
#pragma once

#include "panels.h"

typedef struct {
  TlPanel shown;
  /* In pixels, or 0 for the default. */
  int height;
} TlDrawerLayout;

/* Gives @window the size of the last one that was closed, and saves its own when it closes. */
void tl_settings_remember_size(GtkWindow *window);

TlDrawerLayout tl_settings_get_drawer(void);
void tl_settings_set_drawer(TlDrawerLayout layout);
