/* Record…: asks what to record, shows the run, and opens the result. */
#pragma once

#include "window.h"

/* Adds the action "record". The window keeps its dialog, so that a run is easy to repeat. */
void tl_add_record_action(TlWindow *window);
