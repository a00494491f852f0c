#include "formats/instruments/images.h"

#include "formats/instruments/ranges.h"

#include <glib/gi18n-lib.h>

#define MAGIC 0xff01ff02
#define CACHE_MAGIC 0x00c0ffee

enum {
  HEADER_IMAGE_COUNT = 20,
  HEADER_SIZE = 24
};
enum {
  IMAGE_SEGMENT_COUNT = 48,
  IMAGE_PATH_SIZE = 52,
  IMAGE_SIZE = 56
};
enum {
  SEGMENT_ADDRESS = 16,
  SEGMENT_LENGTH = 24,
  SEGMENT_SIZE = 32
};
enum {
  CACHE_UUID = 8,
  CACHE_BASE = 24,
  CACHE_SIZE = 32
};

static void
add_segment(TlXctraceImages *images, TlXctraceImage image, const guint8 *segment)
{
  image.segment_name = (const char *)segment;
  image.start = tl_xctrace_integer(segment + SEGMENT_ADDRESS, 8);

  /* An ARM kernel has its code in __TEXT_EXEC. */
  if (strncmp(image.segment_name, "__TEXT", strlen("__TEXT")) != 0)
    return;
  tl_xctrace_ranges_add(&images->ranges,
                        (TlXctraceRange){image.start,
                                         tl_xctrace_integer(segment + SEGMENT_LENGTH, 8),
                                         tl_buffer_count(&images->images, TlXctraceImage)});
  *tl_buffer_push(&images->images, TlXctraceImage) = image;
}

/* Returns the size of the image's record, or 0 if it does not fit. */
static gsize
add_image(TlXctraceImages *images, const guint8 *record, gsize available)
{
  if (available < IMAGE_SIZE)
    return 0;

  TlXctraceImage image = {record, (const char *)record + IMAGE_SIZE,
                          tl_xctrace_integer(record + IMAGE_PATH_SIZE, 4)};
  guint64 segments = (guint64)IMAGE_SIZE + image.path_size;
  guint64 end = segments + tl_xctrace_integer(record + IMAGE_SEGMENT_COUNT, 4) * SEGMENT_SIZE;
  if (end > available)
    return 0;

  image.path_size = strnlen(image.path, MIN(image.path_size, PATH_MAX));
  for (guint64 at = segments; at < end; at += SEGMENT_SIZE)
    add_segment(images, image, record + at);
  return end;
}

static bool
add_signature(TlXctraceImages *images, const guint8 *bytes, gsize size)
{
  gsize at = HEADER_SIZE;

  if (size < HEADER_SIZE || tl_xctrace_integer(bytes, 4) != MAGIC)
    return false;
  for (guint32 left = tl_xctrace_integer(bytes + HEADER_IMAGE_COUNT, 4); left > 0; left--) {
    gsize record_size = add_image(images, bytes + at, size - at);
    if (record_size == 0)
      return false;
    at += record_size;
  }

  if (size - at >= CACHE_SIZE && tl_xctrace_integer(bytes + at, 4) == CACHE_MAGIC) {
    images->cache_uuid = bytes + at + CACHE_UUID;
    images->cache_base = tl_xctrace_integer(bytes + at + CACHE_BASE, 8);
  }
  return true;
}

TlXctraceImages *
tl_xctrace_images_new(TlKeyedArchive *form, const plist_t *signatures, gsize count)
{
  TlXctraceImages *images = g_new0(TlXctraceImages, 1);

  for (gsize i = 0; i < count; i++) {
    gsize size;
    const guint8 *bytes = tl_keyed_data(form, signatures[i], &size);

    if (size > 0 && !add_signature(images, bytes, size))
      tl_xctrace_bundle_report(form->bundle, form->file, _("some binaries have no symbols"));
  }
  tl_xctrace_ranges_sort(&images->ranges);
  return images;
}

void
tl_xctrace_images_free(TlXctraceImages *images)
{
  tl_buffer_clear(&images->images);
  tl_buffer_clear(&images->ranges);
  g_free(images);
}

const TlXctraceImage *
tl_xctrace_images_find(const TlXctraceImages *images, guint64 address)
{
  const TlXctraceRange *range = tl_xctrace_ranges_find(&images->ranges, address);
  return range ? &tl_buffer_items(&images->images, TlXctraceImage)[range->index] : NULL;
}

char *
tl_xctrace_uuid_to_string(const guint8 *uuid)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < TL_XCTRACE_UUID_SIZE; i++)
    g_string_append_printf(text, "%s%02X", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
  return g_string_free(text, false);
}
