/* Starts to watch a running process, with all its threads and descendants. */
#pragma once

#include "record/native/events.h"
#include "record/native/threads.h"
#include "symbols/mappings.h"

/* It starts with only the first five set. */
typedef struct {
  TlRecording *recording;
  TlEvents *events;
  TlThreads *threads;
  /* Is told of the mappings that each process has already. */
  void (*take_mapping)(int pid, const TlMapping *mapping, gpointer data);
  gpointer data;

  int pid;
  /* The threads that were not yet watched at the time @listed_at. */
  TlBuffer unwatched;
  gint64 listed_at;
} TlAttachment;

void tl_attachment_clear(TlAttachment *self);

/* Only a refusal of the process @pid itself is an error. */
bool tl_attachment_start(TlAttachment *self, int pid, GError **error);
/* Watches the threads that began meanwhile. All records up to @complete_until have been read. */
bool tl_attachment_continue(TlAttachment *self, gint64 complete_until, GError **error);
