#include "symbols/build-id.h"

TlBuildId
tl_build_id(const void *bytes, gsize size)
{
  TlBuildId id = {0};

  if (size && size <= TL_MAX_BUILD_ID_SIZE) {
    id.size = size;
    memcpy(id.bytes, bytes, size);
  }
  return id;
}

TlBuildId
tl_build_id_trim(const TlBuildId *id)
{
  gsize size = id->size;

  while (size && id->bytes[size - 1] == 0)
    size--;
  return tl_build_id(id->bytes, size);
}

bool
tl_build_id_equal(const TlBuildId *a, const TlBuildId *b)
{
  TlBuildId first = tl_build_id_trim(a);
  TlBuildId second = tl_build_id_trim(b);

  return first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0;
}

char *
tl_build_id_to_text(const TlBuildId *id)
{
  GString *text = g_string_new(NULL);

  for (gsize i = 0; i < id->size; i++)
    g_string_append_printf(text, "%02x", id->bytes[i]);
  return g_string_free(text, FALSE);
}
