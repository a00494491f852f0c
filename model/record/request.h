/* What to record, and the command line that does so. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The kernel's clock events come at most every 10 µs. */
#define TL_MAX_RECORD_RATE 100000

typedef struct {
  const char *output;
  /* The program to launch, or else NULL and the process to attach to. */
  const char *const *command;
  int pid;
  /* With neither, the samples are native ones. With both, there are samples of both kinds. */
  bool python;
  bool jit;
  /* 0 for the sampler's own choice. */
  guint rate;
  /* Can be NULL. */
  const char *const *symbol_folders;
} TlRecordRequest;

/* The arguments of tracelane-cli, with @program first. */
GStrv tl_record_request_to_arguments(const TlRecordRequest *request, const char *program);

/* A Flatpak sees no process outside it, and may not use perf_event_open. */
bool tl_record_is_sandboxed(void);
/* For a shell outside the sandbox. */
char *tl_record_request_to_host_command(const TlRecordRequest *request);
