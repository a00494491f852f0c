#include "formats/instruments/symbol-archive.h"

#include "formats/instruments/ranges.h"

#include <glib/gi18n-lib.h>

#define VERSION 7
#define MAX_SEGMENTS 256

enum {
  HEADER_FILE_SIZE = 4,
  HEADER_SEGMENT_COUNT = 8,
  HEADER_SECTION_COUNT = 12,
  HEADER_SYMBOL_COUNT = 16,
  HEADER_STRINGS_SIZE = 0x54,
  HEADER_SIZE = 0x60,
};
enum {
  SEGMENT_NAME = 16,
  SEGMENT_SIZE = 32,
  SECTION_SIZE = 24
};
enum {
  SYMBOL_LENGTH = 4,
  SYMBOL_DISPLAY_NAME = 12,
  SYMBOL_LINKER_NAME = 16,
  SYMBOL_SIZE = 24
};

struct TlXctraceSymbolArchive {
  TlBuffer content;
  guint n_segments;
  /* The index of each is where its name starts in the content. */
  TlBuffer functions;
};

static guint64
word_at(const TlXctraceSymbolArchive *archive, gsize offset)
{
  return tl_xctrace_integer(archive->content.data + offset, 4);
}

/* Returns 0 for no name. A string does lie at offset 0 of the table, but it is nobody's. */
static gsize
find_name(const TlXctraceSymbolArchive *archive, gsize strings, gsize field)
{
  guint64 offset = word_at(archive, field);
  bool exists = offset > 0 && offset < archive->content.size - strings;

  return exists && archive->content.data[strings + offset] ? strings + offset : 0;
}

static void
add_symbol(TlXctraceSymbolArchive *archive, gsize strings, gsize symbol)
{
  gsize name = find_name(archive, strings, symbol + SYMBOL_DISPLAY_NAME);

  if (!name) {
    name = find_name(archive, strings, symbol + SYMBOL_LINKER_NAME);
    name += name && archive->content.data[name] == '_';
  }
  if (name)
    tl_xctrace_ranges_add(
        &archive->functions,
        (TlXctraceRange){word_at(archive, symbol), word_at(archive, symbol + SYMBOL_LENGTH), name});
}

static bool
parse(TlXctraceSymbolArchive *archive)
{
  gsize size = archive->content.size;
  if (size < HEADER_SIZE || word_at(archive, 0) != VERSION ||
      word_at(archive, HEADER_FILE_SIZE) != size)
    return false;

  guint64 n_segments = word_at(archive, HEADER_SEGMENT_COUNT);
  guint64 strings_size = word_at(archive, HEADER_STRINGS_SIZE);
  guint64 symbols = HEADER_SIZE + n_segments * SEGMENT_SIZE +
                    word_at(archive, HEADER_SECTION_COUNT) * SECTION_SIZE;
  guint64 end = symbols + word_at(archive, HEADER_SYMBOL_COUNT) * SYMBOL_SIZE;
  if (n_segments > MAX_SEGMENTS || end + strings_size > size)
    return false;

  archive->n_segments = n_segments;
  for (gsize at = symbols; at < end; at += SYMBOL_SIZE)
    add_symbol(archive, size - strings_size, at);
  tl_xctrace_ranges_sort(&archive->functions);
  return true;
}

TlXctraceSymbolArchive *
tl_xctrace_symbol_archive_new(TlXctraceBundle *bundle, const guint8 *uuid)
{
  TlXctraceSymbolArchive *archive = g_new0(TlXctraceSymbolArchive, 1);
  g_autofree char *name = tl_xctrace_uuid_to_string(uuid);
  const TlFile *file = tl_xctrace_bundle_find(bundle, "symbols/stores/%s.symbolsarchive", name);

  if (!file)
    return archive;
  archive->content = tl_xctrace_bundle_load(bundle, file);
  if (!parse(archive))
    tl_xctrace_bundle_report(bundle, file, _("its functions are named by address"));
  return archive;
}

void
tl_xctrace_symbol_archive_free(TlXctraceSymbolArchive *archive)
{
  tl_buffer_clear(&archive->content);
  tl_buffer_clear(&archive->functions);
  g_free(archive);
}

const char *
tl_xctrace_symbol_archive_find(const TlXctraceSymbolArchive *archive, const TlXctraceImage *image,
                               guint64 address)
{
  for (guint i = 0; i < archive->n_segments; i++) {
    const guint8 *segment = archive->content.data + HEADER_SIZE + i * SEGMENT_SIZE;
    const char *name = (const char *)segment + SEGMENT_NAME;

    if (strncmp(name, image->segment_name, TL_XCTRACE_SEGMENT_NAME_SIZE) == 0) {
      const TlXctraceRange *function = tl_xctrace_ranges_find(
          &archive->functions, address - image->start + tl_xctrace_integer(segment, 8));
      return function ? (const char *)archive->content.data + function->index : NULL;
    }
  }
  return NULL;
}
