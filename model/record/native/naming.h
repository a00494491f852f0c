/* Names a sample's sites, and adds it to the recording. */
#pragma once

#include "record/jit/jit.h"
#include "record/native/sites.h"

typedef struct TlNaming TlNaming;

typedef struct {
  /* Its stack is not yet set. */
  TlRecordedSample sample;
  /* The innermost comes first. */
  TlSite sites[];
} TlUnnamedSample;

TlNaming *tl_naming_new(TlRecording *recording, bool names_generated_code, GError **error);
/* Adds the samples whose names have come by now. */
void tl_naming_catch_up(TlNaming *self);
/* Adds the samples that still wait for names, and frees it. */
void tl_naming_finish(TlNaming *self);

/* It must be told of processes and mappings. NULL unless generated code is named. */
TlJit *tl_naming_get_jit(TlNaming *self);

void tl_naming_add(TlNaming *self, const TlUnnamedSample *unnamed, gsize size);
