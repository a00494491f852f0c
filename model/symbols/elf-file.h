/* An open program, shared library or debug file. */
#pragma once

#include "symbols/build-id.h"

#include <gelf.h>

typedef struct {
  char *path;
  Elf *elf;
  TlBuildId build_id;
  /* -1 once it is closed. */
  int fd;
  /* The bytes of one that has no file. */
  char *image;
} TlElfFile;

/* Returns NULL for what is not a regular file in ELF. The path "[vdso]" is this process's vDSO. */
TlElfFile *tl_elf_file_open(const char *path);
/* The symbols that Fedora and others leave in a stripped @outer, as a compressed file. Or NULL. */
TlElfFile *tl_elf_file_open_embedded(const TlElfFile *outer);
void tl_elf_file_free(TlElfFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlElfFile, tl_elf_file_free)

/* Gives up the file descriptor. What has been read stays. */
void tl_elf_file_finish_reading(TlElfFile *file);

/* These return NULL if there is no such section, and otherwise fill @header. */
Elf_Scn *tl_elf_file_find_section(const TlElfFile *file, const char *name, GElf_Shdr *header);
Elf_Scn *tl_elf_file_next_section(const TlElfFile *file, Elf_Scn *previous, GElf_Word type,
                                  GElf_Shdr *header);

bool tl_elf_file_has_dwarf(const TlElfFile *file);
TlDebugLink tl_elf_file_get_debug_link(const TlElfFile *file);
/* The CRC-32 of the whole file. */
guint32 tl_elf_file_checksum(const TlElfFile *file);
