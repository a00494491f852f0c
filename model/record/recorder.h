/* Records a program into a file. It takes over the calling process's signals, so it is for a
 * program that does nothing else. */
#pragma once

#include "record/program.h"
#include "record/recording.h"
#include "record/request.h"

typedef struct TlRecorder TlRecorder;

/* If this fails, the program has not run and the output is untouched. @request must outlive it. */
TlRecorder *tl_recorder_start(const TlRecordRequest *request, GError **error);
void tl_recorder_free(TlRecorder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRecorder, tl_recorder_free)

/* Records until the program ends, or for one that was attached to, until a signal says to stop. */
bool tl_recorder_run(TlRecorder *self, GError **error);
/* Then waits for a launched program, which outlives a failed recording, and returns its status. */
int tl_recorder_wait(TlRecorder *self);
/* Whether Ctrl+C was pressed at the terminal of a launched program. */
bool tl_recorder_has_seen_interrupt_key(TlRecorder *self);

TlRecording *tl_recorder_get_recording(TlRecorder *self);
