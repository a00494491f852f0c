/* One ELF file with its debugging information. Get one from binaries.h.
 *
 * An address here is the linker's, as nm and addr2line show it. A process sees the same address
 * plus a bias, which is 0 for a program that is not position-independent. */
#pragma once

#include "symbols/build-id.h"
#include "symbols/frame.h"

#include <elfutils/libdw.h>

typedef struct TlBinary TlBinary;

const TlBuildId *tl_binary_get_build_id(TlBinary *binary);

/* The frames live as long as the binary, and each address is worked out once. For a return address,
 * pass the byte before it. */
TlSourceFrames tl_binary_resolve(TlBinary *binary, guint64 address);

/* How to find the caller from @address, or NULL. Free it with free(). */
Dwarf_Frame *tl_binary_find_call_frame(TlBinary *binary, guint64 address);

/* The address of the byte at @offset in the file. False if no segment loads that byte. */
bool tl_binary_address_of_offset(TlBinary *binary, guint64 offset, guint64 *address);
/* The address of the file's first byte: a process's lowest mapping of the file, less this, is the
 * bias. */
guint64 tl_binary_get_base(TlBinary *binary);

/* A defined symbol of any type, local ones included, by its linker name. */
bool tl_binary_find_symbol(TlBinary *binary, const char *name, guint64 *address);
