#pragma once

#include "window.h"

/* Opens the files and folders that are dropped on @area. @hint shows while they are over it. */
void tl_accept_drops(TlWindow *window, GtkWidget *area, GtkWidget *hint);
