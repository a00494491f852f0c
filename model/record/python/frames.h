/* Names frames, and remembers their ids in the recording. */
#pragma once

#include "record/python/chain.h"
#include "record/recording.h"

typedef struct TlPythonFrames TlPythonFrames;

TlPythonFrames *tl_python_frames_new(TlRecording *recording);
void tl_python_frames_free(TlPythonFrames *frames);

/* Forgets what is void or too much. What was learned lasts until the next call. */
void tl_python_frames_tidy(TlPythonFrames *frames);

/* Reads the names of the chain's frame @index if need be. Returns whether its code is new. */
bool tl_python_frames_learn(TlPythonFrames *frames, int pid, const TlPythonChain *chain,
                            guint index);

/* For a frame that was learned. @is_final is false while a better name may yet be found. */
guint32 tl_python_frames_get_id(TlPythonFrames *frames, TlPythonHeap heap,
                                const TlPythonFrame *frame, bool *is_final);
