/* The dialog in which the traces of one tab are shifted against each other. */
#pragma once

#include "tab.h"

/* Whether the tab has several traces, and can load them again. */
bool tl_tab_can_align(TlTab *tab);
void tl_tab_ask_for_shifts(TlTab *tab);
