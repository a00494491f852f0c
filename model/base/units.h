/* Quantities as people read them: "4.21 ms", "1.50 GB", "12,345". These follow the locale. */
#pragma once

#include <glib.h>

/* Returned by value, so that it can be used in the middle of a call. */
typedef struct {
  char text[64];
} TlQuantity;

/* Three or four digits and a unit. */
TlQuantity tl_format_duration(double nanoseconds);
/* A time since the trace's start, with every digit down to a multiple of @resolution. */
TlQuantity tl_format_time(gint64 nanoseconds, gint64 resolution);
TlQuantity tl_format_count(guint64 count);
/* Three digits and k, M or G for large values. */
TlQuantity tl_format_number(double value);
/* @fraction is 1 for 100%. */
TlQuantity tl_format_percent(double fraction);
/* A sample's weight, in one of the units that TlSample lists. */
TlQuantity tl_format_weight(double weight, const char *unit);
