/* Reads and works the tables and flame graphs that the panels draw. */
#pragma once

#include "screen.h"

/* The cells of one row of the table on screen that has a column with this @title, from the top as
 * it is sorted, joined by "|". It returns whether they match a pattern with * and ?. */
bool row_reads(const char *title, guint32 place, const char *pattern);
void click_cell(const char *title, guint32 place);
void click_column_title(const char *title);

/* Whether the first flame graph's boxes at @depth, from the left, read "name 2.00 ms, name …". */
bool flame_level_reads(guint32 depth, const char *pattern);
/* The middle of the leftmost box at @depth. */
Point point_of_first_box(guint32 depth);
