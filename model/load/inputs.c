#include "load/inputs.h"

#include <stdlib.h>

static int
compare_fingerprints(const void *a, const void *b)
{
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *
tl_combine_fingerprints(const char **fingerprints, gsize count)
{
  if (count <= 1)
    return g_strdup(count ? fingerprints[0] : "");

  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  qsort(fingerprints, count, sizeof *fingerprints, compare_fingerprints);
  for (gsize i = 0; i < count; i++)
    g_checksum_update(checksum, (const guchar *)fingerprints[i], -1);
  return g_strdup(g_checksum_get_string(checksum));
}

static void
include_source(TlSource *all, const TlSource *source)
{
  if (source->timed) {
    all->start = all->timed ? MIN(all->start, source->start) : source->start;
    all->end = all->timed ? MAX(all->end, source->end) : source->end;
    all->timed = true;
  }
  all->in_doubt |= source->in_doubt;
}

GArray *
tl_list_inputs(const TlTrace *trace)
{
  GArray *inputs = g_array_new(FALSE, FALSE, sizeof(TlInput));

  for (guint32 i = 0; i < trace->n_sources;) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    TlInput input = {trace->sources[i]};

    for (; i < trace->n_sources && trace->sources[i].input == input.source.input; i++) {
      include_source(&input.source, &trace->sources[i]);
      if (trace->sources[i].fingerprint)
        g_ptr_array_add(parts, (gpointer)trace->sources[i].fingerprint);
    }

    g_autofree char *whole = tl_combine_fingerprints((const char **)parts->pdata, parts->len);
    g_strlcpy(input.fingerprint, whole, sizeof input.fingerprint);
    g_array_append_val(inputs, input);
  }
  return inputs;
}
