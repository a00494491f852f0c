/* What code is at an address: the kernel's, a binary's or generated code. Tell it of changes in
 * time order, and it answers for the time of the latest. */
#pragma once

#include "symbols/binary.h"
#include "symbols/mappings.h"

#include "record/recording.h"

typedef struct TlSiteFinder TlSiteFinder;

/* A file that processes run. It lives as long as the TlSiteFinder. */
typedef struct {
  char *path;
  TlBuildId build_id;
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
  /* In a module, the address less its offset in the file. */
  guint64 load_bias;
} TlSite;

TlSiteFinder *tl_site_finder_new(TlRecording *recording, const char *const *symbol_folders);
void tl_site_finder_free(TlSiteFinder *self);

/* For an executable mapping. */
void tl_site_finder_add_mapping(TlSiteFinder *self, int pid, TlMapping mapping);
void tl_site_finder_fork(TlSiteFinder *self, int parent, int child);
/* For an exec or an exit. */
void tl_site_finder_forget(TlSiteFinder *self, int pid);

TlSite tl_site_finder_find(TlSiteFinder *self, int pid, guint64 address);

/* Tells apart the sites that belong to no process. The kernel's addresses have high bits set. */
static inline guint64
tl_site_key(TlSite site)
{
  return site.module ? (guint64)site.module->number << 40 ^ site.address : site.address;
}
