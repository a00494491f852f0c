#pragma once

#include "analysis/inspect/rows.h"

/* The cells as they are shown, joined by "|", and the rows by "\n". @rows can be NULL. */
char *shown_rows(const TlRowSource *rows, GBytes *order);

#define assert_shown(rows, order, expected)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *shown_ = shown_rows((rows), (order));                                         \
    g_assert_cmpstr(shown_, ==, (expected));                                                       \
  }                                                                                                \
  G_STMT_END
