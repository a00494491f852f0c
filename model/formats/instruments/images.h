/* The list of the images that a process, the kernel or a shared cache has loaded, which
 * Instruments calls a signature. */
#pragma once

#include "formats/instruments/keyed-archive.h"

#define TL_XCTRACE_UUID_SIZE 16
#define TL_XCTRACE_SEGMENT_NAME_SIZE 16

/* One segment of code. The bytes are those of the archive that it came from. */
typedef struct {
  const guint8 *uuid;
  const char *path;
  guint32 path_size;
  const char *segment_name;
  guint64 start;
} TlXctraceImage;

typedef struct {
  TlBuffer images;
  TlBuffer ranges;
  /* Of the process's shared cache; NULL and 0 if the list does not say. */
  const guint8 *cache_uuid;
  guint64 cache_base;
} TlXctraceImages;

/* Joins the lists that are in the data objects @signatures. */
TlXctraceImages *tl_xctrace_images_new(TlKeyedArchive *form, const plist_t *signatures,
                                       gsize count);
void tl_xctrace_images_free(TlXctraceImages *images);

const TlXctraceImage *tl_xctrace_images_find(const TlXctraceImages *images, guint64 address);

/* In upper case, as in the names of files. */
char *tl_xctrace_uuid_to_string(const guint8 *uuid);
