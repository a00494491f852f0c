#include "formats/instruments/arrays.h"

/* After the header of the index comes one entry that stands for no array. */
enum {
  INDEX_BLOCK_SIZE = 28,
  INDEX_FIRST_ENTRY = 40,
  ENTRY_SIZE = 8
};

const TlFile *
tl_xctrace_find_uniquing_file(const TlXctraceBundle *bundle, const char *path)
{
  return tl_xctrace_bundle_find(bundle, "corespace/run%u/core/uniquing/%s", bundle->run, path);
}

static TlBuffer
load(TlXctraceBundle *bundle, const char *name, const char *extension)
{
  g_autofree char *path = g_strdup_printf("%s/integeruniquer.%s", name, extension);
  return tl_xctrace_bundle_load(bundle, tl_xctrace_find_uniquing_file(bundle, path));
}

void
tl_xctrace_arrays_init(TlXctraceArrays *arrays, TlXctraceBundle *bundle, const char *name)
{
  arrays->index = load(bundle, name, "index");
  arrays->data = load(bundle, name, "data");
}

void
tl_xctrace_arrays_clear(TlXctraceArrays *arrays)
{
  tl_buffer_clear(&arrays->index);
  tl_buffer_clear(&arrays->data);
}

gsize
tl_xctrace_arrays_count(const TlXctraceArrays *arrays)
{
  return (MAX(arrays->index.size, INDEX_FIRST_ENTRY) - INDEX_FIRST_ENTRY) / ENTRY_SIZE;
}

TlXctraceArray
tl_xctrace_arrays_get(const TlXctraceArrays *arrays, guint64 number)
{
  if (number >= tl_xctrace_arrays_count(arrays))
    return (TlXctraceArray){0};

  const guint8 *entry = arrays->index.data + INDEX_FIRST_ENTRY + number * ENTRY_SIZE;
  guint64 block_size = tl_xctrace_integer(arrays->index.data + INDEX_BLOCK_SIZE, 4);
  guint64 start = tl_xctrace_integer(entry + 4, 4) * block_size + tl_xctrace_integer(entry, 4);
  if (start == 0 || start + 4 > arrays->data.size)
    return (TlXctraceArray){0};

  guint64 count = tl_xctrace_integer(arrays->data.data + start, 4);
  if (count * 8 > arrays->data.size - start - 4)
    return (TlXctraceArray){0};
  return (TlXctraceArray){arrays->data.data + start + 4, count};
}
