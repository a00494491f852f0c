/* What the commands that add up slices or samples share. */
#pragma once

#include "sql/value.h"

#include <stdbool.h>

typedef struct {
  enum {
    TL_OF_EITHER,
    TL_OF_SLICES,
    TL_OF_SAMPLES,
  } of;
  char *unit;
} TlAddingUp;

/* --of and --unit, and what they gave. */
extern const GOptionEntry tl_adding_up_options[];
extern TlAddingUp tl_adding_up;

/* Fails with an error of wrong usage if they contradict each other. */
bool tl_adding_up_check(GError **error);

/* A sum of weights as a cell: an integer where it is whole. */
TlValue tl_weight_value(double weight);
