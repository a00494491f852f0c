/* Turns the scheduling and the thread states back into the kernel's events that give them. */
#pragma once

#include "export/identities.h"
#include "export/perfetto-writer.h"

/* Each is given events as the Perfetto writer is. They come in time order, and those of one moment
 * can be read either in that order or by CPU. */
typedef struct {
  void (*change)(gpointer data, const TlPerfettoSwitch *change);
  void (*wake)(gpointer data, TlPerfettoCause waker, gint32 tid, const char *name);
  /* A TL_STATE_RECORD or a TL_WAKEUP_RECORD. */
  void (*record)(gpointer data, TlPerfettoCause cause, const char *name, const TlArg *args,
                 gsize n_args);
} TlReplaySink;

/* Marks the threads that the events will name. */
void tl_replay_note_uses(const TlTrace *trace, TlThreadUse *uses);
/* @shift is added to every time. */
void tl_replay(TlExport *export, const TlExportIds *ids, gint64 shift, const TlReplaySink *sink,
               gpointer data);
