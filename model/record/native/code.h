/* What code is at an address: the kernel's, a binary's or generated code. Tell it of changes in
 * time order, and it answers for the time of the latest. */
#pragma once

#include "symbols/binary.h"
#include "symbols/mappings.h"

#include "record/recording.h"

typedef struct TlCode TlCode;

/* A file that processes run. It lives as long as the TlCode. */
typedef struct {
  char *path;
  /* NULL if it cannot be read. */
  TlBinary *binary;
  /* Modules are numbered from 1. */
  guint32 number;
} TlModule;

typedef enum {
  /* In memory that is not known to be executable. */
  TL_SITE_UNMAPPED,
  TL_SITE_GENERATED,
  TL_SITE_MODULE,
  TL_SITE_KERNEL,
  /* Stands for the outer calls of a stack that was too deep. Its address is 0. */
  TL_SITE_TRUNCATION,
} TlSiteKind;

/* An address whose meaning no later change of mappings alters. */
typedef struct {
  TlSiteKind kind;
  const TlModule *module;
  /* In a module, as its linker gave it, or without a binary the offset in the file. */
  guint64 address;
} TlSite;

TlCode *tl_code_new(TlRecording *recording, const char *const *symbol_folders);
void tl_code_free(TlCode *self);

/* For an executable mapping. */
void tl_code_map(TlCode *self, int pid, TlMapping mapping);
void tl_code_fork(TlCode *self, int parent, int child);
/* For an exec or an exit. */
void tl_code_forget(TlCode *self, int pid);

TlSite tl_code_find(TlCode *self, int pid, guint64 address);

/* Tells apart the sites that belong to no process. The kernel's addresses have high bits set. */
static inline guint64
tl_site_key(TlSite site)
{
  return site.module ? (guint64)site.module->number << 40 ^ site.address : site.address;
}
