/* What a file holds, once its compression and its byte order mark are taken off. */
#pragma once

#include "load/monitor.h"

/* How many times data can be packed, in compressed files and archives together. */
#define TL_MAX_LAYERS 8

typedef struct TlContent TlContent;

struct TlContent {
  /* The first TL_HEAD_SIZE bytes, and a NUL. */
  const char *head;
  gsize head_size;
  /* From the start. Where the data is damaged, it just ends. */
  GInputStream *stream;
  /* How many layers lay over it, with those of the archives around it. */
  guint n_layers;
};

/* @n_layers is the number that were taken off to get @source. */
TlContent *tl_content_open(GInputStream *source, guint n_layers, TlMonitor *monitor,
                           GError **error);
void tl_content_free(TlContent *content);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlContent, tl_content_free)

/* Reads all of it, or stops somewhat past @enough. A NUL follows the bytes. */
GBytes *tl_content_load(TlContent *content, gsize enough, GError **error);
/* Reads what is left of compressed data, whose checksum comes last. */
void tl_content_drain(TlContent *content);
/* Fails if a read has failed, whatever the reader made of that. */
bool tl_content_check(TlContent *content, GError **error);
/* Why the stream ended early, or NULL. */
const GError *tl_content_get_damage(TlContent *content);
