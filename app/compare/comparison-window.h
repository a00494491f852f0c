/* A window that compares two traces, or two ranges. It holds on to them, whatever becomes of the
 * tabs that they came from. */
#pragma once

#include "compare/sides.h"

#include <adwaita.h>

#define TL_TYPE_COMPARISON_WINDOW (tl_comparison_window_get_type())
G_DECLARE_FINAL_TYPE(TlComparisonWindow, tl_comparison_window, TL, COMPARISON_WINDOW,
                     AdwApplicationWindow)

void tl_comparison_window_open(GtkApplication *application, TlSideInput before, TlSideInput after);
