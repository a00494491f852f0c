/* What a careless user might do next. */
#pragma once

#include <glib.h>

/* The number of files that a round has to choose from. */
#define N_ROUND_TRACES 3

typedef struct {
  GRand *random;
  GStringChunk *texts;
  /* In the test's own folder, since moves cut and replace them. */
  const char *traces[N_ROUND_TRACES];
} Round;

void make_random_move(const Round *round);
/* Ends any drag, and lets go of any key. */
void let_go_of_all(void);
