/* Decides, by its phase, what an object of the events array is. */
#pragma once

#include "formats/json/batch.h"

/* The keys of one object. */
typedef struct {
  TlJsonEvent *event;
  TlJsonOwner owner;
  gint64 thread_ts;
  gint64 thread_dur;
  /* Where "args" are in the text, or NULL. */
  const char *args;
  /* 0 if there is none. */
  char phase;
  /* The first letter of "s". */
  char extent;
  bool has_ts;
  bool has_tid;
  bool has_thread_ts;
  bool has_thread_dur;
} TlJsonFields;

/* Adds the events that the object stands for, or tallies why there are none. Its arguments are
 * the batch's list. */
void tl_json_batch_add(TlJsonBatch *batch, TlJsonFields *fields);
